"""One passage, or one page that was not read, as lines."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.content import Content, Span

from seekread.addresses import origin
from seekread.document import posts
from seekread.document.model import CELL_SEPARATOR, Block
from seekread.passages.terms import matches
from seekread.query.findings import Finding, UnreadPage
from seekread.search.summary import describe_copies, describe_place
from seekread_tui.widgets.reader.heading import address
from seekread_tui.widgets.typography import DOT, MUTED, spread, wrapped

_ONE_LINE_FROM = 64
_WIDEST = 116
_NUMBER_CELLS = 3
_RESTING_LINES = 3
"""Of each block of a passage that the cursor is not on."""
_ALL_LINES = 200
_STYLES = {"code": "$secondary", "math": "$secondary", "emphasis": "italic", "strike": "strike"}
_QUOTED = "quoted"
_MATCH = "bold $accent"
_CODE_BAR = Content.styled("│ ", MUTED)


@dataclass(frozen=True)
class ListedPassage:
    """A passage at its place in the list."""

    number: int
    finding: Finding
    shares_site: bool = False
    """Another of the pages is from its site, so only a title tells them apart."""


def draw(
    listed: ListedPassage, terms: Sequence[str], width: int, *, selected: bool, quoted: bool
) -> list[Content]:
    finding, room = listed.finding, max(min(width, _WIDEST) - _NUMBER_CELLS, 2)
    most = _ALL_LINES if selected else _RESTING_LINES
    above, below = _source(listed, room, quoted=quoted)
    first, *rest = (*above, *_words(finding, terms, room, most), *below)
    number = Content.styled(f"{listed.number:<{_NUMBER_CELLS}}", "bold $primary" if selected else MUTED)
    return [number + first, *(line.pad_left(_NUMBER_CELLS) for line in rest)]


def draw_unread(page: UnreadPage, width: int) -> list[Content]:
    room = min(width, _WIDEST) - _NUMBER_CELLS
    line = Content.assemble(("Not read: ", "$warning"), address(page.url), DOT, (page.reason, MUTED))
    return [each.pad_left(_NUMBER_CELLS) for each in wrapped(line, room, 4)]


def _source(listed: ListedPassage, room: int, *, quoted: bool) -> tuple[list[Content], list[Content]]:
    """The lines above the words, and those below. Being quoted adds none, so that no row moves."""
    finding = listed.finding
    site, place = Content.styled(origin(finding.url), "$secondary"), _place(finding)
    if finding.retracted:
        site = DOT.join([Content.styled("Retracted", "bold $error"), site])
    if listed.shares_site and finding.title not in ("", place.plain):
        place = DOT.join([place, Content.styled(finding.title, MUTED)])
    copies = Content.styled(describe_copies(finding), MUTED)
    mark = [Content.styled(_QUOTED, "$accent")] if quoted else []
    dated = Content.styled(finding.dated or "no date", MUTED)
    below = [copies] if copies else []
    if room < _ONE_LINE_FROM:
        return [spread(site, (mark or [dated])[0], room), *([place] if place else [])], below
    whence = DOT.join([site, place] if place else [site])
    if copies and DOT.join([whence, Content(_QUOTED), copies, dated]).cell_length <= room:
        return [spread(whence, DOT.join([*mark, copies, dated]), room)], []
    return [spread(whence, DOT.join([*mark, dated]), room)], below


def _place(finding: Finding) -> Content:
    """A heading is strong. Of a post, only the mark that it was accepted is."""
    described = describe_place(finding) or finding.title
    if not finding.byline:
        return Content.styled(described, "bold")
    mark = posts.ACCEPTED_ANSWER if posts.is_accepted(finding.byline) else ""
    return Content.assemble((mark, "bold $success"), (described.removeprefix(mark), MUTED))


def _words(finding: Finding, terms: Sequence[str], room: int, most: int) -> Iterator[Content]:
    words = finding.words
    if words.kind == "row":
        yield from wrapped(_cells(words, finding.columns, terms), room, most)
    elif words.kind == "code":
        yield from _code(words, terms, room, most)
    else:
        lead = Content.styled("… " if finding.start else "", MUTED)
        yield from wrapped(lead + _styled(words, terms), room, most)
    if finding.code:
        yield from _code(finding.code, terms, room, most)


def _styled(block: Block, terms: Sequence[str]) -> Content:
    own = [Span(span.start, span.end, _STYLES[span.kind]) for span in block.spans if span.kind in _STYLES]
    return Content(block.text, [*own, *(Span(*found, _MATCH) for found in matches(block.text, terms))])


def _cells(row: Block, columns: Block | None, terms: Sequence[str]) -> Content:
    """A table's row on its own, each cell after the name of its column."""
    names = columns.text.split(CELL_SEPARATOR) if columns else []
    cells = _styled(row, terms).split(CELL_SEPARATOR, allow_blank=True)
    return DOT.join(
        Content.styled(f"{name}: " if name else "", MUTED) + cell
        for name, cell in zip([*names, *[""] * len(cells)], cells, strict=False)
        if cell
    )


def _code(block: Block, terms: Sequence[str], room: int, most: int) -> Iterator[Content]:
    lines = textwrap.dedent(block.text.expandtabs(4)).split("\n")
    is_cut = len(lines) > most
    for line in _telling(lines, terms, most) if is_cut else lines:
        code = _styled(Block("code", line), terms).stylize_before("$secondary")
        yield (_CODE_BAR + code).truncate(room, ellipsis=True)
    if is_cut:
        yield _CODE_BAR + Content.styled("…", MUTED)


def _telling(lines: Sequence[str], terms: Sequence[str], most: int) -> list[str]:
    """The run of lines that has the most of the query's words, without the blank ones."""
    written = [line for line in lines if line.strip()]
    found = [{line[start:end].lower() for start, end in matches(line, terms)} for line in written]
    starts = range(max(len(written) - most, 0) + 1)
    first = max(starts, key=lambda at: len(set[str]().union(*found[at : at + most])))
    return textwrap.dedent("\n".join(written[first : first + most])).split("\n")
