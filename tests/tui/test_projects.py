"""Projects in the app: choosing one, its outline, filing, references and exports."""

import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import date

import pytest

from tests.support.driving import running
from tests.support.machine import require, run_seekread
from tests.support.papers import TITLE, full_text, openalex_work
from tests.support.settings import configure
from tests.support.terminal import terminal

WORDS = {name: f"The walrus of {name} sleeps afloat." for name in ("one", "two", "three")}


def outline(project):
    brief = run_seekread("quotes", "--project", project).stdout.partition("## Sources")[0]
    return [
        line.split()[4] if line[0] == ">" else line for line in brief.splitlines() if line[:2] in ("> ", "##")
    ]


@pytest.fixture
def thesis(web):
    for name, words in WORDS.items():
        run_seekread("add", f"{web.url}/{name}", "--quote", words, "--project", "thesis")


async def test_a_project_is_started_remembered_and_left(web):
    async with running() as user:
        await user.type("kettles\r")
        await user.sees("Results 1 of 3")
        await user.type("Pthesis\rswalrus\r\ra")
        await user.sees("thesis · 1 quote")
    async with running() as user:
        await user.sees("thesis · 1 quote", "walrus", without="kettles")
        await user.press("ctrl+r")
        await user.sees("History in thesis", "walrus", without="kettles")
        await user.press("ctrl+o")
        await user.sees("kettles")
        await user.type("\x1b")
        await user.press("escape", "P", "down", "enter")
        await user.sees("You are in no project.", "kettles", without="thesis ·")
    async with running() as user:
        await user.sees("kettles", "1 quote", without="thesis")


async def test_a_search_of_the_library_that_finds_nothing_says_that_it_kept_to_the_project(thesis):
    async with running() as user:
        await user.press("escape")
        await user.type("Ppoems\rswalrus !lib\r")
        await user.sees("No results from library", "▌ Only poems was searched")
        await user.press("enter")
        await user.sees("No project", "thesis")


async def test_the_outline_is_arranged_and_every_removal_can_be_undone(thesis):
    async with running() as user:
        await user.press("escape", "P", "enter", "m")
        await user.sees(WORDS["three"])
        await user.type("GKKhFirst\rGhSecond\r")
        await user.sees("# Second")
        assert outline("thesis") == ["## First", "three", "one", "## Second", "two"]
        await user.step("g", "v", "v", "J", "J", "J")
        assert outline("thesis") == ["one", "## Second", "two", "## First", "three"]
        await user.step("V", "V", "g", "d", "g", "d")
        assert outline("thesis") == ["two", "## First", "three"]
        await user.step("u", "u")
        await user.type("gj\rLater\r")
        await user.sees("# Later")
    assert outline("thesis") == ["one", "## Later", "two", "## First", "three"]


async def test_marked_quotes_are_filed_from_a_heading_and_no_unmarked_row_is_deleted_for_them(thesis):
    async with running() as user:
        await user.press("escape", "P", "enter", "m")
        await user.sees(WORDS["three"])
        await user.type("GhLast\r")
        await user.sees("# Last")
        await user.step("g", "v", "v", "d")
        await user.sees("▌ # Last", "Rows are deleted one at a time.")
        await user.type("Fstory\r")
        await user.sees("Filed 2 quotes in story.")
    assert outline("thesis") == ["one", "two", "## Last", "three"]


async def test_quotes_are_filed_and_moved_and_a_shared_one_is_deleted_from_one_project_only(thesis):
    async with running() as user:
        await user.press("escape", "P", "enter", "m")
        await user.sees(WORDS["three"])
        await user.type("vvFstory\r")
        await user.sees("Filed 2 quotes in story.", "also in story")
        await user.step("g", "d")
        assert (outline("thesis"), outline("story")) == (["two", "three"], ["one", "two"])
        await user.step("u")
        await user.type("GFmove\r")
        await user.sees("Moved 1 quote to story.")
    assert (outline("thesis"), outline("story")) == (["one", "two"], ["one", "two", "three"])


async def test_a_heading_for_a_project_that_another_copy_deleted_is_not_lost_in_silence(thesis):
    async with running() as user:
        await user.press("escape", "P", "enter", "m")
        await user.sees(WORDS["three"])
        run_seekread("projects", "delete", "thesis")
        await user.type("hMethods\r")
        await user.sees("“Methods” was not saved.")


async def test_the_app_follows_another_copys_renaming_and_deleting_of_its_project(thesis):
    async with running() as user:
        await user.press("escape", "P", "enter")
        await user.sees("filed in thesis")
        await user.step()
        run_seekread("projects", "rename", "thesis", "book")
        await user.press("m")
        await user.sees("╭─ book", WORDS["three"], without="also in")
        await user.step("escape")
        run_seekread("projects", "delete", "book")
        await user.press("m")
        await user.sees("All quotes", WORDS["three"], "“book” has been deleted")


async def test_an_earlier_query_is_filed_with_its_pages_and_quotes(web):
    async with running() as user:
        await user.type("walrus\r\ra")
        await user.sees("1 quote")
        await user.press("ctrl+r", "tab")
        await user.type("Fstory\r")
        await user.sees("Filed the query in story.")
    assert run_seekread("projects").stdout == "story  (1 query, 1 page, 1 quote)\n"


