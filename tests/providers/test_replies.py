"""The replies that are particular to one service: its further pages, odd statuses and warnings."""

from datetime import date, timedelta

import pytest

from seekread_providers import errors
from seekread_providers.contract import Cost
from seekread_providers.dates import today
from tests.support.searx import real_searx
from tests.support.server import Send
from tests.support.services import (
    DUCKDUCKGO_CHALLENGE,
    Row,
    arxiv_feed,
    duckduckgo_page,
    envelope,
    reply_of,
    serve,
    wire_rows,
)

ROWS = [Row(f"https://example.org/{n}", f"Title {n}", "Text") for n in range(10)]


def page(name, **fields):
    return envelope(name, wire_rows(name, ROWS)) | fields


def coded(status, code, headers=None):
    return Send({"error": {"code": code, "type": code, "message": "Its own words"}}, status, headers or {})


def stack_exchange_error(name, message):
    return Send({"error_id": 502, "error_name": name, "error_message": message}, 400)


ARXIV_ERROR = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>https://example.org/errors</id>
    <title>Error</title><summary>bad start</summary></entry></feed>"""
FAILURES = [
    ("duckduckgo", DUCKDUCKGO_CHALLENGE, errors.Blocked, "lengthens the block"),
    ("duckduckgo", Send(DUCKDUCKGO_CHALLENGE.body, 200), errors.Blocked, "blocking"),
    ("duckduckgo", Send("<p>Wait</p>", 202), errors.Blocked, "blocking"),
    ("duckduckgo", Send("<p>No</p>", 403), errors.Blocked, "blocking"),
    ("duckduckgo", "<input value='anomaly-modal no-results'>", errors.BadReply, "layout"),
    ("searxng", Send("<h1>Forbidden</h1>", 403), errors.Rejected, "search.formats"),
    ("searxng", Send("Too Many Requests", 429), errors.RateLimited, "limiter"),
    (
        "searxng",
        {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]},
        errors.BackendError,
        "a: CAPTCHA",
    ),
    ("tavily", Send({"detail": {"error": "Plan spent"}}, 432), errors.QuotaSpent, "Plan spent"),
    ("tavily", Send({}, 433), errors.QuotaSpent, "quota"),
    ("tavily", Send({}, 403), errors.KeyRefused, "key"),
    ("tavily", Send({"detail": [{"msg": "Field required"}]}, 422), errors.Rejected, "Field required"),
    ("tavily", Send({"error": {"code": "hourly", "retry_after_seconds": 9}}, 429), errors.RateLimited, 9),
    ("brave", coded(422, "SUBSCRIPTION_TOKEN_INVALID"), errors.KeyRefused, "Its own words"),
    ("brave", coded(422, "VALIDATION"), errors.Rejected, "Its own words"),
    ("brave", coded(402, "USAGE_LIMIT_EXCEEDED"), errors.QuotaSpent, "quota"),
    ("brave", coded(429, "QUOTA_LIMITED"), errors.QuotaSpent, "quota"),
    ("brave", coded(429, "RATE_LIMITED", {"X-RateLimit-Reset": "1, 1419704"}), errors.RateLimited, 1),
    ("exa", Send({"error": "Spent", "tag": "NO_MORE_CREDITS"}, 402), errors.QuotaSpent, "Spent"),
    ("exa", Send({"error": "Pay", "tag": "X402_PAYMENT_REQUIRED"}, 402), errors.KeyMissing, "no key"),
    ("exa", Send({"error": "Not in your plan"}, 403), errors.Rejected, "Not in your plan"),
    ("parallel", Send({"code": 16, "message": "Invalid"}, 401), errors.KeyRefused, "Invalid"),
    ("perplexity", coded(401, "insufficient_quota"), errors.QuotaSpent, "Its own words"),
    ("linkup", coded(429, "INSUFFICIENT_FUNDS_CREDITS"), errors.QuotaSpent, "quota"),
    ("linkup", coded(400, "VALIDATION_ERROR"), errors.Rejected, "Its own words"),
    ("linkup", Send({}, 402), errors.KeyMissing, "no key"),
    ("firecrawl", {"success": False, "error": "Upstream broke"}, errors.Rejected, "Upstream broke"),
    ("firecrawl", Send({"error": "Please retry after 42s."}, 429), errors.RateLimited, 42),
    ("wikipedia", {"error": {"code": "toolong", "info": "Too long"}}, errors.Rejected, "Too long"),
    ("wikipedia", {"error": {"code": "ratelimited"}}, errors.RateLimited, "rate"),
    ("arxiv", Send(ARXIV_ERROR, 400), errors.Rejected, "bad start"),
    ("arxiv", ARXIV_ERROR, errors.Rejected, "bad start"),
    ("arxiv", Send(b"", 406), errors.RateLimited, "rate"),
    ("openalex", Send({}, 429, {"Retry-After": 7200}), errors.QuotaSpent, "2.0 hours"),
    (
        "stackexchange",
        stack_exchange_error("throttle_violation", "more in 30 seconds"),
        errors.RateLimited,
        30,
    ),
    (
        "stackexchange",
        stack_exchange_error("throttle_violation", "in 9000 seconds"),
        errors.QuotaSpent,
        "9000",
    ),
    (
        "stackexchange",
        stack_exchange_error("bad_parameter", "`key` is unknown"),
        errors.KeyRefused,
        "unknown",
    ),
    ("stackexchange", stack_exchange_error("bad_parameter", "No site"), errors.Rejected, "No site"),
]


@pytest.mark.parametrize(("name", "reply", "kind", "detail"), FAILURES)
async def test_a_failure_gets_its_own_name(name, reply, kind, detail, server, connect):
    server.on("*", reply)
    with pytest.raises(errors.SeekreadError) as caught:
        await connect(name).search()
    assert type(caught.value) is kind
    assert caught.value.retry_after == detail if isinstance(detail, int) else detail in str(caught.value)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("duckduckgo", Send(duckduckgo_page([]), 202)),
        ("brave", {"type": "search", "query": {"original": "x"}}),
        ("firecrawl", {"success": True, "data": {}}),
        ("linkup", coded(400, "SEARCH_QUERY_NO_RESULT")),
        ("linkup", {"results": [{"type": "image", "url": "https://example.org/a.png"}]}),
        ("searxng", {"results": [{"url": None}]}),
    ],
)
async def test_other_ways_to_say_no_results(name, reply, server, connect):
    server.on("*", reply)
    assert not (await connect(name).search()).results


@pytest.mark.parametrize(
    ("name", "first", "next_fields"),
    [
        ("searxng", page("searxng"), {"pageno": "2"}),
        ("brave", page("brave", query={"more_results_available": True}), {"offset": "1", "count": "10"}),
        ("treg", page("treg"), {"page": "1"}),
        ("wikipedia", page("wikipedia", **{"continue": {"sroffset": 10}}), {"sroffset": "10"}),
        ("arxiv", arxiv_feed(ROWS, total=11).encode(), {"start": "10"}),
        ("openalex", page("openalex", meta={"count": 11}), {"page": "2", "per-page": "10"}),
        ("hackernews", page("hackernews", nbPages=2), {"page": "1", "hitsPerPage": "10"}),
        ("stackexchange", page("stackexchange", has_more=True), {"page": "2", "pagesize": "10"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_the_cursor_asks_for_the_next_page_at_the_same_size(name, first, next_fields, server, connect):
    server.on("*", first, reply_of(name, []))
    client = connect(name)
    last = await client.search(count=3, cursor=(await client.search(count=10)).more)
    assert len(server.requests) == 2
    assert server.requests[1].params.items() >= next_fields.items()
    assert last.more is None


async def test_duckduckgo_posts_its_next_form_unchanged_as_the_same_browser(server, connect):
    form = {"q": "tide & pools", "s": "10", "nextParams": "", "vqd": "4-99"}
    server.on("/html/", duckduckgo_page(ROWS, next_form=form), duckduckgo_page(ROWS))
    client = connect("duckduckgo")
    last = await client.search(cursor=(await client.search()).more)
    first, second = server.requests
    assert (second.method, second.form, last.more) == ("POST", form, None)
    assert "Chrome" in first.headers["User-Agent"] == second.headers["User-Agent"]


async def test_duckduckgo_leaves_out_adverts_and_unwraps_links_once(server, connect):
    urls = ["https://duckduckgo.com/y.js?ad=1", "javascript:alert(1)", "https://example.org/100%25"]
    html = duckduckgo_page([Row(url, "Title") for url in urls])
    direct = '<div class="web-result"><a class="result__a" href="https://example.net/l/?uddg=x">T</a></div>'
    server.on("*", html.removesuffix("</div>") + direct)
    reply = await connect("duckduckgo").search()
    assert [result.url for result in reply.results] == [urls[2], "https://example.net/l/?uddg=x"]


async def test_duckduckgo_news_pages_with_one_token(server, connect):
    serve(server, "duckduckgo", [Row("https://example.org/", "A & B", "Text", "2025-03-04")] * 30)
    client = connect("duckduckgo")
    first = await client.search(source_type="news")
    await client.search(source_type="news", cursor=first.more)
    assert (first.results[0].title, first.results[0].published) == ("A & B", date(2025, 3, 4))
    asked = [(request.path, request.params.get("s")) for request in server.requests]
    assert asked == [("/", None), ("/news.js", None), ("/news.js", "30")]


async def test_duckduckgo_news_with_no_token_is_a_block(server, connect):
    server.on("*", "<p>Nothing here</p>")
    with pytest.raises(errors.Blocked):
        await connect("duckduckgo").search(source_type="news")


@pytest.mark.parametrize(
    ("name", "fields", "note"),
    [
        ("searxng", {"unresponsive_engines": [["a", "timeout"]]}, "a: timeout"),
        ("brave", {"query": {"altered": "tide pool"}}, "“tide pool”"),
        ("firecrawl", {"warning": "Slow"}, "Slow"),
        ("stackexchange", {"quota_remaining": 3}, "3"),
    ],
)
async def test_a_warning_becomes_a_note_beside_the_rows(name, fields, note, server, connect):
    server.on("*", page(name, **fields))
    reply = await connect(name).search()
    assert len(reply.results) == 10
    assert note in reply.notes[0]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("exa", {"code": "IGNORED_FIELD", "path": "userLocation", "message": "No effect"}),
        ("parallel", {"type": "warning", "message": "Unsupported location code"}),
    ],
)
async def test_a_hint_that_the_service_says_it_ignored_is_not_reported_as_sent(
    name, warning, server, connect
):
    server.on("*", page(name, warnings=[warning]))
    reply = await connect(name).search(country="AQ", count=5)
    assert reply.sent == {"count"}
    assert warning["message"] in reply.notes[0]


async def test_perplexitys_rows_may_come_grouped_and_repeated(server, connect):
    a, b, c = wire_rows("perplexity", ROWS[:3])
    server.on("*", {"results": [[a, b], [b, c]]})
    reply = await connect("perplexity").search(phrases=tuple("abcde"))
    assert [result.url for result in reply.results] == [row.url for row in ROWS[:3]]
    assert "“e” was left out" in reply.notes[0]


async def test_exas_estimate_of_a_date_in_the_future_is_left_out(server, connect):
    serve(server, "exa", [Row("https://example.org/", date=today() + timedelta(days=30))])
    reply = await connect("exa").search()
    assert (reply.results[0].published, reply.cost) == (None, Cost(dollars=0.007))


async def test_a_wikipedia_row_has_a_built_address_and_only_an_updated_date(server, connect):
    serve(server, "wikipedia", [Row("", "C# (What? & é)", "", "2025-03-04")])
    (result,) = (await connect("wikipedia").search()).results
    assert result.url == f"{server.url}/wiki/C%23_(What%3F_%26_%C3%A9)"
    assert (result.published, result.updated) == (None, date(2025, 3, 4))


async def test_a_hacker_news_text_post_links_to_its_discussion(server, connect):
    server.on("*", {"hits": [{"objectID": "12", "title": "Ask HN", "url": None, "points": 5}]})
    (result,) = (await connect("hackernews").search()).results
    assert (result.url, result.snippet) == ("https://news.ycombinator.com/item?id=12", "points: 5")


@pytest.mark.parametrize(
    ("name", "path", "reply", "words"),
    [
        ("tavily", "/usage", {"account": {"plan_usage": 3, "plan_limit": 1000}}, "3 of 1000"),
        ("firecrawl", "/v2/team/credit-usage", {"data": {"remainingCredits": 480}}, "480 credits"),
        ("linkup", "/v1/credits/balance", {"balance": 4.5}, "$4.50"),
        ("treg", "/tools", [], "works"),
        ("searxng", "/search", Send({"error": "No query"}, 400), "JSON"),
    ],
)
async def test_a_check_asks_no_query_and_notices_a_bad_key(name, path, reply, words, server, connect):
    server.on(path, reply, Send({"detail": "No"}, 401))
    assert words in await connect(name).check()
    with pytest.raises(errors.KeyRefused):
        await connect(name).check()
    assert {(request.method, request.params.get("q")) for request in server.requests} == {("GET", None)}


async def test_a_real_searx_gives_pages_then_an_end_then_a_failure(connect):
    with real_searx(ROWS[:2], ROWS[2:3], [], Send("Gone", 404)) as url:
        client = connect("searxng", base_url=url, key=None)
        assert "JSON" in await client.check()
        first = await client.search("!!g tide", language="en", country="GB", source_type="web")
        second = await client.search(cursor=first.more)
        third = await client.search(cursor=second.more)
        with pytest.raises(errors.BackendError, match="local"):
            await client.search(cursor="4")
    assert [(r.url, r.title, r.snippet, None) for r in [*first.results, *second.results]] == ROWS[:3]
    assert (list(third.results), third.more) == ([], None)


@pytest.mark.parametrize(("key", "more"), [(None, None), ("a-key", "25x20")])
async def test_stack_exchange_has_no_page_26_without_a_key(key, more, server, connect):
    server.on("*", {"items": [], "has_more": True})
    assert (await connect("stackexchange", key=key).search(cursor="24x20")).more == more
