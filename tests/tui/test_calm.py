"""The screen says what is useful here and now, and no more."""

import pytest

from seekread.document.model import Block
from seekread.passages.terms import terms_of
from seekread.query.outcome import Row
from seekread.search.summary import describe_extras
from seekread_tui.widgets.passages import drawing
from tests.support.driving import running
from tests.support.machine import run_seekread
from tests.support.server import Send
from tests.support.settings import configure

TALL = (120, 150)
"""The whole palette is in view."""


async def palette_of(user):
    await user.press("ctrl+p")
    await user.sees("Use the dark theme")
    listed = user.screen
    await user.press("escape")
    return listed


async def test_what_was_left_out_is_told_only_when_it_is_much(web):
    links = "".join(f'<li><a href="/{n}">Another story, of number {n}</a>' for n in range(900))
    web.server.on("/two", web.article("two").replace("</nav>", f"<ul>{links}</ul></nav>"))
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("The walrus of one", " words", without="shows more")
        await user.press("J")
        await user.sees("The walrus of two", "words; w shows more")


@pytest.mark.parametrize(
    ("extras", "said"),
    [
        ({"score": 0.5, "engines": ["a"], "pageid": 7, "route": "x"}, ""),
        (
            {"author": "ann", "points": 1, "comments": 1200, "discussion": "x"},
            "by ann; 1 point; 1,200 comments",
        ),
        (
            {"score": 9, "answer_count": 2, "accepted_answer_id": 5, "tags": ["a", "b"]},
            "9 votes; 2 answers; one accepted; a, b",
        ),
        ({"cited_by_count": 31, "doi": "10.1000/x", "volume": "7"}, "31 citations; doi:10.1000/x"),
        ({"author": ["no", "text"], "points": "many"}, ""),
    ],
)
def test_a_previews_extras_are_words(extras, said):
    assert "; ".join(describe_extras(Row("https://example.org", "Title", metadata=extras))) == said


async def test_only_paid_requests_are_counted(web, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "a-key-for-this-test")
    web.serve("brave", web.rows)
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        await user.step()
        assert "today" not in user.screen
        await user.type("swalrus !brave\r")
        await user.sees("1 paid request today")


async def test_a_hint_that_the_backend_cannot_use_is_not_offered(web):
    async with running() as user:
        await user.sees("type  web")
        await user.type("walrus !arxiv")
        await user.sees("backend  arxiv", "dates  any time", without="type  web")
        await user.press("tab", "h", "j")  # the last control is now the dates
        await user.sees("after:1d")
        await user.type("swalrus !arxiv type:news")
        await user.sees("news: will be ignored")
        await user.type("\x15walrus !arxiv type:academic")
        await user.sees("type  academic", without="ignored")


async def test_a_narrow_footer_keeps_the_keys_that_matter_most(web):
    async with running(size=(80, 24)) as user:
        await user.type("walrus\r")
        await user.sees("Title one", "Enter read", "p passages", "s search", "m quotes", "? help")
        await user.press("enter")
        await user.sees("The walrus", "n next", "a quote", "A note", "J/K result", "m quotes", "Esc back")
        await user.type("aPbook\rJam")
        await user.sees("1 quote", "e export", "A note", "J/K order", "h heading")


async def test_the_footer_of_a_failure_offers_nothing_to_read(web):
    web.server.on("/searxng/search", Send("No", 500))
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Ask again", "Enter choose", without="p passages")


async def test_the_palette_lists_an_action_once_it_applies(web):
    of_results = ("Block this site", "Read result 3", "best passages across", "Ask again")
    of_a_page = ("Quote the block", "Save the page", "Go to the next heading")
    never = ("Read result 4", "Show hidden", "not added", "next code block", "new text", "what changed")
    async with running(size=TALL) as user:
        listed = await palette_of(user)
        assert not [label for label in (*of_results, *of_a_page, *never) if label in listed]
        await user.type("walrus\r")
        await user.sees("Title one")
        listed = await palette_of(user)
        assert [label for label in (*of_results, *of_a_page, *never) if label in listed] == [*of_results]
        await user.press("enter")
        await user.sees("The walrus of one")
        listed = await palette_of(user)
        assert [label for label in (*of_a_page, *never, "Undo") if label in listed] == [*of_a_page]
        await user.step("a")
        assert "Undo" in await palette_of(user)


