"""A token or signature in an address opens its page, and is then neither kept nor cited."""

import json

import pytest
from msgspec.structs import replace

from seekread import addresses
from seekread.core import Core
from seekread.library import excerpts, quotes, visits
from tests.support.driving import running
from tests.support.machine import run_seekread
from tests.support.samples import save
from tests.support.server import Send
from tests.support.settings import LOOPBACK, configure

SECRET = "s3cr3tvalue99"


@pytest.mark.parametrize(
    ("signed", "lasting"),
    [
        (f"?X-Amz-Date=1&X-Amz-Expires=9&X-Amz-Signature={SECRET}&v=2", "?v=2"),
        (f"?Expires=1&Signature={SECRET}&Key-Pair-Id=K#top", "#top"),
        (f"?sv=2024&se=2025&sp=r&sig={SECRET}", ""),
        (f"?id=4&access_token={SECRET}&page=2", "?id=4&page=2"),
        (f"?id=4&csrfToken={SECRET}&app_secret={SECRET}", "?id=4"),
        ("?key=9f86d081884c7d659a2feaa0c55a&dl=1", "?dl=1"),
        ("?code=4%2F0AX4XfWh7kq2Lm9zT3pQ", ""),
        (f"?next=https%3A%2F%2Fexample.net%2F%3Ftoken%3D{SECRET}", ""),
        ("?id=9f86d081884c7d659a2feaa0c55a&pageToken=CAoQAA&code=ERR_HTTP2_PROTOCOL_ERROR",) * 2,
        (f";jsessionid={SECRET}?id=4", "?id=4"),
        ("?token=ETH&key=title&expires=2030&sp=1", "?token=ETH&key=title&expires=2030&sp=1"),
    ],
)
def test_only_what_lets_somebody_in_is_taken_out(signed, lasting):
    assert (
        addresses.without_credentials(f"https://example.org/a{signed}") == f"https://example.org/a{lasting}"
    )


@pytest.mark.parametrize("name", ["token", "key"])
def test_pages_that_only_their_tokens_tell_apart_have_names_of_their_own(name):
    names = [addresses.name_of(f"https://example.org/share?{name}={SECRET * 2}{end}") for end in "ab"]
    assert names[0] != names[1]
    assert addresses.name_of(names[0]) == names[0]


@pytest.mark.parametrize("asker", ["user", "agent"])
async def test_a_redirect_to_a_signed_address_is_cited_at_the_one_that_was_asked_for(server, asker):
    configure(LOOPBACK)
    signed = server.on("/cdn/a", "<p>Kettles are copper.</p>") + f"?Expires=9&Signature={SECRET}"
    url = server.on("/paper", Send(status=302, headers={"Location": signed}))
    async with Core() as core:
        page = await core.pages.read(url, asker=asker)
    assert page.document.url == excerpts.make(page, 0, 0).url == url


def test_a_typed_token_reaches_its_site_and_nothing_else(server, home):
    url = server.on("/share", "<p>Kettles are copper.</p>")
    typed = f"{url}?id=4&token={SECRET}"
    read = run_seekread("read", "--format=json", typed)
    assert server.requests[0].params["token"] == SECRET
    assert json.loads(read.stdout)["url"] == f"{url}?id=4"
    offline = run_seekread("--offline", "read", typed)
    assert "Kettles are copper." in offline.stdout
    assert SECRET not in read.stdout + offline.stdout + run_seekread("history", "--json").stdout
    assert not any(SECRET.encode() in file.read_bytes() for file in home.iterdir() if file.is_file())
    assert run_seekread("forget", "--yes", typed).returncode == 0
    assert run_seekread("--offline", "read", typed).returncode == 1


async def test_a_page_that_the_first_release_saved_under_its_token_is_not_public():
    urls = ["https://example.org/a", f"https://example.org/b?token={SECRET}"]
    async with Core() as core:
        for address in urls:
            await core.library.run(save, address, "Kettles are copper.")
        assert [await core.pages.is_public_copy(address) for address in urls] == [True, False]


