import json
import os
import random
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from seekread.checkup import library_size
from seekread.library import excerpts, fulltext, history, pages, quotes, visits
from seekread.library.database import connect
from seekread_providers.contract import Query
from seekread_tui.cli.group import seekread
from tests.support.machine import SEEKREAD
from tests.support.samples import outcome, save
from tests.support.server import Send

A = "https://example.org/a"


def run(*arguments):
    return CliRunner().invoke(seekread, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def filled(db):
    search = history.record(db, outcome("walrus habits after:2024", A))
    page = save(db, A, "The walrus sleeps afloat.", "It eats clams.", title="Sleep at sea")
    visits.record(db, search, A, 1)
    quotes.add(db, excerpts.make(page, 0, 0, query="walrus habits after:2024", search_id=search))
    quotes.add(db, excerpts.make(page, 1, 1, query="clams"))
    visits.record(db, None, "https://example.net/read", agent=True)
    return db


def test_history_lists_queries_and_what_an_agent_read(filled):
    read, asked = run("history").stdout.splitlines()

    assert asked.endswith("walrus habits after:2024  (duckduckgo, 1 result)")
    assert read.endswith("(https://example.net/read, by an agent)")
    assert run("history", "-n", 1).stdout.splitlines() == [read]


def test_history_as_json_is_all_of_the_data(filled):
    data = json.loads(run("history", "--json").stdout)

    (search,) = data["searches"]
    assert (search["query"], search["results"][0]["url"]) == ("walrus habits after:2024", A)
    assert [(visit["block"], visit["search_id"]) for visit in data["visits"]] == [
        (None, None),
        (1, search["id"]),
    ]
    assert [page["title"] for page in data["pages"]] == ["Sleep at sea"]


def test_quotes_are_printed_for_all_queries_or_one(filled):
    everything = run("quotes").stdout

    assert everything.startswith(
        "# Quotes: walrus habits after:2024\n\n> The walrus sleeps afloat.\n\n— [Sleep"
    )
    assert "# Quotes: clams" in everything
    for words in (["Walrus", "habits"], ["walrus habits after:2024"]):
        assert [one["text"] for one in json.loads(run("quotes", *words, "--json").stdout)] == [
            "The walrus sleeps afloat."
        ]


def test_an_empty_library_prints_no_data_and_succeeds():
    results = [run("history"), run("quotes"), run("quotes", "--json")]

    assert [(result.exit_code, result.stdout) for result in results] == [(0, ""), (0, ""), (0, "[]\n")]


def test_forget_needs_yes_when_it_cannot_ask(filled):
    refused = run("forget", "example.org")
    assert refused.exit_code == 2
    assert "1 saved page, 2 quotes and 2 mentions in history for good. Add --yes" in refused.stderr
    assert pages.count(filled) == 1

    assert run("forget", "example.org", "--yes").exit_code == 0
    assert pages.count(filled) == 0
    assert run("forget", "example.org", "--yes").exit_code == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "left"), [(b"\n", 1), (b"y\n", 0)])
def test_forget_asks_on_a_terminal(filled, answer, left):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    asked = subprocess.run(
        [*SEEKREAD, "forget", "--all"], stdin=theirs, capture_output=True, text=True, timeout=60
    )
    os.close(ours)
    os.close(theirs)

    assert "Delete 1 query, 1 saved page" in asked.stderr
    assert pages.count(filled) == left


@pytest.mark.parametrize(
    "arguments",
    [["forget"], ["forget", "--all", A], ["--private", "forget", "--all"], ["add", ".", "--private"]],
)
def test_what_makes_no_sense_is_refused_and_touches_nothing(arguments, home):
    assert run(*arguments).exit_code == 2
    assert not home.exists()


def test_add_keeps_a_folders_documents_and_then_only_what_changed(tmp_path, path):
    notes = tmp_path / "my notes"
    files = {
        "a.md": "# Alpha\n\nThe walrus sleeps.",
        "deep/B.TXT": "Beta.",
        "site/page.html": "<title>Gamma</title><p>Gamma.",
        "site/searchindex.js": "",
        "site/genindex-A.html": "<p>Index",
        "site/_sources/page.rst.txt": "Gamma.",
        ".git/x.md": "Hidden.",
        "._a.md": "Hidden.",
        "node_modules/x/readme.md": "Vendored.",
        "env/pyvenv.cfg": "",
        "env/lib/readme.md": "Vendored.",
        "broken.pdf": "%PDF-1.4 cut",
    }
    for name, text in files.items():
        (notes / name).parent.mkdir(parents=True, exist_ok=True)
        (notes / name).write_text(text)

    first = run("add", notes, notes / "a.md", tmp_path / "missing.md")
    (notes / "broken.pdf").unlink()
    (notes / "a.md").write_text("# Alpha\n\nThe narwhal dives deep.")
    second = run("add", notes)

    assert (first.exit_code, first.stdout) == (1, "")
    assert "broken.pdf: " in first.stderr
    assert "missing.md: " in first.stderr
    assert first.stderr.endswith("Added 3 pages; 2 could not be read.\n")
    assert (second.exit_code, second.stderr) == (0, "seekread: Added 1 page; 2 unchanged.\n")
    with closing(connect(path)) as db:
        assert [len(fulltext.find(db, Query(word))) for word in ("walrus", "narwhal")] == [0, 1]