async def test_a_page_with_another_version_offers_its_changes(web):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one", without="D changes")
        web.server.on("/one", web.article("one", "<p>It has tusks, which it uses to climb the ice.</p>"))
        await user.press("R")
        await user.sees("D changes")


async def test_the_first_screen_outgrows_its_examples_and_lists_no_failure(web):
    configure({"wikipedia.base_url": web.url})
    async with running() as user:
        await user.type("unanswered !wikipedia\r")
        await user.sees("Ask again")
        await user.type("swalrus\r")
        await user.sees("Title one")
        await user.step()
    async with running() as user:
        await user.sees("Recent", "walrus", "Try", without="unanswered")
        for query in ("tusks", "seals"):
            await user.type(f"{query}\r")
            await user.step("s")
    async with running() as user:
        await user.sees("tusks", "seals", without="Try")


async def test_a_query_is_pinned_from_its_results(web):
    async with running() as user:
        await user.type("walrus\r*")
        await user.sees("Pinned. U asks it again")
        await user.press("U")
        await user.sees("Asked 1 of 1 pinned query.")
        await user.press("escape", "*")
        await user.sees("Unpinned.")


async def test_a_long_quote_leaves_its_source_and_the_next_quote_in_view(web):
    url = web.server.on(
        "/long", f"<title>Tides</title><p>{'The tide turns again. ' * 120}</p><p>It ebbs.</p>"
    )
    async with running(url, size=(80, 24)) as user:
        await user.sees("The tide turns")
        await user.step("a", "G", "a", "m")
        await user.sees("2 quotes", "▌ The tide turns", "▌ — Tides", "It ebbs.")


def test_code_at_rest_shows_the_lines_that_have_the_words():
    code = (
        "def main():\n    setup()\n\n    wait()\n    for each in tasks:\n\n        each.cancel()\n    leave()"
    )
    lines = drawing._code(Block("code", code), terms_of("cancel tasks"), 60, 3)
    assert [line.plain for line in lines] == [
        "│ wait()",
        "│ for each in tasks:",
        "│     each.cancel()",
        "│ …",
    ]


async def test_filing_takes_nothing_out_of_the_only_project_on_a_second_enter(web):
    async with running() as user:
        await user.type("\x1b")
        await user.type("Pthesis\rswalrus\r\ra")
        await user.sees("thesis · 1 quote")
        await user.type("mF\r")
        await user.sees("Filed 1 quote in thesis", "The walrus of one")


async def test_typing_no_project_leaves_the_project_and_starts_none(web):
    async with running() as user:
        await user.press("escape")
        await user.type("Pthesis\rPno project\r")
        await user.sees("You are in no project.")


async def test_a_find_that_matches_no_result_offers_the_way_back(web):
    async with running("walrus") as user:
        await user.sees("Title one")
        await user.type("/kettle\r")
        await user.sees("▌ Show all the results", without="Ask another")
        await user.press("enter")
        await user.sees("Title one")


async def test_offline_offers_the_library_and_does_not_say_that_a_saved_page_is_missing(web):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step("a")
    async with running("walrus", offline=True) as user:
        await user.sees("▌ Search the library", without="Ask another backend")
        await user.step("U")
        await user.sees("Page one: Nothing is fetched under --offline.")


async def test_a_files_long_name_does_not_crowd_out_its_title_in_the_library(tmp_path):
    title, name = "Burrowing depth of clams under rising tides", "1-s2.0-S0000000000000000-main-final.md"
    (folder := tmp_path / "a").mkdir()
    (folder / name).write_text(f"# {title}\n\nThey dig deeper.")
    run_seekread("add", folder)
    async with running(size=(80, 24)) as user:
        await user.press("ctrl+r")
        await user.type("deeper")
        await user.sees("They dig deeper.", title)
