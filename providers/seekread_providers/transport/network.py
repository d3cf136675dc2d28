"""Plumbing shared by API and page requests: proxies, certificates, connections and named failures.

Requests go straight to httpx's transport, below its client. So nothing here keeps a cookie, follows a
redirect or logs a URL. There is no deadline either, since httpx's timeouts apply to each read and a slow
drip escapes them: callers put one around the whole exchange.
"""

from __future__ import annotations

import asyncio
import logging
import os
import re
import socket
import ssl
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from seekread_providers import __version__
from seekread_providers.errors import NetworkError, SeekreadError
from seekread_providers.hosts import host_of, is_loopback
from seekread_providers.importing import deferred, hidden

if TYPE_CHECKING:
    import httpx

    from seekread_providers.transport.lines import Lines

USER_AGENT = f"seekread/{__version__}"

Trouble = Literal["unknown_name", "refused", "proxy", "handshake", "unreachable", "broken"]

_PROXY = r"(?i)(?:https?|socks5h?)://(?:[^/\s]*@)?(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?/?"
# As OpenSSL, rustls, Windows and macOS put it.
_NO_ISSUER = re.compile(r"local issuer|UnknownIssuer|chain could not be built|certificate is not trusted")
_preparing = threading.Lock()


def proxy_for(url: str) -> str | None:
    """The proxy that the environment or the system names for this URL. A malformed one is an error."""
    # On Linux only a variable can name one, and the import is a tenth of a search's start-up.
    if sys.platform == "linux" and not any(name.lower().endswith("_proxy") for name in os.environ):
        return None
    with deferred("hashlib", "shutil"):
        from urllib.request import getproxies, proxy_bypass

    target, proxies = urlsplit(url), getproxies()
    kind = target.scheme if target.scheme in proxies else "all"
    if kind not in proxies or proxy_bypass(target.netloc.rpartition("@")[2]):
        return None
    if ":" in (host := target.hostname or "") and proxy_bypass(host):  # NO_PROXY lists IPv6 unbracketed
        return None
    proxy = proxies[kind].strip()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        if re.fullmatch(_PROXY, proxy) and urlsplit(proxy).port != 0:
            # A proxy on another machine cannot reach this one's loopback, and would only see what is sent.
            return None if is_loopback(host_of(url)) and not is_loopback(host_of(proxy)) else proxy
    # The value is not quoted, since it may hold a password.
    raise NetworkError(
        f"{kind.upper()}_PROXY is not a proxy address that can be used, so nothing was sent.",
        "Write it as http://host:port or socks5://host:port, or unset it.",
    )


def trusted_certificates(*, http2: bool = True) -> ssl.SSLContext:
    """A context that trusts the system's certificates, and those in SSL_CERT_FILE and SSL_CERT_DIR."""
    return _context(os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None, http2)


@cache
def _context(file: str | None, folder: str | None, http2: bool) -> ssl.SSLContext:
    """httpcore writes the protocols that it offers into the context, so each choice has its own."""
    found = ssl.get_default_verify_paths()
    if sys.platform == "linux" and found.cafile:
        # truststore would use the same files, but parse them again, under a lock, for every connection.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        file, folder = found.cafile, found.capath
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if file or folder:
        try:
            context.load_verify_locations(file, folder)
        except OSError:
            raise NetworkError(
                f"SSL_CERT_FILE names {file}, which is not a readable file of certificates.",
                "Point it at a PEM file, or unset it.",
            ) from None
    return context


def warm_up() -> None:
    """Do ahead of time what makes a first request slow. It sends nothing; call it off the event loop."""
    with _preparing:
        _import_http_stack()
    _import_http2()
    with suppress(NetworkError):  # the first request will explain
        trusted_certificates()


@cache
def _import_http_stack() -> None:
    """Load what a first request would otherwise load on the event loop."""
    # httpx takes this as "my command line is not installed", and so skips rich, click and pygments.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    import anyio
    import httpx  # noqa: F401

    # httpcore looks for h2 at once, and again when a server offers HTTP/2. Only the second time is needed.
    with hidden("h2"), deferred("socksio"):
        import httpcore  # noqa: F401

    anyio.run(anyio.sleep, 0)
    for name in ("httpcore", "hpack"):  # their debug lines quote headers, and so keys
        logging.getLogger(name).setLevel(logging.INFO)


def _import_http2() -> None:
    import httpcore._async.http2  # noqa: F401


class Http2Failed(NetworkError):
    """The server offered HTTP/2 and then broke off in it. HTTP/1.1 may still work."""


