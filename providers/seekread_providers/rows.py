"""Turns a service's rows into results, so that one bad row costs only itself."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from seekread_providers.contract import Result
from seekread_providers.errors import BadReply
from seekread_providers.response import Response

Row = TypeVar("Row")
T = TypeVar("T")

# Only known tags go, because some services leave `vector<int>` unescaped.
_INLINE_TAGS = r"(?i)</?(?:a|b|code|del|em|i|kbd|mark|s|span|strong|sub|sup|u)(?:\s[^<>]*)?>"
_BLOCK_TAGS = (
    r"(?i)</?(?:blockquote|br|div|h[1-6r]|img|li|ol|p|pre|t(?:able|body|head|[dhr])|ul)(?:[\s/][^<>]*)?>"
)
_HEADING_MARKS = r"(?m)(?:^|(?<=\. ))#{1,6} +"
_LINKS = r"!?\[([^\[\]]*)\]\((?:https?://|[/#])[^\s()\[\]]*\)"
_BOLD = r"(?<![\w*])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*(?![\w*])"


def read_rows(
    response: Response, rows: Sequence[Any], shape: type[Row], convert: Callable[[Row], T | None]
) -> tuple[list[T], tuple[str, ...]]:
    """Convert each row that has the shape, and count the rest in a note. `convert` skips one with None.

    If no row can be read, the format has changed: that is BadReply, never "no results".
    """
    converted, unreadable = [], 0
    for row in rows:
        try:
            converted.append(convert(msgspec.convert(row, shape)))
        except (msgspec.ValidationError, ValueError):
            unreadable += 1
    if unreadable and not converted:
        raise BadReply(f"{response.service} sent rows of an unknown shape.")
    counted = "1 row" if unreadable == 1 else f"{unreadable} rows"
    notes = (f"{counted} from {response.service} could not be read.",) if unreadable else ()
    return [each for each in converted if each is not None], notes


def distinct(results: Sequence[Result]) -> list[Result]:
    """The first result for each URL."""
    first: dict[str, Result] = {}
    for result in results:
        first.setdefault(result.url, result)
    return list(first.values())


def extras(**values: Any) -> dict[str, Any]:
    """A result's metadata, without the values that are missing."""
    return {name: value for name, value in values.items() if value not in (None, "", [])}


def plain(text: str | None) -> str:
    return " ".join((text or "").split())


def from_html(text: str | None) -> str:
    """A title or snippet that came as HTML, as plain text."""
    import html  # its table of entities is slow to load

    return plain(html.unescape(re.sub(_BLOCK_TAGS, " ", re.sub(_INLINE_TAGS, "", text or ""))))


def from_markdown(*passages: str | None) -> str:
    """Passages of a page as one plain snippet. Marks that could be the text's own, as in `2**8`, stay."""
    unheaded = (re.sub(_HEADING_MARKS, "", text or "") for text in passages)
    unmarked = (re.sub(_BOLD, r"\1", re.sub(_LINKS, r"\1", text)) for text in unheaded)
    return " … ".join(filter(None, map(plain, unmarked)))
