"""Requests with a browser's TLS handshake and headers, for a service that refuses other clients."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from seekread_providers.errors import NetworkError
from seekread_providers.transport import bodies, network

if TYPE_CHECKING:
    import primp

_ONLY_WHEN_NAVIGATING = {"sec-fetch-user": "?1", "upgrade-insecure-requests": "1"}


class Browser:
    """One identity for the whole run: DuckDuckGo binds its paging token to the User-Agent.

    primp finds the system's certificates by itself.
    """

    def __init__(self) -> None:
        self._clients: dict[str | None, primp.AsyncClient] = {}
        self._lock = threading.Lock()

    async def fetch(
        self, method: str, url: str, headers: Mapping[str, str], content: bytes | None, limit: int
    ) -> tuple[int, dict[str, str], bytes]:
        """The status, headers and body of the reply. No redirect is followed and no cookie kept."""
        client, proxied = await asyncio.to_thread(self._client_for, url)
        # Who wants a browser answers in HTML, and its parser can load while the request is on its way.
        asyncio.get_running_loop().run_in_executor(None, import_module, "selectolax.lexbor")
        import primp

        host = urlsplit(url).netloc.rpartition("@")[2]
        if headers.get("Sec-Fetch-Mode", "navigate") == "navigate":
            headers = _ONLY_WHEN_NAVIGATING | dict(headers)
        try:
            response = await client.request(method, url, headers=headers, content=content, stream=True)
        except primp.PrimpError as error:
            raise _failure(error, host, proxied=proxied) from None
        body = bytearray()
        try:
            async with response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > limit:
                        raise bodies.too_large(host, limit)
        except primp.PrimpError:
            raise bodies.cut_short(host) from None
        return response.status_code, response.headers, bytes(body)

    def _client_for(self, url: str) -> tuple[primp.AsyncClient, bool]:
        with self._lock:
            proxy = network.proxy_for(url)
            if proxy not in self._clients:
                self._clients[proxy] = _client(proxy)
            return self._clients[proxy], proxy is not None


def _client(proxy: str | None) -> primp.AsyncClient:
    import primp

    try:
        client = primp.AsyncClient(
            impersonate="chrome",
            impersonate_os="windows",  # left to chance it may be a phone, which gets other pages
            # As with httpx, the proxy looks the name up, so no DNS query gives it away.
            proxy=proxy and proxy.replace("socks5://", "socks5h://", 1),
            ca_cert_file=os.environ.get("SSL_CERT_FILE") or None,
            follow_redirects=False,
            cookie_store=False,
            referer=False,
        )
    except primp.BuilderError:
        network.trusted_certificates()  # explains a bad file
        raise NetworkError(
            "No connection could be set up, so nothing was sent.",
            "Check SSL_CERT_FILE and the proxy variables.",
        ) from None
    client.headers = {
        name: value for name, value in client.headers.items() if name not in _ONLY_WHEN_NAVIGATING
    }
    return client


def _failure(error: Exception, host: str, *, proxied: bool) -> NetworkError:
    """primp tells most failures apart only by its words."""
    import primp

    words = str(error).partition(" > ")[2].lower()  # what comes before quotes the query
    if "certificate" in words:
        reason = str(error).rpartition("certificate: ")[2]
        # A mismatch goes on to list every name that the certificate has.
        return network.bad_certificate(host, reason.partition(";")[0])
    trouble: network.Trouble = "broken"
    if isinstance(error, primp.DNSError) or "dns error" in words:
        trouble = "unknown_name"
    elif "connection refused" in words or "actively refused" in words:
        trouble = "refused"
    elif "proxy" in words or "tunnel" in words:
        trouble = "proxy"
    elif isinstance(error, primp.ConnectError):
        trouble = "unreachable"
    return network.failure(trouble, host, proxied=proxied)