class Connections:
    """Sends requests by whichever way out applies, in HTTP/2 where the server offers it."""

    def __init__(self) -> None:
        self._lines: Lines | None = None

    async def send(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        extensions: dict[str, Any] | None = None,
        http2: bool = True,
    ) -> httpx.Response:
        """Send one request and return as its headers arrive. Read it with `bodies`, or close it."""
        lines, proxy, connect = await asyncio.to_thread(self._prepare, url, http2)
        if urlsplit(url).scheme == "https" and "h2" not in sys.modules:  # while the connection is being made
            asyncio.get_running_loop().run_in_executor(None, _import_http2)
        import httpx

        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **(headers or {})}
        try:
            request = httpx.Request(method, url, headers=headers, content=content, extensions=extensions)
        except (httpx.InvalidURL, UnicodeError):
            raise NetworkError("That address cannot be requested.", "Check how it is written.") from None
        try:
            response = await lines.send(request, (urlsplit(url)[:2], proxy, http2), connect)
        except SeekreadError:  # from the caller's own trace extension
            raise
        except Exception as error:  # httpx lets those of ssl, socksio and idna through unwrapped
            raise _explain(error, request.headers["Host"], proxied=proxy is not None) from None
        response.request = request
        return response

    def _prepare(
        self, url: str, http2: bool
    ) -> tuple[Lines, str | None, Callable[[], httpx.AsyncHTTPTransport]]:
        """All that is slow the first time, and so is kept off the event loop."""
        with _preparing:
            _import_http_stack()
            import httpx

            from seekread_providers.transport.lines import Lines

            self._lines = self._lines or Lines()
            proxy = proxy_for(url)
            # Plain http never uses its context, so it gets an empty one, which costs nothing.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if urlsplit(url).scheme == "https":
                context = trusted_certificates(http2=http2)
            proxy_context = (
                trusted_certificates(http2=False) if urlsplit(proxy or "").scheme == "https" else None
            )
            way_out = proxy and httpx.Proxy(proxy, ssl_context=proxy_context)
            http2 = http2 and urlsplit(url).scheme == "https"
            return self._lines, proxy, partial(httpx.AsyncHTTPTransport, context, http2=http2, proxy=way_out)

    async def aclose(self) -> None:
        if self._lines:
            await self._lines.aclose()


def bad_certificate(host: str, reason: str) -> NetworkError:
    advice = "If it comes from an authority of your own, name that authority's file in SSL_CERT_FILE."
    if _NO_ISSUER.search(reason):
        advice = f"The site's chain may be incomplete, which a browser can make up for. {advice}"
    return NetworkError(f"The certificate of {host} is not trusted ({reason.rstrip('.')}).", advice)


def failure(trouble: Trouble, host: str, *, proxied: bool) -> NetworkError:
    """Say what went wrong in our own words: a library's may quote a key."""
    peer = f"the proxy for {host}" if proxied else host
    match trouble:
        case "unknown_name":
            return NetworkError(f"The name of {peer} could not be looked up.", "Check it, and the network.")
        case "refused":
            return NetworkError(f"The connection to {peer} was refused.", "Check its address and port.")
        case "proxy":
            return NetworkError(f"The proxy would not connect to {host}.", "Check the proxy and its login.")
        case "handshake":
            return NetworkError(f"No secure connection could be made to {host}.", "Check that it has https.")
        case "unreachable":
            return NetworkError(f"No connection could be made to {peer}.")
        case "broken":
            return NetworkError(f"The connection to {peer} ended without a proper reply.")


def _explain(error: Exception, host: str, *, proxied: bool) -> NetworkError:
    import httpx
    import socksio

    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return bad_certificate(host, getattr(cause, "verify_message", None) or "it failed the check")
    if any(type(each).__module__.startswith("h2.") for cause in causes for each in (cause, *cause.args)):
        return Http2Failed(failure("broken", host, proxied=False).message)
    signs: dict[Trouble, tuple[type[Exception], ...]] = {
        "unknown_name": (socket.gaierror, UnicodeError),
        "refused": (ConnectionRefusedError,),
        "proxy": (httpx.ProxyError, socksio.SOCKSError),
        "handshake": (ssl.SSLError,),
        "unreachable": (httpx.ConnectError, httpx.ConnectTimeout),
        "broken": (Exception,),
    }
    trouble = next(name for name, kinds in signs.items() if any(isinstance(c, kinds) for c in causes))
    return failure(trouble, host, proxied=proxied)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        if isinstance(error, BaseExceptionGroup):  # one for each address that was tried
            error = error.exceptions[0]
        else:
            error = error.__cause__ or error.__context__
