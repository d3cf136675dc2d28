"""Projects from the command line, and quotes from scripts and agents."""

import json

import pytest

from seekread.core import Core
from tests.models.test_agent_tools import agent, refusal
from tests.support.machine import library_bytes, run_seekread
from tests.support.server import Send
from tests.support.services import serve
from tests.support.settings import LOOPBACK, configure

SLEEP = "The walrus doesn’t sleep on land. It sleeps afloat, with air in its throat."
FOOD = "A walrus eats clams, which it finds with its whiskers."


def printed(*arguments):
    done = run_seekread(*arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def texts(*options):
    return [quote["text"] for quote in printed("quotes", "--json", *options)]


@pytest.fixture
def pages(server):
    urls = [
        server.on(f"/{name}", f"<title>{name}</title><p>{text}</p>")
        for name, text in (("a", SLEEP), ("b", FOOD))
    ]
    configure(
        LOOPBACK | {"backend": "searxng", "searxng.base_url": serve(server, "searxng", [(urls[0], "A")])}
    )
    return urls


def test_two_projects_keep_their_work_apart_and_may_share_a_quote(pages, monkeypatch):
    a, b = pages
    run_seekread("search", "walrus sleep", "--project", "Thesis")
    run_seekread("--project", " thesis ", "add", a, "--quote", "it sleeps afloat", "--note", "[[Sleep]]")
    monkeypatch.setenv("SEEKREAD_PROJECT", "story")
    run_seekread("read", b)
    assert [row["url"] for row in printed("search", "!lib walrus", "--json")["results"]] == [b]
    assert [each["query"] for each in printed("history", "--json")["searches"]] == ["!lib walrus"]
    assert texts() == []
    assert printed("--project", "thesis", "quotes", "--json")[0]["project"] == "Thesis"
    run_seekread("add", a, "--quote", "It sleeps afloat")
    monkeypatch.delenv("SEEKREAD_PROJECT")

    [shared] = printed("quotes", "--json")
    assert (shared["text"], shared["note"], shared["projects"]) == (
        "It sleeps afloat",
        "[[Sleep]]",
        ["Thesis", "story"],
    )
    assert printed("projects", "--json") == [
        {"name": "story", "queries": 1, "pages": 2, "quotes": 1},
        {"name": "Thesis", "queries": 1, "pages": 1, "quotes": 1},
    ]


def test_only_some_commands_start_a_project_and_deleting_one_loses_nothing(pages):
    run_seekread("add", pages[0], "--quote", "with air in its throat", "--project", "thesis")
    run_seekread("add", pages[1], "--project", "story")
    slip = run_seekread("quotes", "--project", "thesys")
    assert (slip.returncode, "The nearest is “thesis”" in slip.stderr) == (2, True)
    assert run_seekread("projects", "rename", "thesis", "Story").returncode == 2
    assert run_seekread("forget", "--all", "--yes", "--project", "story").returncode == 2

    assert run_seekread("projects", "rename", "thesis", "Chapter 2").returncode == 0
    assert texts("--project", "chapter 2") == ["with air in its throat"]
    assert run_seekread("projects", "delete", "Chapter 2").returncode == 0
    assert [(quote["text"], quote["project"]) for quote in printed("quotes", "--json")] == [
        ("with air in its throat", None)
    ]
    assert run_seekread("projects").stdout == "story  (0 queries, 1 page, 0 quotes)\n"


def test_forgetting_in_one_project_does_not_take_the_quotes_of_another(pages):
    run_seekread("add", pages[0], "--quote", "It sleeps afloat", "--project", "thesis")
    run_seekread("add", pages[1], "--project", "story")
    done = run_seekread("forget", "127.0.0.1", "--yes", "--project", "story")
    assert (done.returncode, texts()) == (2, ["It sleeps afloat"])


def test_forgetting_reaches_filing_references_and_names(pages, home):
    run_seekread("add", pages[0], "--quote", "It sleeps afloat", "--project", "whistleblower")
    run_seekread("quotes", "--format", "bibtex")
    run_seekread("forget", pages[0], "--yes")
    assert printed("projects", "--json") == [{"name": "whistleblower", "queries": 0, "pages": 0, "quotes": 0}]
    assert b"127.0.0.1" not in library_bytes(home)
    run_seekread("forget", "--all", "--yes")
    assert b"whistleblower" not in library_bytes(home)


def test_a_script_cannot_misquote(pages):
    done = run_seekread("add", pages[0], "--quote", "The walrus does sleep on land.")
    assert (done.returncode, texts()) == (1, [])
    assert "nearest wording is: The walrus doesn’t sleep on land." in done.stderr
    assert run_seekread("add", pages[0], "--quote", "the walrus doesn't sleep").returncode == 0
    assert texts() == ["The walrus doesn’t sleep"]


async def test_an_agents_quotes_are_exact_marked_and_filed_and_show_it_nothing_of_the_users(
    pages, server, tmp_path
):
    a, b = pages
    (secret := tmp_path / "notes.txt").write_text(FOOD)
    run_seekread("add", secret, b)
    run_seekread("add", a, "--quote", "with air in its throat", "--note", "Mine")
    server.on("/b", Send("No", 403))
    async with agent("--project", "story") as client:
        kept = await client.call_tool(
            "keep_quote", {"url": a, "words": "it sleeps **afloat**", "note": "# *x*"}
        )
        twin = await client.call_tool(
            "keep_quote", {"url": a, "words": "with air in its throat", "note": "Its"}
        )
        assert (kept.content[0].text, twin.content[0].text) == (
            "Kept: It sleeps afloat",
            "Kept: with air in its throat",
        )
        assert "It sleeps afloat, with" in await refusal(
            client, "keep_quote", url=a, words="It dozes afloat, with air"
        )
        for url in (b, secret.as_uri(), str(secret)):
            assert "whiskers" not in await refusal(client, "keep_quote", url=url, words="A walrus eats clams")

    brief = run_seekread("quotes", "--project", "story").stdout
    assert brief.count("kept by an agent") == 1
    assert "Agent's note: \\# \\*x\\*\n" in brief
    assert "\n\nMine\n\nAgent's note: Its\n" in brief
    assert texts("--project", "story") == ["It sleeps afloat", "with air in its throat"]


async def test_a_quote_is_kept_though_another_copy_deleted_its_project(pages):
    async with Core() as core:
        core.projects.enter(await core.projects.find("thesis", may_start=True))
        run_seekread("projects", "delete", "thesis")
        assert (await core.quotes.keep_words(pages[1], "eats clams")).number == 1
    assert texts() == ["eats clams"]
