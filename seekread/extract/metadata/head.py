"""What a page declares about itself, gathered once: meta tags and JSON-LD."""

from collections.abc import Iterator
from html import unescape
from typing import Any

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.metadata.nearby import RESPONSES, ancestors
from seekread_providers.text import one_line

# Things that a page mentions, whose names and dates are not the page's own.
_MENTIONED = (
    "Organization",
    "Person",
    "WebSite",
    "ImageObject",
    "BreadcrumbList",
    "Comment",
    "Event",
    "Book",
)


class Head:
    def __init__(self, tree: LexborHTMLParser, data: list[LexborNode]) -> None:
        """`data` is the page's meta tags and scripts."""
        self.refresh = ""
        self.title = ""
        self.things: list[dict[str, Any]] = []
        """The JSON-LD objects that may be the page itself, articles first."""
        self._meta: dict[str, str] = {}
        self._by_id: dict[str, dict[str, Any]] = {}
        for node in data:
            if node.tag == "meta":
                self._add_meta(node)
            elif node.attrs.get("type") == "application/ld+json":
                self._add_things(node.text())
        self.things.sort(key=lambda thing: "Page" in str(thing.get("@type")))
        if title := tree.css_first("title:not(svg > title)"):
            self.title = one_line(title.text())
        link = tree.head and tree.head.css_first("link[rel=canonical]")
        self.canonical = one_line((link and link.attrs.get("href")) or self._meta.get("og:url", ""))
        """The address that the page gives as its own."""

    def meta(self, *names: str) -> Iterator[str]:
        """The content of each of these meta tags that the page has. Names are in lower case."""
        return (one_line(self._meta[name]) for name in names if name in self._meta)

    def linked(self, key: str) -> Iterator[str]:
        """Each JSON-LD value of the key as text: people and organisations by name, with commas between."""
        return (", ".join(names) for names in self.linked_names(key))

    def linked_names(self, key: str) -> Iterator[list[str]]:
        """The same, with each value's names apart."""
        for thing in self.things:
            names = (one_line(unescape(self._name(value))) for value in _as_list(thing.get(key)))
            if distinct := list(dict.fromkeys(filter(None, names))):
                yield distinct

    def _name(self, value: object) -> str:
        if isinstance(value, dict):
            value = value.get("name") or self._by_id.get(str(value.get("@id")), {}).get("name")
        return str(value) if isinstance(value, str | bool) else ""

    def _add_meta(self, node: LexborNode) -> None:
        attributes = node.attributes
        if not (content := attributes.get("content")):
            return
        for attribute in ("property", "name", "itemprop"):
            if name := attributes.get(attribute):
                name = name.lower()
                if attribute == "itemprop" and name in ("author", "datepublished") and _in_response(node):
                    continue
                if name == "citation_author" and name in self._meta:
                    content = f"{self._meta[name][:400]}; {content}"
                    del self._meta[name]
                self._meta.setdefault(name, content)
        if (attributes.get("http-equiv") or "").lower() == "refresh" and not _in_noscript(node):
            self.refresh = self.refresh or content

    def _add_things(self, source: str) -> None:
        try:
            # Publishers leave raw line breaks in strings, which JSON forbids.
            found = _as_list(msgspec.json.decode(source.replace("\n", " ").replace("\t", " ")))
        except (ValueError, RecursionError):
            return
        for thing in found:
            if isinstance(thing, dict):
                found += _as_list(thing.get("@graph")) + _as_list(thing.get("mainEntity"))[:1]
                if "name" in thing and "@id" in thing:
                    self._by_id[str(thing["@id"])] = thing
                if not str(thing.get("@type")).endswith(_MENTIONED):
                    self.things.append(thing)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value is not None else []


def _in_response(node: LexborNode) -> bool:
    """Whether it describes a customer's review or a reader's comment."""
    return any(outer.attrs.get("itemprop") in RESPONSES for outer in ancestors(node))


def _in_noscript(node: LexborNode | None) -> bool:
    while node and node.tag != "noscript":
        node = node.parent
    return node is not None
