"""From the query box to a list of results."""

import pytest

from seekread.locations import settings_path
from tests.support.driving import running
from tests.support.server import Send
from tests.support.services import SEARCH_PATHS, Row, reply_of

SEARCH = "/searxng/search"


async def test_every_backend_fills_the_list(web, monkeypatch):
    for name in SEARCH_PATHS:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", "key:0123456789")
        web.serve(name, [Row(web.rows[0].url, f"Found by {name}", "A snippet")])
    monkeypatch.setenv("TREG_TOKEN", "key-0123456789")
    async with running() as user:
        for name in SEARCH_PATHS:
            await user.type(f"walrus !{name}\r")
            await user.sees(f"1  Found by {name}", "Results 1 of 1")
            await user.press("s")


async def test_the_hint_controls_rewrite_the_query_and_report_fates(web):
    async with running() as user:
        await user.type("walrus\tlj")
        await user.sees("❯ walrus depth:fast")
        await user.type("kkljjjjjj")
        await user.sees("❯ walrus depth:deep after:5y")
        await user.click("web")
        await user.sees("after:5y type:news")
        assert not web.server.requests
        await user.press("enter")
        await user.sees("news: sent", "Title one")


async def test_words_typed_after_choosing_a_hint_stay_apart_from_it(web):
    async with running() as user:
        await user.type("\tljiwalrus")
        await user.sees("❯ depth:fast walrus")


async def test_a_bad_value_is_explained_and_nothing_is_sent(web):
    async with running() as user:
        await user.type("walrus after:2025-13\r")
        await user.sees("✗ after:", "TYPE")
    assert not web.server.requests


async def test_a_query_that_looks_secret_waits_to_be_confirmed(web):
    async with running() as user:
        await user.type(f"why ghp_{'a1B2' * 9}\r")
        await user.sees("Send this query?")
        await user.press("enter")
        await user.sees("TYPE", without="Send this query?")
        assert not web.server.requests
        await user.type("\rj\r")
        await user.sees("Title one")


async def test_a_paste_with_line_breaks_is_one_line_and_is_not_sent(web):
    async with running() as user:
        await user.type("\x1b[200~two\r\nlines\n\x1b[201~")
        await user.sees("❯ two lines", "TYPE")
    assert not web.server.requests


async def test_earlier_queries_are_recalled_suggested_and_completed(web):
    async with running() as user:
        for query in ("walrus tusks", "seal pups"):
            await user.type(f"{query}\r")
            await user.sees("Title one", f"❯ {query}")
            await user.press("s")
        await user.press("up", "up")
        await user.sees("❯ walrus tusks")
        await user.press("down")
        await user.sees("❯ seal pups")
        await user.press("down", *"wal")
        await user.sees("asked just now", "❯ walrus tusks")
        await user.press("right", "x", "backspace", "down", "enter")
        await user.sees("❯ walrus tusks", "from just now", "LIST")
        await user.press("s", *"pup")
        await user.click("seal pups")
        await user.sees("❯ seal pups", "LIST")
    assert len(web.asked(SEARCH)) == 2


async def test_a_bare_host_is_searched_unless_its_row_is_picked(web):
    async with running() as user:
        await user.type("example.org")
        await user.sees("Open example.org as an address")
        await user.press("enter")
        await user.sees("Title one")


@pytest.mark.parametrize(
    ("backend", "reply", "cause", "step"),
    [
        ("brave", None, "needs a key", "Enter a key for brave"),
        ("tavily", Send({}, 401), "refused", "Enter a key for tavily"),
        ("tavily", Send({}, 432), "✗", "Ask another backend"),
        ("searxng", Send("Forbidden", 403), "json", "Open the settings of searxng"),
    ],
)
async def test_a_failure_stays_in_the_pane_with_its_next_step(web, monkeypatch, backend, reply, cause, step):
    monkeypatch.setenv("TAVILY_API_KEY", "key-0123456789")
    web.serve(backend, [])
    web.server.on(f"/{backend}{SEARCH_PATHS[backend]}", reply)
    async with running() as user:
        await user.type(f"walrus !{backend}\r")
        await user.sees(cause, f"▌ {step}", without="No results")
        await user.press("enter")
        assert user.app.screen is not user.app.main


async def test_no_results_offers_to_drop_the_tightest_hint(web):
    async with running() as user:
        await user.type("walrus site:example.org\r")
        await user.sees("No results from searxng", "3 hidden")
        await user.press("enter")
        await user.sees("Title one", without="site:")


async def test_a_rate_limit_counts_down_until_it_is_stopped(web):
    web.server.on(SEARCH, Send({}, 429, {"Retry-After": "50"}))
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Asking again in", "Esc stops")
        await user.press("escape")
        await user.sees("was stopped", "Ask again")
    assert len(web.asked(SEARCH)) == 1


async def test_a_late_reply_never_replaces_a_newer_one(web):
    web.serve("hackernews", [Row(f"{web.url}/late", "Late title")])
    late = web.hold("/hackernews/api/v1/search")
    async with running() as user:
        await user.type("first !hn\r")
        await user.until(lambda: web.server.requests)
        await user.type("ssecond\r")
        await user.sees("Title one")
        late.set()
        await user.press("j")
        await user.sees("❯ second", "Results 2 of 3", without="Late")


async def test_the_cursor_keeps_its_row_as_a_slower_backend_reorders_the_list(web):
    web.serve("hackernews", web.rows[:0:-1])
    slower = web.hold("/hackernews/api/v1/search")
    async with running() as user:
        await user.type("walrus !searxng !hn\r")
        await user.sees("Title one", "Asking hackernews")
        await user.press("j", "k")
        slower.set()
        await user.sees("▌ 3  Title one", without="Asking")


async def test_suggestions_do_not_outlive_the_query_that_was_sent(web):
    async with running() as user:
        await user.type("walrus tusks\r")
        await user.sees("Title one")
        await user.type("swalrus\r")
        await user.sees("❯ walrus ", "Title one", without="tusks")


async def test_more_results_come_below_the_cursor(web):
    pages = [reply_of("searxng", rows) for rows in (web.rows, [Row(f"{web.url}/four", "Title four")])]
    web.server.on(SEARCH, *pages)
    async with running() as user:
        await user.type("walrus\rG\r")
        await user.sees("4  Title four", "▌ 3  Title three")


async def test_asking_again_marks_what_is_new(web):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        web.serve("searxng", [*web.rows, Row(f"{web.url}/four", "Title four")])
        await user.press("r")
        await user.sees("Title four")
        assert "new" in user.line("Title four")
        assert "new" not in user.line("3  Title three")


async def test_sorting_and_finding_last_for_one_query(web):
    async with running() as user:
        await user.type("walrus\rS")
        await user.sees("1  Title two", "newest first")
        await user.type("/thr\r")
        await user.sees("1  Title three", "Results 1 of 1")
        await user.type("\x1bsseal\r")
        await user.sees("1  Title one", without="newest first")


async def test_site_rules_are_saved_and_undone(web):
    web.serve("searxng", [Row("https://example.org/a", "Elsewhere"), *web.rows])
    async with running() as user:
        await user.type("walrus\r-")
        await user.sees("4  Elsewhere", "lowered")
        await user.press("u", "x")
        await user.sees("1 hidden: from a blocked site", "example.org is now blocked. u undoes.")
        assert 'blocked_domains = ["example.org"]' in settings_path().read_text()
        await user.press("X")
        await user.sees("▌ 4  Elsewhere")
        await user.press("u", "u")
        await user.sees("1  Elsewhere", "nothing to undo")
    assert "example.org" not in settings_path().read_text()
