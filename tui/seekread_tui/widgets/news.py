"""New results and moved quotes, as a list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content, Span

from seekread.addresses import origin
from seekread.document.changes import reworded
from seekread.library.sightings import Sighting
from seekread.search.summary import describe_date, describe_paper
from seekread.updates.digest import Checked, Digest, Topic
from seekread.wording import ago
from seekread_providers.text import one_line
from seekread_tui.widgets.rows import Note, Offer, RowList
from seekread_tui.widgets.typography import DOT, MEASURE, MUTED, spread, wrapped

_MARKS = {"removed": "$error", "added": "bold $success"}


class NewResult(NamedTuple):
    topic: Topic
    sighting: Sighting


News = NewResult | Checked


class NewsList(RowList[News]):
    gap = 1
    checking = False
    _steered = False
    """Until the user moves it, the cursor stays on the first piece of news as more arrives."""

    @property
    def failed(self) -> bool:
        return not (self.checking or self.own_rows)

    def awaited_by(self, binding_id: str) -> str:
        return "the updates" if self.checking and not self.own_rows and binding_id.startswith("list.") else ""

    def show(self, digest: Digest, ending: Sequence[Note | Offer]) -> None:
        """The cursor keeps its row or, if that has gone, its place."""
        is_quiet = not (self.checking or digest.news) and (digest.topics or digest.quotes)
        verdict = [Note(Content.styled(f"{digest.headline}.", "bold")), Note()] if is_quiet else []
        rows = [Note(), *verdict, *_rows(digest), *ending]
        before = self.current and _identity(self.current)
        same = (
            at
            for at, row in enumerate(rows)
            if not isinstance(row, Note | Offer) and _identity(row) == before
        )
        self.set_rows(rows, next(same, self.index) if self._steered else None)

    def on_row_list_highlighted(self) -> None:
        self._steered = True

    def draw(self, row: News, width: int, selected: bool) -> list[Content]:
        width = min(width, MEASURE)
        if isinstance(row, Checked):
            return _moved(row, width, 30 if selected else 4)
        result = row.sighting.row
        tag = Content.assemble(
            ("new", "bold $success"), (f" · {ago(row.sighting.found)}" * (width > 60), MUTED)
        )
        facts = (describe_paper(result) or describe_date(result), result.snippet)
        about = [
            Content.styled(origin(result.url), "$secondary"),
            *(Content.styled(it, MUTED) for it in facts if it),
        ]
        title = Content.styled(result.title or result.url, "bold")
        return [spread(title, tag, width), *wrapped(DOT.join(about), width, 3 if selected else 1)]


def _identity(row: News) -> tuple[str, int]:
    return ("quote", row.quote.id) if isinstance(row, Checked) else ("result", row.sighting.id)


def _rows(digest: Digest) -> Iterator[News | Note]:
    for topic in digest.topics:
        if topic.new:
            yield from _heading(topic.typed)
            yield from (NewResult(topic, each) for each in topic.new)
    if moved := [each for each in digest.quotes if each.is_news]:
        yield from _heading("Quotes whose sources have changed")
        yield from moved
    failures = [(topic.typed, why) for topic in digest.topics for why in _unasked(topic)]
    failures += [(it.quote.title or it.quote.url, it.standing.latest.reason) for it in digest.unchecked()]
    if failures:
        yield from _heading("Not checked")
        yield from (Note(Content.assemble(what, (f": {why}", MUTED))) for what, why in failures)
        yield Note()


def _unasked(topic: Topic) -> list[str]:
    asked = topic.asked
    return (
        [*asked.failures, *(f"{name} was skipped, since it may cost money." for name in asked.skipped)]
        if asked
        else []
    )


def _heading(text: str) -> tuple[Note, Note]:
    return Note(Content.styled(text, "bold $secondary")), Note()


def _moved(row: Checked, width: int, most: int) -> list[Content]:
    quote, move = row.quote, row.standing.move
    assert move
    tag = Content.assemble((move.status, "bold $warning"), (f" by {move.day}" * (width > 60), MUTED))
    words = Content(one_line(quote.text))
    if move.now:
        marked = reworded(one_line(quote.text), one_line(move.now))
        words = Content(marked.text, [Span(it.start, it.end, _MARKS[it.kind]) for it in marked.spans])
    about = (
        Content.styled(move.reason, MUTED) if move.reason else Content.styled(origin(quote.url), "$secondary")
    )
    return [
        spread(Content.styled(quote.title or "Untitled", "bold"), tag, width),
        *wrapped(about, width, 2),
        *wrapped(words, width, most),
    ]
