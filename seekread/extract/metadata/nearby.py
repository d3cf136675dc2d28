"""The text on either side of an element, as a reader would meet it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.metadata.dates import Order, parse_date

RESPONSES = ("review", "comment")
"""What schema.org calls the parts of a page that its readers wrote."""

_UNSEEN = frozenset(("script", "style", "svg", "template", "select", "nav", "figcaption", "-comment"))
_LONGEST_LINE = 1000
_ABOVE, _BELOW = 80, 600
"""In characters."""
_FRONT_PAGE = re.compile(r"https?://[^/]+\.[a-z]+/?")
_SECTION_PAGE = re.compile(r"https?://[^/]+(?:/[a-z-]+){1,2}(?:/|\.html)?")
_SECTION_NAME = 3
"""In words."""
_FEWEST_TEASERS = 12


class Surroundings:
    """The title as it is shown, and the lines around it, which are read once for both author and date."""

    def __init__(self, heading: LexborNode | None) -> None:
        self.heading = heading

    @cached_property
    def below(self) -> list[str]:
        return list(lines_from(self.heading, _BELOW, forwards=True)) if self.heading else []

    @cached_property
    def above(self) -> list[str]:
        return list(lines_from(self.heading, _ABOVE, forwards=False))[::-1] if self.heading else []


def language_of(tree: LexborHTMLParser) -> str:
    """As the page declares it, in lower case."""
    return ((tree.root and tree.root.attrs.get("lang")) or "").lower()


def ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    """The node, and those around it within the page's body."""
    while node is not None and node.tag != "html":
        yield node
        node = node.parent


def main_part(tree: LexborHTMLParser, heading: LexborNode | None) -> LexborNode | LexborHTMLParser:
    """The `<main>` that holds the title, where there is one. What is outside it is about the site."""
    return main_around(heading) or tree.body or tree


def main_around(heading: LexborNode | None) -> LexborNode | None:
    return next((node for node in ancestors(heading) if node.tag == "main"), None)


def is_front_page(url: str, tree: LexborHTMLParser, heading: LexborNode | None) -> bool:
    """Of a site or a section. The names and dates that it shows are those of the pages that it leads to."""
    if _FRONT_PAGE.fullmatch(url):
        return True
    if not _SECTION_PAGE.fullmatch(url) or (heading and len(heading.text().split()) > _SECTION_NAME):
        return False
    teasers = main_part(tree, heading).css(":is(h1, h2, h3) > a:not([href^='#']), a :is(h2, h3)")
    return len(teasers) >= _FEWEST_TEASERS


def lines_from(start: LexborNode, characters: int, *, forwards: bool) -> Iterator[str]:
    """About so much of the text on one side of the node, a text node at a time."""
    node: LexborNode | None = _beside(start, forwards)
    for _ in range(600):
        if node is None or characters <= 0:
            return
        inner = None
        if (text := node.text_content) is not None:
            if text := text.strip():
                characters -= len(line := " ".join(text[:_LONGEST_LINE].split()))
                yield line
        elif (tag := node.tag) == "time":
            yield stamp_of(node, "")
        elif tag in ("h2", "h3") and _leads_away(node, start):
            return  # What follows is about the page that this links to.
        elif tag not in _UNSEEN:
            inner = node.first_child if forwards else node.last_child
        node = inner or (node.next if forwards else node.prev) or _beside(node, forwards)


def _leads_away(heading: LexborNode, title: LexborNode) -> bool:
    is_wrapped = any(outer.tag == "a" for outer in islice(ancestors(heading), 3))
    is_other = is_wrapped and heading.text(strip=True) != title.text(strip=True)
    return is_other or bool(heading.css_first("a[href*='/']"))


def _beside(node: LexborNode | None, forwards: bool) -> LexborNode | None:
    while node is not None and node.tag != "body":
        if sibling := node.next if forwards else node.prev:
            return sibling
        node = node.parent
    return None


def stamp_of(node: LexborNode, order: Order) -> str:
    """The element's text, with its machine-readable day if that names none; nothing for a change's date."""
    names = f"{node.attrs.get('class')} {node.attrs.get('itemprop')}".lower()
    if "modified" in names and "publish" not in names:
        return ""
    stamp = node.attrs.get("datetime") or node.attrs.get("content") or node.attrs.get("title") or ""
    text = " ".join(node.text(separator=" ").split())
    day = parse_date(stamp, order)
    return f"{text} {day}" if day and not parse_date(text, order) else text
