"""One result, as lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content, Span

from seekread.addresses import names_pdf, origin
from seekread.library.visits import Marks
from seekread.passages.terms import matches
from seekread.query import papers
from seekread.query.operators import LIBRARY
from seekread.query.outcome import Outcome, Row
from seekread.search.rules import out_of_range
from seekread.search.summary import describe_date, describe_match
from seekread.wording import counted
from seekread_tui.widgets.typography import DOT, MUTED, spread, wrapped

_ONE_LINE_FROM = 72
_WIDEST = 120


@dataclass(frozen=True)
class Listed:
    """A row at its place in the list."""

    number: int
    row: Row


def draw(
    listed: Listed, outcome: Outcome, marks: Marks, terms: Sequence[str], width: int, *, selected: bool
) -> list[Content]:
    row, number = listed.row, f"{listed.number:<3}"
    room = min(width, _WIDEST) - len(number)
    title = Content.styled(row.title or row.shown_url, MUTED if row.hidden else "bold")
    where = DOT.join(_whence(row, outcome))
    snippet = _highlighted(row.snippet[: room * 5], terms)
    tags = DOT.join(_tags(row, outcome, marks))
    byline = [Content(who).truncate(room, ellipsis=True)] if (who := papers.byline(row, room)) else []
    if width >= _ONE_LINE_FROM:
        lines = [spread(title, tags, room), *byline]
        lines += wrapped(DOT.join([where, snippet] if snippet else [where]), room, 4 if selected else 1)
    else:
        # A long title takes a line from the snippet, so that tags move no row when they appear.
        lines = _titled(title, tags, room)
        *source, dated = _whence(row, outcome)
        lines += [*byline, spread(DOT.join(source), dated, room), *wrapped(snippet, room, 3 - len(lines))]
    first = Content.styled(number, "bold $primary" if selected else MUTED) + lines[0]
    return [first, *(line.pad_left(len(number)) for line in lines[1:])]


def _titled(title: Content, tags: Content, room: int) -> list[Content]:
    """The title on one line or two, with the tags at the end of the last."""
    lines = wrapped(title, room, 2) or [title]
    if len(lines) == 1 and tags and title.cell_length + 2 + tags.cell_length > room:
        lines = wrapped(title, room - tags.cell_length - 2, 2) if tags.cell_length < room // 2 else lines
        return [spread(lines[0], tags, room), *lines[1:]]
    return [*lines[:-1], spread(lines[-1], tags, room)]


def _whence(row: Row, outcome: Outcome) -> list[Content]:
    """Where the row is from, ending with its date."""
    parts = [Content.styled(origin(row.url), "$secondary")]
    paper = papers.open_paper(row)
    if names_pdf(row.url) or (paper and paper.urls[0] == row.metadata.get("pdf_url")):
        parts.append(Content.styled("PDF", MUTED))
    if len(outcome.reports) > 1:
        parts.append(Content.styled("+".join(row.backends), MUTED))
    return [*parts, Content.styled(describe_date(row), MUTED)]


def _tags(row: Row, outcome: Outcome, marks: Marks) -> list[Content]:
    citations = outcome.answer.citations if outcome.answer else ()
    outside = row.dated_by_page and out_of_range(row.published, outcome.query)
    tags = (
        (papers.reference_of(row).retracted and "retracted", "bold $error"),
        (row.hidden or outside, "$warning"),
        (row.new and "new", "bold $success"),
        ("".join(f"[{cited.number}]" for cited in citations if cited.url == row.url)[:12], "$primary"),
        (row.standing, MUTED),
        (describe_match(row), MUTED),
        ("read" if marks.read else marks.saved and LIBRARY not in row.backends and "saved", MUTED),
        (marks.quotes and counted(marks.quotes, "quote"), "$accent"),
    )
    return [Content.styled(str(tag), style) for tag, style in tags if tag]


def _highlighted(snippet: str, terms: Sequence[str]) -> Content:
    found = [Span(start, end, "not dim $foreground") for start, end in matches(snippet, terms)]
    return Content(snippet, [Span(0, len(snippet), MUTED), *found] if snippet else [])
