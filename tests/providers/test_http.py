"""Keys, limits, pacing and streams, in the layer that every backend speaks through."""

import asyncio
import gzip
import json
import logging
import subprocess
import sys
import time
import tracemalloc
import zlib
from contextlib import aclosing
from email.utils import formatdate
from html import escape
from urllib.parse import quote, quote_plus

import pytest

from seekread_providers import errors
from seekread_providers.transport.bodies import MEGABYTE
from tests.support.server import Send
from tests.support.services import Row, serve

KEY = 'tvly-a/b+c="d&e 0123'
EVENTS = {"Content-Type": "text/event-stream"}
BOTH_CLIENTS = pytest.mark.parametrize("name", ["tavily", "duckduckgo"])


@pytest.fixture(scope="module")
def bomb():
    return gzip.compress(bytes(MEGABYTE)) * 1024


async def must_not_send():
    pytest.fail("the request was about to be sent")


def drip(server, chunk):
    while not server.closing.wait(0.01):
        yield chunk


@pytest.mark.parametrize(
    "echo",
    [
        KEY,
        json.dumps(KEY)[1:-1],
        json.dumps(json.dumps(KEY)[1:-1].replace("/", "\\/"))[1:-1],
        "".join(f"\\u{ord(character):04X}" for character in KEY),
        quote(KEY, safe="").lower(),
        quote_plus(KEY),
        quote(quote(KEY, safe="")),
        escape(KEY),
    ],
)
async def test_an_echoed_key_is_masked_however_it_is_escaped(echo, server, connect, caplog):
    caplog.set_level(logging.DEBUG)
    server.on("*", Send(f"<{echo}>", headers={"X-Echo": echo}))
    response = await connect("openalex", key=KEY).http.request("GET", "/")
    assert (response.text, response.headers["x-echo"]) == ("<[key]>", "[key]")
    assert "0123" not in caplog.text


async def test_a_short_password_is_masked_in_errors_but_spoils_no_result(server, connect):
    serve(server, "searxng", [Row("https://example.org/crab", "crab")])
    client = connect("searxng", key="me:crab")
    assert (await client.search()).results[0].title == "crab"
    server.on("/search", Send({"error": "crab is wrong"}, 401))
    with pytest.raises(errors.KeyRefused, match=r"\[key\] is wrong"):
        await client.search()


async def test_a_key_in_a_malformed_reply_is_in_no_exception_chain(server, connect):
    server.on("*", Send(b"", headers={f"{KEY} \x01": ""}))
    with pytest.raises(errors.NetworkError, match="without a proper reply") as caught:
        await connect("tavily", key=KEY).search()
    assert (caught.value.__cause__, caught.value.__context__) == (None, None)
    assert "0123" not in repr(caught.value)


@pytest.mark.parametrize(
    ("settings", "kind", "words"),
    [
        ({"base_url": "http://api.example.org"}, errors.UsageError, "unencrypted"),
        ({"base_url": ""}, errors.UsageError, "tavily.base_url"),
        ({"base_url": "ftp://127.0.0.1"}, errors.UsageError, "tavily.base_url"),
        ({"base_url": "http://127.0.0.1:port"}, errors.UsageError, "tavily.base_url"),
        ({"key": "tvly-0123\n"}, errors.KeyRefused, "not sent"),
        ({"key": "“tvly-0123”"}, errors.KeyRefused, "not sent"),
    ],
)
async def test_a_request_that_is_unsafe_is_neither_counted_nor_sent(settings, kind, words, server, connect):
    with pytest.raises(kind, match=words):
        await connect("tavily", before_request=must_not_send, **settings).search()
    assert server.requests == []


async def test_a_key_for_a_private_host_is_not_shown_to_a_proxy_outside(connect, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.setenv("HTTP_PROXY", "http://proxy.example.org:3128")
    with pytest.raises(errors.UsageError, match="NO_PROXY"):
        await connect("tavily", before_request=must_not_send, base_url="http://search.internal").search()


async def test_the_caller_can_stop_a_request_before_it_is_sent(server, connect):
    async def refuse():
        raise errors.SeekreadError("Over the cap.")

    with pytest.raises(errors.SeekreadError, match="Over the cap"):
        await connect("treg", before_request=refuse).search()
    assert server.requests == []


@BOTH_CLIENTS
async def test_no_cookie_is_kept(name, server, connect):
    server.on("*", Send("", headers={"Set-Cookie": "id=1"}))
    for _ in range(2):
        await connect(name).http.request("GET", "/")
    assert server.requests[1].headers["Cookie"] is None


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(b"ab" * MEGABYTE) + b"\r\n\0"),
        ("GZIP", gzip.compress(b"ab") + gzip.compress(b"ab" * (MEGABYTE - 1))),
        ("deflate", zlib.compress(b"ab" * MEGABYTE)),
    ],
    ids=["padded", "two members", "deflate"],
)
async def test_a_compressed_reply_is_read_whole(encoding, body, server, connect):
    server.on("*", Send(body, headers={"Content-Encoding": encoding}))
    assert (await connect("wikipedia").http.request("GET", "/")).body == b"ab" * MEGABYTE


@pytest.mark.parametrize(
    ("encoding", "body", "words"),
    [
        ("gzip", gzip.compress(b"text")[:-5], "cut short"),
        ("gzip", b"not gzip", "damaged"),
        ("br", b"x", "not asked for"),
        ("gzip, gzip", gzip.compress(gzip.compress(b"text")), "not asked for"),
    ],
    ids=["cut", "damaged", "brotli", "stacked"],
)
async def test_bad_compression_is_named(encoding, body, words, server, connect):
    server.on("*", Send(body, headers={"Content-Encoding": encoding}))
    with pytest.raises(errors.NetworkError, match=words):
        await connect("tavily").search()


