"""Quotes, with their sources and notes, and the headings between them."""

from collections.abc import Hashable

from textual.content import Content

from seekread.addresses import origin
from seekread.document.parts import marked_text
from seekread.library import citing
from seekread.library.outline import Heading, Part
from seekread.library.quotes import Quote
from seekread_providers.text import one_line
from seekread_tui.widgets.markable import MarkableList
from seekread_tui.widgets.typography import BLANK, MEASURE, MUTED, spread, wrapped

LINES, SELECTED_LINES = 6, 60
_NEIGHBOURS_LINES = 6


class QuoteList(MarkableList[Part]):
    gap = 1
    project = ""
    """The one that is being shown, which no quote need name."""

    @property
    def footer_words(self) -> dict[str, str]:
        return {"open": "reword"} if isinstance(self.current, Heading) else {}

    def identity(self, row: Part) -> Hashable:
        return type(row), row.id

    def draw_row(self, row: Part, width: int, selected: bool) -> list[Content]:
        measure, most = min(width, MEASURE), SELECTED_LINES if selected else LINES
        if isinstance(row, Heading):
            return wrapped(Content.styled(f"# {row.text}", "bold $secondary"), measure, most)
        elsewhere = ", ".join(name for name in row.projects if name != self.project)
        standing = row.standing
        remarks = [Content.styled(f"! {words}", "$warning") for words in citing.cautions(row)]
        remarks += [Content.styled(str(standing), MUTED)] if standing and not standing.move else []
        now = (
            Content.assemble(("Now: ", MUTED), one_line(standing.move.now))
            if standing and standing.move and standing.move.now
            else BLANK
        )
        remarks += (
            [Content.styled(f"{'also ' * bool(self.project)}in {elsewhere}", MUTED)] if elsewhere else []
        )
        about = [
            *_source(row, measure),
            *(line.pad_left(2) for line in wrapped(Content("  ").join(remarks), measure - 2, most)),
            *(line.pad_left(2) for line in wrapped(now, measure - 2, most)),
            *_note(row.note, measure, most),
            *_note(row.agent_note and f"Agent: {row.agent_note}", measure, most),
        ]
        # However long it is, its source and its neighbours stay in view. Enter shows it all.
        room = max(self.size.height - len(about) - _NEIGHBOURS_LINES, LINES)
        return [*_words(row, measure, min(most, room)), *about]


def _words(quote: Quote, width: int, most: int) -> list[Content]:
    words: list[Content] = []
    for block in quote.blocks[: most + 1]:
        if block.kind in ("code", "row"):
            lines = marked_text(block).expandtabs(4).split("\n")[: most + 1]
            words += [Content.styled(f"  {line}", "$secondary") for line in lines]
        else:
            words += wrapped(Content(f"{block.marker} {marked_text(block)}".strip()), width, most + 1)
    return _cut(words, most)


def _source(quote: Quote, width: int) -> list[Content]:
    """On one line, unless that would leave little of the title."""
    work = citing.work_of(quote)
    title, author = work.reference.title or "Untitled", citing.author_of(quote)
    source = Content.assemble(("— ", MUTED), (title, "$primary"))
    who = author if len(author) <= width // 3 and (quote.in_post or work.reference.type != "webpage") else ""
    site = origin(quote.url) if quote.in_post or not who else ""
    facts = " · ".join(filter(None, (who, site, citing.date_of(quote), quote.place.partition(" (")[0])))
    spot = "" if quote.page or quote.heading in (title, quote.title) else quote.heading
    if spot and source.cell_length + len(f" › {spot}  {facts}") <= width:
        source += Content.styled(f" › {spot}", MUTED)
    if width - len(facts) - 2 < min(source.cell_length, width // 2):
        return [source, Content.styled(f"  {facts}", MUTED)]
    return [spread(source, Content.styled(facts, MUTED), width)]


def _note(note: str, width: int, most: int) -> list[Content]:
    lines = [
        line
        for written in note.splitlines()[: most + 1]
        for line in wrapped(Content.styled(one_line(written), "italic $accent"), width - 2, most + 1)
        or [BLANK]
    ]
    return [
        Content.styled("  " if at else "✎ ", "$accent") + line for at, line in enumerate(_cut(lines, most))
    ]


def _cut(lines: list[Content], most: int) -> list[Content]:
    return [*lines[: most - 1], lines[most - 1].rstrip() + " …"] if len(lines) > most else lines
