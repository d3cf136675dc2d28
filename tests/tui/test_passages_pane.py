"""The passages across results, and the best passage of one result, as the app shows them."""

import asyncio

import pytest

from seekread.library import quotes
from seekread.ranker.ranker import Ranker
from tests.support.driving import running
from tests.support.server import Send
from tests.support.settings import configure

BEST = "A walrus sleeps on the floes, and a tired walrus sleeps all day."
THREAD = "".join(
    f"<div {mark}><div itemprop=upvoteCount>{votes}</div><div class=js-post-body><p>{text}</p></div>"
    f"<a class=username>{name}</a></div>"
    for mark, votes, name, text in (
        ("", 3, "asker", "Where does a walrus sleep? I have looked for a sleeping walrus everywhere."),
        ("", 1, "guesser", "Nobody knows."),
        ("itemprop=acceptedAnswer", 40, "keeper", "A walrus will sleep on the ice, or upright in the sea."),
    )
)


async def listing(user, typed="walrus sleeps"):
    await user.type(f"{typed}\rp")
    await user.sees("Passages: ", without="stops")


def cursor(user):
    return " ".join(line for line in user.screen.split("\n") if line.startswith("│▌"))


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (40, 12)])
async def test_enter_reads_a_passage_in_place_and_escape_goes_back_a_level_at_a_time(web, size):
    async with running(size=size) as user:
        await listing(user, "walrus two")
        await user.sees("3 of 3 pages read", "Habits · Page two", "2025-06-01")
        await user.press("enter")
        await user.sees("▌ The walrus of two", "READ")
        await user.press("J", "J")
        await user.sees("▌ The walrus of", without="▌ The walrus of two")
        await user.press("escape")
        await user.sees("Passages: ", without="READ")
        left_at = cursor(user)
        assert "walrus of two" not in left_at
        await user.press("escape")
        await user.sees("Results ", without="Passages: ")
        await user.press("p")
        await user.until(lambda: cursor(user) == left_at)
    assert [len(web.asked(f"/{name}")) for name in ("one", "two", "three")] == [1, 1, 1]


async def test_a_passage_is_quoted_and_copied_with_the_code_that_it_introduces(web):
    extra = "<p>To tuck one in, do this:</p><pre>blanket.spread()\n  done()</pre>"
    web.server.on("/one", web.article("one", extra))
    async with running() as user:
        await listing(user, "tuck")
        await user.step("a", "y")
        await user.sees("quoted", "1 quote")
        [quote] = await user.app.core.library.run(quotes.listed)
        assert quote.text == user.app.clipboard == "To tuck one in, do this:\n\nblanket.spread()\n  done()"
        assert (quote.query, quote.heading, quote.blocks[1].kind) == ("tuck", "Habits", "code")
        await user.press("u")
        await user.sees("was removed", without="quoted")


async def test_passages_come_as_their_pages_do_and_a_late_one_never_takes_the_cursor(web):
    web.server.on("/three", web.article("three", f"<p>{BEST}</p>"))
    late = web.hold("/three")
    async with running() as user:
        await user.type("tired walrus sleeps\rp")
        await user.sees("2 of 3 pages read", "Esc stops")
        await user.press("j")
        await user.until(lambda: "walrus of two" in cursor(user))
        late.set()
        await user.sees("3 of 3 pages read", "tired walrus sleeps all day")
        assert user.screen.index("all day") < user.screen.index("walrus of one")
        assert "walrus of two" in cursor(user)


async def test_escape_stops_the_reading_and_a_row_takes_it_up_again(web):
    late = web.hold("/three")
    async with running() as user:
        await user.type("walrus\rp")
        await user.sees("2 of 3 pages read")
        await user.press("escape")
        await user.sees("Read 1 more page", "walrus of one", without="stops")
        late.set()
        await user.press("G", "enter")
        await user.sees("3 of 3 pages read", "walrus of three")


async def test_a_page_that_was_not_read_is_named_and_leads_to_its_next_steps(web):
    web.server.on("/two", Send("", 403, {"cf-mitigated": "challenge"}))
    async with running() as user:
        await listing(user)
        await user.sees("2 of 3 pages read", f"Not read: {web.url}/two", "bot check")
        await user.click("Not read:")
        await user.sees("Open in the browser")


