"""What a page has in its markup but does not show."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from seekread.patterns import on_first_use

UNSEEN_TAGS = frozenset({
    "-comment", "applet", "canvas", "datalist", "head", "link", "map", "meta", "noembed", "noframes",
    "option", "rp", "source", "style", "template", "title",
})  # fmt: skip

SPOKEN_CLASSES = frozenset({
    "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "u-sr-only",
    "show-for-sr", "element-invisible", "a-offscreen", "u-srOnly",
})  # fmt: skip
"""For screen readers alone."""

UNSEEN_CLASSES = SPOKEN_CLASSES | frozenset({
    # Controls that documentation tools add to headings and code.
    "headerlink", "hash-link", "header-anchor", "anchorjs-link", "mw-editsection", "mw-cite-backlink",
    "viewcode-link", "copybutton", "linenos", "linenodiv", "lineno", "line-numbers-rows", "rouge-gutter",
    "blob-num", "hideme",
    # XenForo's handle for unfolding a quotation.
    "quoteExpand", "bbCodeBlock-expandLink",
    # The copies that let a carousel go round.
    "swiper-slide-duplicate", "slick-cloned", "splide__slide--clone",
    # Ligatures that an icon font draws as pictures.
    "material-icons", "material-icons-outlined", "material-symbols-outlined", "material-symbols-rounded",
    # What stands in for a formula until it is drawn, and for a cell when its table is sorted.
    "MathJax_Preview", "sortkey",
})  # fmt: skip

_HOVERING = re.compile(r"tooltip|popover|hover-?card|rollover", re.IGNORECASE)
_CARD = re.compile(
    rf"(?:{_HOVERING.pattern})[\w-]*?(?:content|body|block|box|bubble|inner|panel)", re.IGNORECASE
)
_TRIGGER = re.compile(r"trigger|link|toggle|target|anchor|label|term|title", re.IGNORECASE)
_DIALOG = re.compile(
    r"dialog|modal|pop-?up|cookie|consent|overlay|alert|notice|terms|privacy|paywall|paid|premium"
)
_MENU = re.compile("menu|nav|drawer|dropdown|sidebar|header|footer|cart|search")
_UNFOLDS = re.compile(
    r"tab[_-]*(?:pane|content|item)|accordion|collaps|faq|spoiler|toggle[_-]*content", re.IGNORECASE
)
_STREAMED = re.compile(r"S:[0-9a-f]+")
_PERMALINK_SIGNS = frozenset(["", "#", "¶", "§", "🔗", "link", "permalink", "anchor"])
_DECORATION_LENGTH = 4
_MEANINGFUL = frozenset("$€£¥%−✓✔✗✘")
_NOT_DIGITS = re.compile(r"\D+")
_LONGEST_PRICE = 20
_MOST_PARAGRAPHS = 50
_FEWEST_CARDS = 6
_RATING = on_first_use(r"(?:Was|Is|Did you find) this \w* ?(?:helpful|useful)")
"""What is hidden after this only thanks the reader."""
_LARGEST_HANDLE = 40
"""In nodes."""


class HiddenElements:
    """Those that a walk leaves out. `revealed` is to be read all the same."""

    def __init__(self, revealed: LexborNode | None) -> None:
        self.nodes: list[LexborNode] = []
        self._revealed = revealed.mem_id if revealed else 0

    def pass_over(self, node: LexborNode, attributes: dict[str, str | None]) -> bool:
        """Whether it stays hidden."""
        if node.mem_id == self._revealed or _is_revealed(node, attributes):
            return False
        self.nodes.append(node)
        return True


def _is_revealed(node: LexborNode, attributes: dict[str, str | None]) -> bool:
    """Whether one click, or the page's own loading, brings a hidden element into sight."""
    return bool(
        attributes.get("hidden") == "until-found"
        or _UNFOLDS.search(f"{attributes.get('role')} {attributes.get('class')}")
        or _STREAMED.fullmatch(attributes.get("id") or "")
        or _is_answer(node)
        or node.css_first("main, h1")
    )


