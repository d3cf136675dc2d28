"""Getting the result at the cursor, and the one after it, ready to be read."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from seekread.query.findings import Finding
from seekread.query.operators import LIBRARY
from seekread.query.outcome import Row
from seekread_tui.background import latest

if TYPE_CHECKING:
    from seekread.search.searcher import Search
    from seekread_tui.widgets.results.pane import ResultsPane

_ROWS = 2
_RESTING_SECONDS = 0.05


class ResultsAhead:
    def __init__(self, results: ResultsPane, found: Callable[[], None]) -> None:
        """`found` is called when a result's best passage becomes known."""
        self._results, self._found = results, found
        self._search: Search | None = None
        self._urls: list[str] = []
        self._best: dict[str, Finding] = {}

    def best_of(self, row: Row) -> Finding | None:
        """A library's snippet is already the passage at which its page opens."""
        return None if LIBRARY in row.backends else self._best.get(row.url)

    def start_again(self) -> None:
        self._search = None
        self.follow_cursor()

    def follow_cursor(self) -> None:
        results = self._results
        rows = [listed.row for index, listed in results.listed.items() if index >= (results.index or 0)]
        urls = [row.url for row in rows[:_ROWS]]
        if results.search is not self._search:
            self._search, self._urls, self._best = results.search, [], {}
        if self._search and urls != self._urls:
            self._urls = urls
            _prepare(results, rows[:_ROWS], self._search, self._best, self._found)


@latest
async def _prepare(
    results: ResultsPane,
    rows: Sequence[Row],
    search: Search,
    best: dict[str, Finding],
    found: Callable[[], None],
) -> None:
    await asyncio.sleep(_RESTING_SECONDS)  # a held key passes rows that nobody wants
    lookahead = results.app.core.lookahead
    from_history = bool(results.listing and results.listing.restored)  # looking through it tells no site
    for row in rows:
        if finding := await lookahead.prepare(row, search.words_for(row), saved_only=from_history):
            best[row.url] = finding
            found()
