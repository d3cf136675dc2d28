"""A search, whatever state it is in, as the rows and the title of a list."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from seekread.addresses import where
from seekread.library.visits import Marks
from seekread.passages.letters import fold
from seekread.passages.terms import terms_of
from seekread.query import operators
from seekread.query.outcome import Outcome, Row
from seekread.wording import ago
from seekread_providers.contract import Result
from seekread_tui.keyboard import actions
from seekread_tui.widgets.results import drawing, remedies, states
from seekread_tui.widgets.results.drawing import Listed
from seekread_tui.widgets.rows import Note, Offer
from seekread_tui.widgets.typography import MUTED

if TYPE_CHECKING:
    from seekread.search.searcher import Search
    from seekread_tui.widgets.results.pane import ResultsPane


class Listing:
    """One search, and how the user has chosen to see it."""

    def __init__(self, search: Search, *, restored: bool, newest_first: bool) -> None:
        self.search, self.restored, self.newest_first = search, restored, newest_first
        self.terms = terms_of(search.outcome.query.text)
        self.marks: dict[str, Marks] = {}
        self.saved_matches: Sequence[Result] = ()
        self.with_hidden = False
        self.sought = ""
        self.started = time.monotonic()
        self.limited_at: dict[str, float] = {}

    def draw(self, listed: Listed, width: int, *, selected: bool) -> list[Content]:
        marks = self.marks.get(listed.row.url, Marks())
        return drawing.draw(listed, self.search.outcome, marks, self.terms, width, selected=selected)

    def title(self, current: Listed | None, count: int) -> str:
        parts = (
            f"Results {current.number} of {count}" if current else "Results",
            f"from {ago(self.search.asked)}" if self.restored else "",
            "newest first" if self.newest_first else "",
            self.sought and f"with “{self.sought}”",
        )
        return " · ".join(filter(None, parts))

    def rows(self, pane: ResultsPane) -> Iterator[Listed | Note | Offer]:
        outcome = self.search.outcome
        found = self._in_order(outcome)
        stop = "" if outcome.done else actions.key_of(pane, "back")
        progress = list(states.progress(outcome.reports, self.started, self.limited_at, stop))
        if not found:
            yield Note()
        if progress:
            yield from (*progress, Note())
        if found:
            yield from remedies.keeping(pane, outcome)
        yield from (Listed(number, row) for number, row in enumerate(found, 1))
        if found and not pane.gap:
            yield Note()
        if not outcome.done:
            return
        if self.sought and not found:
            yield Note(Content.styled(f"No result has “{self.sought}”.", MUTED))
            yield from (Note(), actions.offer(pane, "Show all the results", "back"))
        elif not found and not outcome.failed:
            yield from states.no_results(outcome, pane.ask)
            project = pane.app.core.projects.chosen
            if project and any(report.backend == operators.LIBRARY for report in outcome.reports):
                yield actions.offer(pane, f"Only {project.name} was searched: change the project", "project")
        yield from self._offers(pane, outcome, bare=not (found or self.sought))
        if remarks := list(states.remarks(outcome)):
            yield from (Note(), *remarks)
        if self.saved_matches:
            yield from states.heading("In your library")
            for match in self.saved_matches:
                yield Offer(match.title or where(match.url), partial(pane.reopen, address=match.url))

    def _in_order(self, outcome: Outcome) -> list[Row]:
        rows = outcome.shown + (outcome.hidden if self.with_hidden else [])
        if self.newest_first:
            rows.sort(key=lambda row: row.published or row.updated or date.min, reverse=True)
        return [row for row in rows if fold(self.sought) in fold(f"{row.title} {row.url} {row.snippet}")]

    def _offers(self, pane: ResultsPane, outcome: Outcome, *, bare: bool) -> Iterator[Offer]:
        offer = partial(actions.offer, pane)
        if outcome.has_more:
            yield offer("More results", "more", "" if outcome.waiting else "another request")
        if outcome.hidden and not self.with_hidden:
            yield offer(f"Show {len(outcome.hidden)} hidden", "toggle_hidden")
        is_cut_off = pane.app.core.launch.offline and outcome.failed  # so is every other backend
        if not is_cut_off:
            yield from remedies.remedies(pane, outcome, bare=bare)
        if self.saved_matches or is_cut_off:
            in_library = operators.rewrite(outcome.typed, operators.BANG, "lib")
            yield Offer("Search the library", partial(pane.ask, in_library))
