"""Where a page's links lead."""

import re
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from seekread_providers.text import clean

_WEB = ("http", "https")
_SITE = r"https?://[a-z0-9.-]+"
_ORIGIN = re.compile(rf"(?:{_SITE}|file://)(?=/)")
_PLAIN_ADDRESS = re.compile(rf"{_SITE}/[!-~]*")
_FRAGMENT = "#[!-~]+"
_PLAIN_PATH = re.compile(rf"(?:/[\w%-][\w%.-]*+)++/?(?:\?[\w%=&+.,/:-]+)?(?:{_FRAGMENT})?", re.ASCII)
_PLAIN_FRAGMENT = re.compile(_FRAGMENT)


class Links:
    """Resolves links against a page's address and its `<base>`."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._schemes = (*_WEB, "file") if url.lower().startswith("file:") else _WEB
        self._start_from(url)
        if tree.head and (base := tree.head.css_first("base[href]")):
            self._start_from(self.resolve(base.attributes["href"] or "") or url)

    def _start_from(self, base: str) -> None:
        self._base, self._origin = base, origin[0] if (origin := _ORIGIN.match(base)) else ""
        self._page = ""

    def resolve(self, href: str) -> str:
        """The absolute address, or nothing when it is not one that may be followed."""
        if _PLAIN_ADDRESS.fullmatch(href):  # Parsing one takes as long as setting a paragraph.
            return href
        if self._origin and _PLAIN_PATH.fullmatch(href):
            return self._origin + href
        if _PLAIN_FRAGMENT.fullmatch(href):
            self._page = self._page or self._joined(href).removesuffix(href)
            return self._page and self._page + href
        return self._joined(href)

    def _joined(self, href: str) -> str:
        href = clean(href).strip().replace("\n", "").replace("\t", "").replace(" ", "%20")
        try:
            address = href if href.startswith(("https://", "http://")) else urljoin(self._base, href)
            parts = urlsplit(address)
        except ValueError:
            return ""
        return address if parts.scheme in self._schemes and (parts.netloc or parts.scheme == "file") else ""
