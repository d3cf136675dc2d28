"""Blocks in the rough. Spacing, spans and links are settled only for those that are kept."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec import Struct
from selectolax.lexbor import LexborNode

from seekread.document.model import CELL_SEPARATOR, Block, BlockKind, Span, SpanKind
from seekread.extract.html.walk.links import Links
from seekread.patterns import on_first_use
from seekread_providers.text import clean

Attributes = dict[str, str | None]
Mark = tuple[SpanKind, str]
"""A kind of span and, for a link, its `href`."""
Run = tuple[str, tuple[Mark, ...]]
"""Text as the page has it, and the marks over it, outermost first."""

# Told from the page's own white space by identity.
LINE_BREAK: Run = ("\n", ())
NEXT_CELL: Run = (CELL_SEPARATOR, ())
INDENT: Run = ("\xa0", ())

_START = attrgetter("start")
# Chinese and Japanese have no spaces, so the end of a line in the source is none either.
_UNSPACED_BREAK = on_first_use(r"\n(?<=[\u3001-\u9fff\uff01-\uff60]\n)\s*+(?=[\u3001-\u9fff\uff01-\uff60])")


class Context(Struct, frozen=True, gc=False):
    """What the surrounding elements make of a piece of text."""

    kind: BlockKind = "paragraph"
    level: int = 0
    within: str = ""


class Draft(Struct, gc=False):
    place: Context
    text: str
    """Without line breaks or cell edges, unless it is code."""
    words: int
    runs: tuple[Run, ...] = ()
    linked: int = 0
    """How many of its characters are in links or on buttons."""
    pictured: int = 0
    """How many are the alternative text of images."""
    marker: str = ""
    anchors: tuple[str, ...] = ()
    language: str = ""
    table: int = 0
    """For a row, which of the page's tables it is in, from 1."""
    header: bool = False
    unspaced: bool = False
    """In a script that has no spaces between words."""
    frame: str = ""
    """The address of the page that is embedded here."""


class Box(Struct, gc=False):
    """An element that holds `drafts[start:end]`."""

    start: int
    end: int
    tag: str
    node: LexborNode
    classes: str
    id: str = ""
    role: str = ""
    """Or its `data-role`."""
    itemprop: str = ""


class Survey(Struct, frozen=True):
    """A walked page."""

    drafts: list[Draft]
    boxes: list[Box]
    """In the order that they close, so each comes after those inside it."""
    skipped_words: int = 0
    """In menus that were not walked."""
    hidden: Sequence[LexborNode] = ()


def finish(drafts: Iterable[Draft], links: Links) -> tuple[Block, ...]:
    blocks = []
    table = 0
    for draft in drafts:
        place = draft.place
        runs = draft.runs
        if draft.frame and (address := links.resolve(draft.frame)):
            runs += ((f" {address}", (("link", address),)),)  # Plain text has no links.
        text, spans = _set(runs, links) if runs else (draft.text, ())
        if text.strip() or place.kind == "rule":
            blocks.append(
                Block(
                    place.kind,
                    text,
                    spans,
                    place.level,
                    place.within,
                    draft.marker,
                    draft.language,
                    draft.table not in (0, table),
                    draft.header,
                    draft.anchors and tuple(map(clean, draft.anchors)),
                )
            )
            table = draft.table
    return tuple(blocks)


def _set(runs: Iterable[Run], links: Links) -> tuple[str, tuple[Span, ...]]:
    """Join runs as a browser would. No span starts or ends with white space."""
    parts: list[str] = []
    length = 0
    gap = ""
    fresh = True  # Nothing is written yet in this block or cell.
    marks: tuple[Mark, ...] = ()
    starts: list[int] = []
    spans: list[Span] = []

    def close(keep: int) -> None:
        while len(starts) > keep:
            start = starts.pop()
            kind, href = marks[len(starts)]
            target = links.resolve(href) if href else ""
            if target or kind != "link":
                spans.append(Span(start, length, kind, target))

    for run in runs:
        if run is NEXT_CELL:
            close(0)
            parts.append(CELL_SEPARATOR)
            length, gap, fresh, marks = length + 1, "", True, ()
            continue
        if run is LINE_BREAK:
            gap = "\n"
            continue
        if run is INDENT:
            gap += " "
            continue
        raw, wanted = run
        if raw.isspace():
            gap = gap or " "
            continue
        if not (text := tidy(raw)):
            continue
        if wanted is not marks:
            shared = 0
            while shared < len(marks) and shared < len(wanted) and marks[shared] == wanted[shared]:
                shared += 1
            if shared < len(starts):
                close(shared)
            marks = wanted
        if not fresh and (gap or raw[0].isspace()):
            parts.append(gap or " ")
            length += len(gap) or 1
        if marks:
            starts += [length] * (len(marks) - len(starts))
        parts.append(text)
        length += len(text)
        gap = " " if raw[-1].isspace() else ""
        fresh = False
    if starts:
        close(0)
    if len(spans) > 1:
        # Reversed, so that of two spans over the same text the outer comes first.
        spans.reverse()
        spans.sort(key=_START)
    return "".join(parts), tuple(spans)


def tidy(text: str) -> str:
    """One clean line, without the soft hyphens and zero-width spaces that only guide a browser's wrapping."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    if "\n" in text and not text.isascii():
        text = _UNSPACED_BREAK.sub("", text)
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return " ".join(clean(text).replace("\xad", "").replace("\u200b", "").split())
