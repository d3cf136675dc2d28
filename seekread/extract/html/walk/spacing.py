"""Whether elements that touch are two words, which a style sheet sets apart, or pieces of one."""

from selectolax.lexbor import LexborNode

from seekread.extract.html.walk.drafts import Run
from seekread.patterns import on_first_use

_CURRENCIES = tuple("$€£¥₹")
_CENTS = on_first_use(r"([.,]?)(\d\d)")
_AMOUNT = on_first_use(rf"(?:[{''.join(_CURRENCIES)}]\s?(\d[\d,.]*)|\d[{''.join(_CURRENCIES)}])$")
_LONGEST_AMOUNT = 20
_GREATEST_POWER = 24
_DEEPEST_WRAPPING = 4
_NEARBY = 8
_PROSE_TAGS = ("p", "h1", "h2", "h3", "h4", "blockquote", "figcaption", "em", "i", "strong", "b")


def starts_a_word(node: LexborNode, runs: list[Run]) -> bool:
    """`<span>Price</span><span>12</span>` is two words."""
    written = runs[-1][0]
    last = written[-1:]
    if last in ("!", "?", ":") and written[-2:-1].islower() and " " in written.strip():
        return first_text(node)[:2].istitle()
    if not (last.islower() or last.isdigit()) or not (before := node.prev):
        return False
    text = first_text(node)
    if last.isdigit() and text[:1].isdigit():
        return before.tag == "span" and not before.first_child and "class" in before.attrs  # A drawn divider.
    if not (text[:1].isupper() or text.startswith(_CURRENCIES) or text[:1].isdigit()):
        return False
    # Word processors split `kW` and `iPhone` wherever the style changes.
    if len(written.rpartition(" ")[2]) < 3 and last.islower() and _follows_words(runs):
        return False
    # After bare text, one word may be the rest of a name, as in `Java<span>Script</span>`.
    return before.tag in ("span", "a", "button", "label") or text.count(" ") > 1


def continues_link(link: LexborNode, before: LexborNode, runs: list[Run]) -> bool:
    """Editors leave a word divided among links. Menus and lists of tags touch too, but are not sentences."""
    href = link.attrs.get("href")
    if link.tag != "a" or link.attrs.get("rel") == "tag":
        return False
    first = first_text(link)[:1]
    if href == before.attrs.get("href") and not first.isupper():
        return True
    if not first or first.isupper() or first.isdigit():
        return False
    return (
        _follows_words(runs) or _precedes_words(link) or bool(link.parent and link.parent.tag in _PROSE_TAGS)
    )


def is_number_before_words(node: LexborNode) -> bool:
    """As in `<h2><span>1</span>Introduction</h2>`."""
    following = (node.next and node.next.text_content) or ""
    return (
        following[:2].istitle() and following[1:2].isalpha() and first_text(node).rstrip(".")[-1:].isdigit()
    )


def point_in_price(written: str, raised: str) -> str | None:
    """What goes between an amount and its raised cents, or None if these are no such thing."""
    if not (cents := _CENTS.fullmatch(raised)):
        return None
    if cents[1]:
        return "" if written[-1:].isdigit() else None
    if not (price := _AMOUNT.search(written[-_LONGEST_AMOUNT:])):
        return None
    amount = price[1] or ""
    has_cents = amount[-3:-2] in (".", ",")  # So this is a note's number.
    if has_cents or (amount == "10" and 10 <= int(raised) <= _GREATEST_POWER):
        return None
    return "" if not amount[-1:].isdigit() else "," if "." in amount else "."


def is_in_sentence(node: LexborNode, runs: list[Run]) -> bool:
    return _follows_words(runs) and _precedes_words(node)


def first_text(element: LexborNode) -> str:
    node = element.first_child
    for _ in range(_DEEPEST_WRAPPING):
        if node is None or node.tag in ("sup", "sub"):
            break
        if (text := node.text_content) is not None:
            return text
        node = node.first_child
    return ""


def _follows_words(runs: list[Run]) -> bool:
    return any(not marks and text[-1:] == " " and text[-2:-1].isalpha() for text, marks in runs[-_NEARBY:])


def _precedes_words(node: LexborNode) -> bool:
    following = node.next
    for _ in range(_NEARBY):
        if following is None or following.tag != "a":
            break
        following = following.next
    text = ((following and following.text_content) or "").lstrip()[:1]
    return text.isalpha() or text in (".", ",")
