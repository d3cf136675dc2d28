"""Menus and footers hold much of a page's markup. The main view counts their words without walking them."""

from selectolax.lexbor import LexborNode

_WORDY = ("footer", "modal", "dropdown")
"""These may have a few paragraphs or a table."""
_COMMENTS = ("comments-area", "comment-list", "commentlist")
"""WordPress's names for its readers' comments, which are not a post's text."""
_PAGERS = ("navheader", "navfooter")
"""DocBook's tables of links to the pages before and after."""
MENU_ENDINGS = (
    "menu",
    "nav",
    "navbar",
    "navigation",
    "site-header",
    "sidebar",
    "related-posts",
    *_WORDY,
    *_COMMENTS,
    *_PAGERS,
)
"""Of a class."""
LAYOUT_OPENINGS = ("has-", "with-", "no-", "without-")
"""`has-sidebar` is the page around one."""
MENU_IDS = frozenset({"footer", "sidebar", "menu", "nav", "navigation", "respond"})
MENU_ROLES = frozenset({"navigation", "contentinfo", "menu", "menubar", "banner", "dialog"})
CHOICE_ROLES = frozenset({"menuitemradio", "menuitemcheckbox"})
"""Of the items in a menu of filters or languages, which may not call itself one."""

_FEWEST_LINKS = 5
_MOST_PARAGRAPHS = 12
_MOST_DOUBTS = 100
"""Looking into a menu costs as much as its size, so false ones, nested, must not go on for ever."""


class Menus:
    def __init__(self) -> None:
        self.words = 0
        self._doubts = 0

    def skip(self, node: LexborNode, classes: str) -> bool:
        """Pass over an element that calls itself a menu, unless what is in it says otherwise."""
        if self._doubts > _MOST_DOUBTS or "note" in classes:
            return False
        if classes in _PAGERS:
            self.count(node)
            return True
        links = len(node.css("a"))
        if links < _FEWEST_LINKS and node.tag != "nav":
            self._doubts += 1
            return False
        inside = node.css("p, script, main, h1, pre, table, blockquote")
        tags = [element.tag for element in inside]
        if not _is_menu(node.tag, classes, links, tags):
            self._doubts += 1
            return False
        for element, tag in zip(inside, tags, strict=True):
            if tag == "script":
                element.decompose()
        self.count(node)
        return True

    def count(self, node: LexborNode) -> None:
        self.words += len(node.text(separator=" ", skip_empty=True).split())


def _is_menu(tag: str | None, classes: str, links: int, inside: list[str | None]) -> bool:
    kinds, paragraphs = set(inside), inside.count("p")
    if not kinds.isdisjoint(("main", "h1", "pre")):
        return False
    if any(name in classes for name in _COMMENTS):
        return (
            tag == "ol" or "comments-area" in classes
        )  # Issue trackers give a whole thread the other names.
    if paragraphs <= _MOST_PARAGRAPHS and (
        tag in ("nav", "footer") or classes.partition(" ")[0].endswith(_WORDY)
    ):
        return True
    return kinds <= {"p", "script"} and 2 * paragraphs <= links
