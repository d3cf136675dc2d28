"""Where a page's links lead."""

import re
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from seekread_providers.text import clean

_WEB = ("http", "https")
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9.-]+/[!-~]*")
_PLAIN_REST = re.compile(
    r"(/|(?:\.\./)*+)(?:[\w%-][\w%.()=,-]*+/?)++(?:\?[\w%=&+.,/:-]+)?(?:#[!-~]+)?|(#)[!-~]+", re.ASCII
)
"""A start that depends on the page's address, and then what joining would leave as it is."""


class Links:
    """Resolves links against a page's address and its `<base>`."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._schemes = (*_WEB, "file") if url.lower().startswith("file:") else _WEB
        self._start_from(url)
        if tree.head and (base := tree.head.css_first("base[href]")):
            self._start_from(self.resolve(base.attributes["href"] or "") or url)

    def _start_from(self, base: str) -> None:
        self._base = base
        self._starts: dict[str, str] = {}

    def resolve(self, href: str) -> str:
        """The absolute address, or nothing when it is not one that may be followed."""
        if _PLAIN_ADDRESS.fullmatch(href):  # Parsing one takes as long as setting a paragraph.
            return href
        if not (plain := _PLAIN_REST.fullmatch(href)):
            return self._joined(href)
        start = plain[2] or plain[1]
        if start not in self._starts:
            self._starts[start] = self._joined(f"{start}x")[:-1]
        return (joined := self._starts[start]) and joined + href[len(start) :]

    def _joined(self, href: str) -> str:
        href = clean(href).strip().replace("\n", "").replace("\t", "").replace(" ", "%20")
        try:
            address = href if href.startswith(("https://", "http://")) else urljoin(self._base, href)
            parts = urlsplit(address)
        except ValueError:
            return ""
        return address if parts.scheme in self._schemes and (parts.netloc or parts.scheme == "file") else ""
