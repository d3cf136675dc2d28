"""Finding known words in a page: cited words, and the place that a fragment names."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from seekread.document.model import Block, Document
from seekread.passages.letters import Range, fold
from seekread.passages.terms import joined_text
from seekread.patterns import on_first_use

_WORD = on_first_use(r"[^\W_]+")
_MARKDOWN_TARGET = on_first_use(r"\]\((?:[^()\s]|\([^()\s]*\))*\)")
ELLIPSIS = on_first_use(r"\.{3}|…")
_LEADING_WORDS = 30


def locate(blocks: Sequence[Block], words: str) -> tuple[int, int, int] | None:
    """The block, start and end of words taken from a page, whatever became of their marks and spacing.

    Words that run on into further blocks give their part of the first.
    """
    joined = joined_text(blocks)
    found = next(_occurrences(joined.text, fold(words).strip()), None)
    return joined.extent_of(*found) if found else None


def _occurrences(text: str, words: str) -> Iterator[Range]:
    """The likeliest first: as written, by letters alone, then by the parts between ellipses."""
    if words and (start := text.find(words)) >= 0:
        yield start, start + len(words)
    plain = _MARKDOWN_TARGET.sub("", words)
    for part in dict.fromkeys([plain, *(part for part in ELLIPSIS.split(plain) if len(part) >= 16)]):
        tokens = _WORD.findall(part)
        if tokens and (match := re.search(r"[\W_]{0,200}".join(tokens[:_LEADING_WORDS]), text)):
            later = islice(_WORD.finditer(text, match.end()), len(tokens[_LEADING_WORDS:]))
            yield match.start(), max((word.end() for word in later), default=match.end())


def block_at(document: Document, fragment: str) -> int | None:
    """The block that an address's fragment names: a text directive, an anchor, or a PDF's `page=3`."""
    anchor, _, directives = fragment.removeprefix("#").partition(":~:")
    for directive in re.findall("(?:^|&)text=([^&]+)", directives):
        if (found := _block_of_directive(document.blocks, directive)) is not None:
            return found
    # GitHub prefixes the anchors in a rendered file, and scrolls to them by script.
    names = {anchor, unquote(anchor), f"user-content-{unquote(anchor)}"}
    page = re.match(r"page=(\d{1,9})", anchor)
    for index, block in enumerate(document.blocks):
        if not names.isdisjoint(block.anchors) or (page and block.page >= max(1, int(page[1]))):
            return index
    return None


def _block_of_directive(blocks: Sequence[Block], directive: str) -> int | None:
    """Of `[prefix-,]start[,end][,-suffix]`, the start finds the block, and the prefix tells repeats apart."""
    parts = directive.split(",")
    prefix = unquote(parts.pop(0)[:-1]) if parts[0].endswith("-") and len(parts) > 1 else ""
    start = unquote(parts[0])
    after_prefix = locate(blocks, f"{prefix} {start}") if prefix else None
    first = after_prefix[0] if after_prefix else 0
    found = locate(blocks[first:], start)
    return first + found[0] if found else None