async def test_a_token_that_the_first_release_saved_is_not_printed():
    address = f"https://example.org/b?id=4&token={SECRET}"
    async with Core() as core:
        await core.library.run(save, address, "Kettles are copper.")
        await core.library.run(visits.record, None, address)
        page = await core.pages.version(address, None)
        await core.library.run(quotes.add, replace(excerpts.make(page, 0, 0), link=address))
    for command in ("history", "quotes", "updates"):
        printed = run_seekread("--offline", command, "--json").stdout
        assert "https://example.org/b?id=4" in printed
        assert SECRET not in printed


async def test_such_a_page_is_found_and_read_without_its_token_being_shown():
    async with Core() as core:
        await core.library.run(save, f"https://example.org/b?id=4&token={SECRET}", "Kettles are copper.")
    for options in ((), ("--json",), ("--passages",), ("--passages", "--json")):
        printed = run_seekread("--offline", "search", "kettles !lib", *options).stdout
        assert "https://example.org/b?id=4" in printed
        assert "Kettles are copper." in printed
        assert SECRET not in printed
    async with running("kettles !lib", offline=True) as user:
        await user.sees("Results 1 of 1")
        await user.press("y")
        assert user.app.clipboard.startswith("https://example.org/b?id=4&token=hidden-")
        await user.press("enter")
        await user.sees("%", "Kettles are copper.")
        assert SECRET not in user.screen


@pytest.mark.parametrize(
    ("fields", "other"),
    [
        (f"?id=4&token={SECRET}", f"?id=4&token={SECRET}2"),
        (f"?token={SECRET}", f"?token={SECRET}2"),
        (f"?Expires=1700000000&Signature={SECRET}", f"?id=5&Expires=1700000000&Signature={SECRET}"),
        (f"?access_token={SECRET}&id=4", f"?access_token={SECRET}&id=45"),
        (f"/?sig={SECRET}", f"/c?sig={SECRET}"),
        (f";jsessionid={SECRET}?id=4", f"b;jsessionid={SECRET}?id=4"),
    ],
)
async def test_such_a_page_is_read_and_forgotten_by_the_address_that_is_printed(fields, other):
    async with Core() as core:
        await core.library.run(save, f"https://example.org/b{fields}", "Kettles are copper.")
        await core.library.run(save, f"https://example.org/b{other}", "Pans are iron.")
    [result] = json.loads(run_seekread("search", "kettles !lib", "--json").stdout)["results"]

    for format in ("markdown", "json"):
        printed = run_seekread("--offline", "read", result["url"], "--format", format).stdout
        assert ("Kettles are copper." in printed, SECRET in printed) == (True, False)
    forgotten = run_seekread("forget", result["url"], "--yes")
    assert (forgotten.returncode, SECRET in forgotten.stdout + forgotten.stderr) == (0, False)
    assert run_seekread("--offline", "read", result["url"]).returncode == 1
    assert "Pans are iron." in run_seekread("search", "pans !lib").stdout


async def test_forgetting_such_a_page_by_its_own_token_leaves_those_with_others():
    first, second = (f"https://example.org/b?auth={SECRET}{end}" for end in "12")
    async with Core() as core:
        await core.library.run(save, first, "Kettles are copper.")
        await core.library.run(save, second, "Pans are iron.")
    assert run_seekread("forget", first, "--yes").returncode == 0
    found = [
        json.loads(run_seekread("search", f"{word} !lib", "--json").stdout) for word in ("kettles", "pans")
    ]
    assert [len(each["results"]) for each in found] == [0, 1]


async def test_a_teaser_without_the_token_does_not_hide_such_a_page(server):
    opening = "Kettles are made of copper, which carries heat well and is easily beaten into shape."
    url = server.on("/b", f"<p>{opening}</p>")
    async with Core() as core:
        await core.library.run(save, f"{url}?sig={SECRET}", f"{opening} They are tinned.")
    online = run_seekread("read", url)
    assert ("stays the saved page" in online.stderr, SECRET in online.stdout + online.stderr) == (True, False)
    assert "They are tinned." in run_seekread("--offline", "read", url).stdout