async def test_opening_a_quote_leaves_todays_results(web):
    async with running() as user:
        await user.type("walrus\r\ra")
        await user.sees("1 quote")
        await user.type("skettles\r")
        await user.sees("Results 1 of 3")
        await user.press("m", "enter")
        await user.sees("READ", WORDS["one"], "❯ kettles")
        assert (await user.app.main.workspace()).results.search.outcome.typed == "kettles"


async def test_a_reference_is_corrected_in_the_reader_and_a_mistake_is_asked_again(web):
    async with running(size=(100, 30)) as user:
        await user.type("walrus\r\raI")
        await user.sees("It has no author and no year.")
        await user.type("j\rExample, Ada\r")
        await user.sees("It has no year.")
        await user.type("j\rMay\r")
        await user.sees("“May” is not a date.")
        await user.type("2024-05\r")
        await user.sees("2024-05", without="It has no")
    entry = run_seekread("quotes", "--format", "bibtex")
    assert (entry.stdout.startswith("@misc{example2024page,\n  author = {Example, Ada},"), entry.stderr) == (
        True,
        "",
    )


async def test_a_retraction_shows_on_the_page_and_on_its_quote(web):
    configure({"backend": "openalex", "openalex.base_url": web.url})
    paper = web.server.on("/paper.pdf", full_text())
    web.server.on("/works", {"results": [openalex_work(f"{web.url}/paper", paper, is_retracted=True)]})
    async with running(size=(100, 30)) as user:
        await user.type("clams burrow in winter\r\r")
        await user.sees("This paper has been retracted.", "Ada Example and Bo Sample, Shore Letters")
        await user.press("a", "m")
        await user.sees("! retracted", TITLE)


def test_a_section_and_a_brief_are_written_over_two_days_and_go_through_pandoc(web, home, tmp_path):
    configure({"openalex.base_url": web.url})
    paper = web.server.on("/paper.pdf", full_text())
    web.server.on("/works", {"results": [openalex_work(f"{web.url}/paper", paper)]})
    (editor := tmp_path / "edit me.sh").write_text(
        "printf 'Compare [[Raft]].\\n\\n- *twice* as deep\\n' > \"$1\""
    )
    with terminal(env={"EDITOR": f"sh '{editor}'", "VISUAL": ""}) as term:
        term.type("\x1b")
        term.sees("LIST")
        term.press("P")
        term.type("thesis")
        term.press("Enter")
        term.sees("filed in thesis")
        assert term.keys == 2
        term.type("s!openalex clams burrow in winter\r\ra")
        term.sees("thesis · 1 quote")
        term.press("C-q")
        term.sees("shell>")
        with closing(sqlite3.connect(home / "library.db")) as db, db:
            db.execute("UPDATE searches SET asked = asked - 86400")

        term.start(ready="thesis · 1 quote")
        term.type("walrus\r\ra")
        term.sees("thesis · 2 quotes")
        term.type("mhWinter\r")
        term.sees("# Winter")
        term.type("E")
        term.sees("Note saved.", "- *twice* as deep")
        term.type("e\t\t\r")
        term.sees("Exported 2 quotes to thesis.pandoc.md", "has no author or year")
        term.press("C-q")

        term.start(ready="thesis · 2 quotes")
        term.keys = 0
        for key, sign in (
            ("Escape", "LIST"),
            ("m", "# Winter"),
            ("e", "Export"),
            ("Tab", "BibTeX"),
            ("Enter", "Exported"),
        ):
            term.press(key)
            term.sees(sign)
        assert term.keys == 5
        assert "journal = {Shore Letters}" in (term.folder / "thesis.bib").read_text("utf-8")
        command = [require("pandoc"), "--citeproc", "--fail-if-warnings", "-t", "plain", "--wrap=none"]
        text = subprocess.check_output([*command, term.folder / "thesis.pandoc.md"], encoding="utf-8")

        term.type("Pstory\r")
        term.sees("filed in story")
        term.type("swalrus\r")
        term.sees("Results 1 of 3")
        term.type("2")
        term.sees(f"▌ {WORDS['two']}")
        term.type("AAsk about *this*\r")
        term.sees("story · 1 quote")
        term.type("me\r")
        term.sees("Exported 1 quote to story.md")
        brief = subprocess.check_output([*command, term.folder / "story.md"], encoding="utf-8")

    assert (WORDS["two"] in brief, "Ask about this" in brief, "clams" in brief) == (True, True, False)
    assert f"1.  Page two. 127.0.0.1. Read on {date.today()}." in brief
    assert "as deep as in June. (Ada Example and Bo Sample 2025, 3)" in text
    assert "Compare [[Raft]]." in text
    assert "Shore Letters 7: 48–62. https://doi.org/10.1000/tides.42" in text
    assert json.loads(run_seekread("quotes", "--json").stdout)[0]["reference"]["DOI"] == "10.1000/tides.42"