def _is_answer(node: LexborNode) -> bool:
    """Whether it is prose that follows the question or the button that unfolds it."""
    before = _element_before(node)
    if not (before and before.is_element_node and node.css_first("p")):
        return False
    if _DIALOG.search(names := _names_of(node)) or _MENU.search(names):
        return False
    if next(islice(before.traverse(include_text=True), _LARGEST_HANDLE, None), None):
        return False
    words = before.text().strip()
    asks = words.endswith("?") and not _RATING.match(words)
    return asks or bool(before.css_first("[aria-expanded]:not([aria-haspopup])"))


def _element_before(node: LexborNode) -> LexborNode | None:
    """Or the words, if there are any."""
    before = node.prev
    return before.prev if before and before.is_empty_text_node else before


def words_held_back(node: LexborNode) -> int:
    """How much prose a hidden element holds for a script to show, unless it is a dialog or a notice."""
    paragraphs = [] if _DIALOG.search(_names_of(node)) else node.css("p")[:_MOST_PARAGRAPHS]
    return sum(len(paragraph.text().split()) for paragraph in paragraphs) if len(paragraphs) > 1 else 0


def listed_words_held_back(node: LexborNode) -> int:
    """How many words it holds, if it is a list of things with pictures or headings, and no menu."""
    if node.tag not in ("div", "section") or _DIALOG.search(names := _names_of(node)) or _MENU.search(names):
        return 0
    is_list = len(node.css("img, h2, h3")) >= _FEWEST_CARDS
    return len(node.text(separator=" ").split()) if is_list else 0


def _names_of(node: LexborNode) -> str:
    return " ".join(node.attrs.get(key) or "" for key in ("class", "id", "role")).lower()


def is_ornament(node: LexborNode) -> bool:
    """Of an element that is `aria-hidden`, which sites also put on real text."""
    text = only_text(node)
    return 0 < len(text) < _DECORATION_LENGTH and not any(map(str.isalnum, text)) and text not in _MEANINGFUL


def spoken_number(node: LexborNode) -> str:
    """A price is often drawn with no point before its cents, beside a proper copy for screen readers."""
    for twin in (node.prev, node.next):
        if (
            twin
            and twin.tag == "span"
            and not SPOKEN_CLASSES.isdisjoint((twin.attrs.get("class") or "").split())
        ):
            spoken = only_text(twin)
            digits = _NOT_DIGITS.sub("", spoken)
            parts = islice(node.traverse(include_text=True), _LONGEST_PRICE)
            drawn = "".join(part.text_content or "" for part in parts)
            if (
                digits
                and max(len(spoken), len(drawn)) < _LONGEST_PRICE
                and digits == _NOT_DIGITS.sub("", drawn)
            ):
                return spoken
    return ""


def may_hover(classes: str) -> bool:
    """Asked of every class on a page, so the quick tests come first."""
    return ("over" in classes or "ooltip" in classes) and bool(_HOVERING.search(classes))


def is_hover_card(node: LexborNode, classes: str) -> bool:
    """Whether it appears only under the pointer. The words that bring it up have like names."""
    parent, before = node.parent, _element_before(node)
    if parent is None or _TRIGGER.search(classes):
        return False
    is_wrapped = bool(_HOVERING.search(parent.attrs.get("class") or ""))
    if _CARD.search(classes):
        return bool(before or node.next) and (is_wrapped or parent.tag in ("span", "a", "abbr", "p"))
    return is_wrapped and bool(before and before.text().strip())


def is_permalink(link: LexborNode) -> bool:
    """Whether a link to a fragment, in a heading, is only a handle for copying its address."""
    text = link.text().strip(" \n\t\u200b")
    return text.lower() in _PERMALINK_SIGNS or (text == link.attrs.get("href") and link.prev is not None)


def only_text(node: LexborNode) -> str:
    child = node.first_child
    return (child.text_content or "").strip() if child and not child.next else ""