async def test_a_search_that_finds_nothing_goes_back_to_say_so(web):
    web.serve("searxng", [])
    answer = web.hold("/searxng/search")
    async with running() as user:
        await user.type("walrus\rp")
        await user.sees("Passages")
        answer.set()
        await user.sees("No results from searxng")


async def test_history_brings_the_passages_back_offline(web):
    async with running() as user:
        await listing(user, "walrus two")
    web.server.requests.clear()
    async with running(offline=True) as user:
        await user.click("walrus two")
        await user.sees("Results 1 of 3")
        await user.press("p", "a", "enter")
        await user.sees("3 of 3 pages read", "▌ The walrus of two", "1 quote")
    assert not web.server.requests


async def test_a_result_that_has_been_hidden_loses_its_passages(web):
    elsewhere = web.rows[1]._replace(url=web.rows[1].url.replace("127.0.0.1", "localhost"))
    configure({"reader.private_hosts": "127.0.0.1,localhost"})
    web.serve("searxng", [web.rows[0], elsewhere])
    async with running() as user:
        await listing(user)
        await user.sees("walrus of two")
        await user.press("escape", "j", "x", "p")
        await user.sees("1 of 1 page read", "walrus of one", without="walrus of two")


async def test_finding_narrows_the_list(web):
    async with running() as user:
        await listing(user)
        await user.type("/of two\r")
        await user.sees("with “of two”", "walrus of two", without="walrus of one")
        await user.press("escape")
        await user.sees("walrus of one")


async def test_the_preview_shows_the_best_passage_and_enter_lands_on_it(web):
    configure({"reader.load_ahead": True})
    web.server.on("/one", web.article("one", f"<p>{BEST}</p>"))
    async with running() as user:
        await user.type("tired walrus sleeps\r")
        await user.sees("Preview", "Habits", "tired walrus sleeps all day", "best passage")
        assert user.screen.count("Snippet one") == 1
        await user.press("enter")
        await user.sees("▌ A walrus sleeps on the floes", "passage 1 of ")
        await user.press("n")
        await user.sees("▌ The walrus of one", "passage 2 of ")


async def test_a_saved_page_opens_where_the_ranker_says_as_it_would_from_the_web(web, monkeypatch):
    best = Ranker.best

    async def different(ranker, document, query, snippet=""):
        return await best(ranker, document, "opening", snippet)

    monkeypatch.setattr(Ranker, "best", different)
    async with running(size=(80, 24)) as user:
        pages = user.app.core.pages
        await pages.until_saved(await pages.read(f"{web.server.url}/one", asker="user"))
        await user.type("walrus !lib\r")
        await user.sees("The walrus of one")
        await user.press("enter")
        await user.sees("▌ The opening of one", "passage 1 of 1")


async def test_a_thread_opens_at_an_answer_and_is_walked_by_post(web):
    web.server.on("/one", f"<title>Sleep</title><h1>Sleep</h1>{THREAD}")
    async with running(size=(80, 24)) as user:
        await user.type("where does a walrus sleep\r\r")
        await user.sees("▌ A walrus will sleep on the ice")
        await user.press("[", "[")
        await user.sees("▌ guesser · 1 vote")
        await user.press("]")
        await user.sees("▌ keeper · 40 votes · accepted")
        await user.type("tasker\r")
        await user.sees("▌ asker · 3 votes")
        await user.press("p")
        await user.sees("accepted answer by keeper · 40 votes")


async def test_a_page_opens_by_its_words_while_the_ranker_is_busy_and_then_stays_put(web, monkeypatch):
    free, best = asyncio.Event(), Ranker.best

    async def late_and_different(ranker, document, query, snippet=""):
        await free.wait()
        return await best(ranker, document, "opening")

    monkeypatch.setattr(Ranker, "best", late_and_different)
    async with running(size=(80, 24)) as user:
        await user.type("walrus\r\r")
        await user.sees("▌ The walrus of one", "passage 1 of 1")
        free.set()
        await user.sees("▌ The walrus of one", "passage 1 of 2")
        await user.press("n")
        await user.sees("▌ The opening of one")
