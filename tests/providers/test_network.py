"""Real TLS, real proxies and broken connections, through httpx (tavily) and primp (duckduckgo)."""

import socket
import ssl
import subprocess
import sys

import pytest
import trustme

from seekread_providers import registry
from seekread_providers.errors import NetworkError, SeekreadError
from seekread_providers.hosts import is_private
from seekread_providers.transport.network import proxy_for
from tests.support.machine import require
from tests.support.proxies import Proxy
from tests.support.server import Send, Server
from tests.support.services import Row, serve

ROWS = [Row("https://example.org/", "Title")]
VENDOR_HOSTS = ("api.example.org", "*.wikipedia.org", "duckduckgo.com", "html.duckduckgo.com")


@pytest.fixture(params=["tavily", "duckduckgo"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def secure(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", *VENDOR_HOSTS).configure_cert(context)
    with Server(tls=context) as server:
        yield server


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


async def test_a_refused_connection(name, closed_port, connect):
    with pytest.raises(NetworkError, match=f"connection to {closed_port} was refused"):
        await connect(name, base_url=f"http://{closed_port}").search()


async def test_a_name_that_cannot_be_looked_up(connect, monkeypatch):
    def fail(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    with pytest.raises(NetworkError, match="localhost could not be looked up"):
        await connect("tavily", base_url="https://localhost").search()


async def test_a_cut_body(name, server, connect):
    server.on("*", Send(b"{", headers={"Content-Length": 99}))
    with pytest.raises(NetworkError, match="cut short"):
        await connect(name).search()


async def test_an_unknown_authority_is_refused(name, secure, connect):
    with pytest.raises(NetworkError, match=r"certificate .* not trusted.*SSL_CERT_FILE"):
        await connect(name, base_url=secure.url).search()
    assert secure.requests == []


async def test_the_users_own_authority_is_trusted(name, secure, trusted, connect):
    assert (await connect(name, base_url=serve(secure, name, ROWS)).search()).results


def test_a_folder_of_authorities_is_trusted(name, secure, authority, tmp_path, monkeypatch):
    """In a process of its own, since primp reads the system's certificates only once."""
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    subprocess.run([require("openssl"), "rehash", tmp_path], check=True)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    code = """import asyncio, sys
from seekread_providers import http, registry
asyncio.run(http.Http(http.Transport(), registry.load(sys.argv[1]), sys.argv[2]).request("GET", "/"))"""
    secure.on("/", "Hello")
    subprocess.run([sys.executable, "-c", code, name, secure.url], check=True)
    assert len(secure.requests) == 1


async def test_a_certificate_for_another_host_is_refused(name, secure, trusted, connect, monkeypatch):
    with Proxy("http", secure) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        with pytest.raises(NetworkError, match=r"not trusted \([^()]*other\.example\.org.\)\."):
            await connect(name, base_url="https://other.example.org").search()
    assert secure.requests == []


async def test_a_missing_file_of_certificates_is_explained(name, secure, connect, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(NetworkError, match=r"SSL_CERT_FILE names .*missing\.pem"):
        await connect(name, base_url=secure.url).search()


@pytest.mark.parametrize(("scheme", "variable"), [("http", "https_proxy"), ("socks5", "ALL_PROXY")])
async def test_https_goes_through_the_proxy_by_name(
    name, scheme, variable, secure, trusted, connect, monkeypatch
):
    serve(secure, name, ROWS)
    with Proxy(scheme, secure) as proxy:
        monkeypatch.delenv("HTTPS_PROXY")
        monkeypatch.setenv(variable, proxy.url)
        assert (await connect(name, base_url="https://api.example.org").search()).results
    assert proxy.asked == ["api.example.org:443"]


async def test_plain_http_goes_through_a_proxy_with_a_login(name, server, connect, monkeypatch):
    serve(server, name, ROWS)
    client = connect(name, base_url="http://api.example.org", key=None)
    with Proxy("http", server, login="me:p@ss") as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        with pytest.raises(SeekreadError, match="proxy asks for a password"):
            await client.search()
        monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("http://", "me:p%40ss@"))
        assert (await client.search()).results
    assert proxy.asked[0].startswith("http://api.example.org/")


async def test_a_proxy_that_fails_is_named_and_not_bypassed(name, secure, closed_port, connect, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    client = connect(name, base_url=secure.url)
    with Proxy("http", secure, login="me:pass") as proxy:
        for address, words in [(proxy.url, "proxy would not connect"), (closed_port, "proxy for .* refused")]:
            monkeypatch.setenv("HTTPS_PROXY", address)
            with pytest.raises(NetworkError, match=words):
                await client.search()
    assert secure.requests == []


async def test_a_malformed_proxy_is_explained_and_not_bypassed(name, server, connect, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    for value in ["ftp://me:hush@127.0.0.1", "http://", "127.0.0.1:hush", "http://[::1", "two words", "\t"]:
        monkeypatch.setenv("HTTP_PROXY", value)
        with pytest.raises(NetworkError, match="HTTP_PROXY is not a proxy address") as caught:
            await connect(name).search()
        assert "hush" not in str(caught.value)
    assert server.requests == []


@pytest.mark.parametrize(
    "value", ["htp:/nonsense:port", "http:/127.0.0.1:8080", "http//127.0.0.1", "/a/file"]
)
def test_a_mistyped_scheme_is_not_taken_for_a_host(value, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", value)
    with pytest.raises(NetworkError, match="HTTP_PROXY is not a proxy address"):
        proxy_for("http://example.org/")


@pytest.mark.parametrize(
    "value", ["http://proxy_1", "HTTP://me:p@ss@127.0.0.1:8080/", "socks5h://[::1]:1080"]
)
def test_a_proxy_as_people_write_it(value, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", value)
    assert proxy_for("http://example.org/") == value


async def test_a_vendors_other_hosts_are_used_under_the_default_base_url(
    secure, trusted, connect, monkeypatch
):
    def default(name):
        serve(secure, name, ROWS)
        return connect(name, base_url=registry.load(name).options().base_url)

    with Proxy("http", secure) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        reply = await default("wikipedia").search(language="de")
        await default("duckduckgo").search()
        await default("duckduckgo").search(source_type="news")
    assert (reply.sent, reply.results[0].url) == ({"language"}, "https://de.wikipedia.org/wiki/Title")
    hosts = [request.headers["Host"] for request in secure.requests]
    assert hosts == ["de.wikipedia.org", "html.duckduckgo.com", "duckduckgo.com", "duckduckgo.com"]


@pytest.mark.parametrize(
    ("url", "direct"),
    [("http://[::1]:81/", True), ("http://a.example.org:81/", True), ("http://notexample.org/", False)],
)
def test_no_proxy_covers_subdomains_ports_and_ipv6(url, direct, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "::1, example.org")
    assert (proxy_for(url) is None) is direct


@pytest.mark.parametrize("url", ["http://localhost:11434/v1", "http://127.0.0.1:8080", "http://[::1]:81/"])
def test_what_is_meant_for_this_machine_goes_to_no_proxy_on_another(url, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.setenv("HTTP_PROXY", elsewhere := "http://proxy.example.org:3128")
    assert (proxy_for(url), proxy_for("http://localhost.example.org/")) == (None, elsewhere)
    monkeypatch.setenv("HTTP_PROXY", here := "http://127.0.0.1:3128")
    assert proxy_for(url) == here


def test_private_hosts_are_known_in_any_spelling():
    private = """localhost LOCALHOST. a.localhost printer.local 127.0.0.1 127.1 0x7f000001 2130706433
        0.0.0.0 10.1.2.3 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1
        ::1 [::1] fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1"""
    public = [
        "example.org",
        "localhost.example.org",
        "127.0.0.1.example.org",
        "9.9.9.9",
        "::ffff:9.9.9.9",
        "",
    ]
    assert [host for host in private.split() if not is_private(host)] == []
    assert [host for host in public if is_private(host)] == []