async def test_a_gigabyte_bomb_costs_little_more_than_the_limit(bomb, server, connect):
    server.on("*", Send(bomb, headers={"Content-Encoding": "gzip"}))
    tracemalloc.start()
    try:
        with pytest.raises(errors.TooLarge, match="32 MB"):
            await connect("tavily").search()
        assert tracemalloc.get_traced_memory()[1] < 50 * MEGABYTE
    finally:
        tracemalloc.stop()


async def test_the_browser_stops_at_the_limit_too(server, connect):
    server.on("*", Send(gzip.compress(bytes(33 * MEGABYTE), 1), headers={"Content-Encoding": "gzip"}))
    with pytest.raises(errors.TooLarge, match="32 MB"):
        await connect("duckduckgo").search()


@pytest.mark.parametrize(
    ("status", "headers", "kind"),
    [(200, {"Content-Length": 33 * MEGABYTE}, errors.TooLarge), (302, {"Location": "/"}, errors.BadReply)],
)
async def test_a_body_that_cannot_be_used_is_left_unread(status, headers, kind, server, connect):
    server.on("*", Send(drip(server, b" "), status, headers))
    with pytest.raises(kind):
        await connect("tavily", declared={"timeout": 10}).search()


@BOTH_CLIENTS
async def test_a_slow_drip_meets_the_deadline(name, server, connect):
    server.on("*", Send(drip(server, b" ")))
    with pytest.raises(errors.TimedOut, match=r"within 0\.2 s"):
        await connect(name, declared={"timeout": 0.2}).search()


@pytest.mark.parametrize(("header", "seconds"), [("120", 120), ("date", 600), ("soon", None), ("-1", None)])
async def test_retry_after_is_seconds_or_a_date(header, seconds, server, connect):
    header = formatdate(time.time() + 600, usegmt=True) if header == "date" else header
    server.on("*", Send({}, 429, {"Retry-After": header}))
    with pytest.raises(errors.RateLimited) as caught:
        await connect("tavily").search()
    assert caught.value.retry_after == (seconds and pytest.approx(seconds, abs=30))


async def test_requests_to_a_paced_service_go_one_at_a_time_and_wait(server, connect, monkeypatch):
    waits, sleep = [], asyncio.sleep

    async def note_wait(seconds):
        waits.extend([len(server.requests)] if seconds > 1 else [])
        await sleep(0)

    serve(server, "arxiv", [])
    monkeypatch.setattr(asyncio, "sleep", note_wait)
    await asyncio.gather(*(connect("arxiv", declared={}).search() for _ in range(3)))
    assert (waits, len(server.requests)) == ([1, 2], 3)


async def test_wikipedia_gets_ten_requests_a_minute_unless_told_a_contact(server, connect):
    serve(server, "wikipedia", [])
    for _ in range(10):
        await connect("wikipedia", declared={}).search()
    with pytest.raises(errors.RateLimited) as caught:
        await connect("wikipedia", declared={}).search()
    assert caught.value.retry_after <= 60
    await connect("wikipedia", declared={}, contact="me@example.org").search()
    assert len(server.requests) == 11


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("stackexchange", {"items": [], "backoff": 100}),
        (
            "brave",
            Send({"type": "search"}, 200, {"X-RateLimit-Remaining": "0, 9", "X-RateLimit-Reset": "100, 9"}),
        ),
    ],
)
async def test_a_wait_that_the_service_names_holds_the_next_request(name, reply, server, connect):
    server.on("*", reply)
    await connect(name).search()
    with pytest.raises(errors.RateLimited):
        await connect(name).search()
    assert len(server.requests) == 1


async def test_events_are_whole_and_scrubbed_however_the_bytes_fall(server, connect):
    stream = f": ping\r\n\r\nevent: delta\r\ndata: é\u2028{KEY}\r\n\r\ndata: [1,\ndata: 2]\n\n".encode()
    server.on("*", Send((bytes([byte]) for byte in stream), headers=EVENTS))
    first, second = [event async for event in connect("tavily", key=KEY).http.events("POST", "/", json={})]
    assert (first.name, first.data) == ("delta", "é\u2028[key]")
    assert (second.name, second.decode(list[int])) == ("message", [1, 2])


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Send({"error": "No"}, 401), errors.KeyRefused),
        (Send({"choices": []}), errors.BadReply),
        (Send(b"data: 1\n\n", headers=EVENTS | {"Content-Length": 99}), errors.NetworkError),
    ],
)
async def test_a_stream_that_fails_is_named(reply, kind, server, connect):
    server.on("*", reply)
    with pytest.raises(kind):
        [event async for event in connect("tavily").http.events("POST", "/")]


async def test_an_endless_stream_meets_the_deadline_or_can_be_left(server, connect):
    server.on("*", lambda request: Send(drip(server, b"data: 1\n\n"), headers=EVENTS))
    http = connect("tavily").http
    async with aclosing(http.events("POST", "/")) as events:
        assert (await anext(events)).data == "1"
    with pytest.raises(errors.TimedOut):
        [event async for event in http.events("POST", "/", seconds=0.2)]


def test_a_plain_request_loads_neither_httpxs_command_line_nor_certificates(server):
    code = """import asyncio, sys
from seekread_providers.transport import bodies, network
async def main():
    await bodies.read_body(await network.Connections().send("GET", sys.argv[1]), 99)
asyncio.run(main())
print(*{"httpx", "rich", "click", "pygments", "truststore", "primp"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code, server.url], text=True).split() == ["httpx"]
