"""Reading from servers that behave as well-known sites and networks do."""

import gzip
import ipaddress
import ssl

import pytest
import trustme

from seekread.errors import FakeAddress, PageError, PrivateAddress
from seekread.pages import fetch, guard
from seekread_providers.errors import NetworkError
from tests.pages.sample import article, redirect, text_of
from tests.support.http2 import Http2Server
from tests.support.machine import run_seekread
from tests.support.proxies import Proxy
from tests.support.server import Send, Server
from tests.support.settings import configure

ROBOT_POLICY = Send(b"Please set a user-agent and respect our robot policy.", 403)


@pytest.fixture
def authority(tmp_path, monkeypatch):
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return trusted


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "example.org", "wiki.example.org").configure_cert(context)
    return context


@pytest.fixture
def modern(tls):
    with Http2Server(tls) as running:
        running.on("*", article())
        yield running


async def test_http2_is_spoken_and_its_connection_used_again(pages, modern):
    for path in ("/a", "/b"):
        assert "High water" in text_of(await pages.read(modern.url + path, asker="user"))
    assert modern.protocols == ["h2"]


def test_http2_and_socks_are_spoken_by_a_process_that_has_yet_to_load_them(modern, monkeypatch):
    with Proxy("socks5", modern) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert "High water" in run_seekread("read", "https://example.org/a").stdout
    assert modern.protocols == ["h2"]


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_http2_goes_through_a_proxy(pages, modern, monkeypatch, scheme):
    with Proxy(scheme, modern) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert "High water" in text_of(await pages.read("https://example.org/", asker="link"))
    assert modern.protocols == ["h2"]


async def test_over_http2_a_name_is_still_judged_by_its_address(pages, modern, intranet):
    url = f"https://wiki.example.org:{modern.server_port}"
    with pytest.raises(PrivateAddress):
        await pages.read(f"{url}/first", asker="link")
    await pages.read(f"{url}/typed", asker="user")
    with pytest.raises(PrivateAddress):
        await pages.read(f"{url}/admin", asker="link")
    assert [request.path for request in modern.requests] == ["/typed"]


async def test_a_long_reply_that_was_left_unread_holds_up_no_later_one(pages, modern, monkeypatch):
    monkeypatch.setattr(fetch, "SECONDS", 10)
    start = modern.on("/", Send(bytes(17 * 2**20), 302, {"location": "/end"}))
    modern.on("/end", article() + " " * 2**18)
    assert "High water" in text_of(await pages.read(start, asker="user"))


async def test_a_site_whose_http2_fails_is_read_over_http1(pages, tls):
    with Http2Server(tls, http1_only=True) as site:
        assert "High water" in text_of(await pages.read(site.on("/", article()), asker="user"))
    assert site.protocols == ["h2", "http/1.1"]


async def test_the_contact_goes_to_wikimedia_and_no_other_site(pages, web, core):
    web.on("*", lambda sent: article() if "@" in sent.headers["User-Agent"] else ROBOT_POLICY)
    with pytest.raises(PageError, match=r"config set wikipedia\.contact") as refusal:
        await pages.read("http://de.wikipedia.org/wiki/Tide", asker="link")
    assert refusal.value.setting == "wikipedia.contact"

    configure({"wikipedia.contact": "me@example.org"}, core)
    for host in ("de.wikipedia.org", "upload.wikimedia.org", "en.wiktionary.org"):
        assert "High water" in text_of(await pages.read(f"http://{host}/wiki/Tide", asker="link"))
    with pytest.raises(PageError) as refusal:
        await pages.read("http://wikipedia.org.example.org/", asker="link")
    assert not refusal.value.setting
    with pytest.raises(PageError):
        await pages.read(
            web.on("/out", redirect("http://example.org/")).replace(web.url, "http://wikipedia.org"),
            asker="link",
        )
    assert ["@" in sent.headers["User-Agent"] for sent in web.requests[-3:]] == [False, True, False]


async def test_a_doi_leads_to_the_paper_and_not_to_its_metadata(pages, web):
    def resolve(request):
        prefers_html = (
            request.headers["Accept"].startswith("text/html") and "markdown" not in request.headers["Accept"]
        )
        return redirect("http://journal.example.org/paper" if prefers_html else "/transform")

    web.on("/10.1000/x", resolve)
    web.on("/transform", Send(b"No acceptable resource available.", 406))
    web.on("/paper", article())
    page = await pages.read("http://resolver.example.org/10.1000/x", asker="link")
    assert page.document.url == "http://journal.example.org/paper"


async def test_a_cookie_lasts_for_one_chain_of_redirects_and_stays_with_its_site(pages, web):
    def paper(request):
        if request.headers["Cookie"] == "seen=1":
            return article()
        return Send(b"", 303, {"Location": "http://idp.example.net/", "Set-Cookie": "seen=1; Path=/"})

    web.on("/paper", paper)
    web.on("/", redirect("http://example.org/paper"))
    for _ in range(2):
        assert "High water" in text_of(await pages.read("http://example.org/paper", asker="link"))
    assert [sent.headers["Cookie"] for sent in web.requests] == [None, None, "seen=1"] * 2


@pytest.mark.parametrize("coding", ["UTF-8", "none", "aws-chunked", "gzip, aws-chunked"])
async def test_an_unknown_coding_is_none(pages, server, coding):
    body = gzip.compress(article().encode()) if "gzip" in coding else article()
    url = server.on("/", Send(body, headers={"Content-Encoding": coding}))
    assert "High water" in text_of(await pages.read(url, asker="user"))


async def test_a_missing_intermediate_certificate_is_named(pages, authority, tmp_path):
    leaf, context = (
        authority.create_child_ca().issue_cert("127.0.0.1"),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    (tmp_path / "leaf.pem").write_bytes(leaf.private_key_pem.bytes() + leaf.cert_chain_pems[0].bytes())
    context.load_cert_chain(tmp_path / "leaf.pem")
    with Server(tls=context) as site, pytest.raises(NetworkError, match=r"chain may be incomplete.*browser"):
        await pages.read(site.url, asker="user")


def test_the_fake_range_is_the_one_that_proxies_use():
    addresses = ("198.17.255.255", "198.18.0.7", "198.19.255.255", "198.20.0.0", "::1")
    assert [guard.is_fake(each) for each in addresses] == [False, True, True, False, False]


async def test_fake_addresses_are_named_and_can_be_allowed_for_names_only(
    pages, server, intranet, core, monkeypatch
):
    monkeypatch.setattr(guard, "FAKE_RANGE", ipaddress.ip_network("127.0.0.1/32"))
    server.on("*", article())
    with pytest.raises(FakeAddress, match=r"Clash.*reader\.fake_ip"):
        await pages.read(intranet, asker="link")
    assert server.requests == []

    configure({"reader.fake_ip": True}, core)
    assert "High water" in text_of(await pages.read(intranet, asker="agent"))
    with pytest.raises(PrivateAddress):
        await pages.read(server.url, asker="link")


async def test_allowing_fake_addresses_allows_no_other_private_one(pages, server, intranet, core):
    configure({"reader.fake_ip": True}, core)
    with pytest.raises(PrivateAddress, match="is a private address"):
        await pages.read(intranet, asker="link")