def test_an_added_url_can_be_read_offline_and_a_later_failure_is_reported(server):
    server.on("/a", Send("<title>Sleep</title><p>The walrus sleeps afloat."))
    assert run("add", f"{server.url}/a").exit_code == 0
    server.on("/a", Send("Broken.", 500))

    assert run("add", f"{server.url}/a").exit_code == 1
    assert "sleeps afloat" in run("read", "--offline", f"{server.url}/a").stdout


def test_add_counts_the_documents_that_it_leaves_out_but_not_pictures_or_code(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for name in ("a.md", "b.XLSX", "c.eml", "d.eml", "~$b.xlsx", "e.png", "f.py"):
        (folder / name).write_text("Text.")
    assert run("add", folder).stderr.endswith("Added 1 page; 3 of other kinds left out (.eml, .xlsx).\n")


def test_add_names_a_folder_with_nothing_to_read_and_stops_at_a_damaged_library(tmp_path, path):
    (folder := tmp_path / "notes").mkdir()
    assert "has no HTML, Markdown, text, EPUB, DOCX, Jupyter or PDF" in run("add", folder).stderr

    path.parent.mkdir(exist_ok=True)
    path.write_text("Not a database. " * 100)
    for name in "ab":
        (folder / f"{name}.txt").write_text("Text.")
    assert run("add", folder).stderr.count("is damaged") == 1


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links, pipes and any character in a name")
def test_a_messy_folder_gives_its_documents_and_is_forgotten_whole(tmp_path, db):
    folder = tmp_path / "docs"
    folder.mkdir()
    odd = ["a b#c?.md", "100%20.md", "two\nlines.md", "-dash.TXT"]
    for path in (*(folder / name for name in odd), tmp_path / "README.md", tmp_path / "id_key"):
        path.write_text(f"The words of {path.name}")
    links = {"index.md": "../README.md", "key.md": "../id_key", "loop.md": "loop.md", "again": "."}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.md")

    assert run("add", folder).stderr.endswith("Added 5 pages; 2 could not be read.\n")
    assert not fulltext.find(db, Query("id_key"))

    run("forget", folder, "--yes")
    assert pages.count(db) == 0


@pytest.fixture
def taxes(db, tmp_path, monkeypatch):
    """A query and a folder of one name."""
    monkeypatch.chdir(tmp_path)
    history.record(db, outcome("taxes"))
    save(db, (tmp_path / "taxes" / "return.md").as_uri(), "Owed.")
    return db


@pytest.mark.parametrize(("target", "left"), [("taxes", (1, 1)), ("query:taxes", (0, 1)), ("taxes/", (1, 0))])
def test_an_ambiguous_target_never_means_both(taxes, target, left):
    result = run("forget", target, "--yes")

    assert (len(history.recent(taxes)), pages.count(taxes)) == left
    assert ("query:taxes" in result.stderr) == (result.exit_code == 2) == (target == "taxes")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_an_ambiguous_target_is_a_question_on_a_terminal(taxes):
    ours, theirs = os.openpty()
    os.write(ours, b"2\ny\n")
    asked = subprocess.run(
        [*SEEKREAD, "forget", "taxes"], stdin=theirs, capture_output=True, text=True, timeout=60
    )
    os.close(ours)
    os.close(theirs)

    assert "This forgets the query “taxes”.\nDelete 1 query for good?" in asked.stderr
    assert (history.recent(taxes), pages.count(taxes)) == ([], 1)


def test_add_says_which_pages_the_limit_had_no_room_for(tmp_path, db):
    for number in range(6):
        (tmp_path / f"{number}.txt").write_text(random.Random(number).randbytes(50_000).hex(" ", 4))
    assert run("config", "set", "library.max_mb", "1").exit_code == 0

    result = run("add", *tmp_path.glob("*.txt"))

    assert 0 < (kept := pages.count(db)) < 6
    assert f"Added {kept} pages; {6 - kept} did not fit within library.max_mb." in result.stderr
    assert result.exit_code == 1


def test_history_lists_each_day_on_which_a_query_was_asked(db):
    history.record(db, outcome("walrus", A))
    history.record(db, outcome("walrus", A, f"{A}/2"))
    db.execute("UPDATE searches SET asked = asked - 3 * 86400")
    history.record(db, outcome("walrus", A, f"{A}/2", f"{A}/3"))

    assert [line[-10:-1] for line in run("history").stdout.splitlines()] == ["3 results", "2 results"]
    assert [hit.entry.results for hit in fulltext.find(db, Query("walrus"))] == [3, 2]
    before = Query("walrus", to_date=date.today() - timedelta(2))
    assert [hit.entry.results for hit in fulltext.find(db, before)] == [2]


def test_the_librarys_size_is_told_in_the_megabytes_of_its_limit(db, monkeypatch):
    monkeypatch.setattr(pages, "size", lambda db: 100_000_000)

    assert library_size(db) == "0 pages, 100.0 MB"
