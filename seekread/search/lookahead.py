"""Ranking a result before it is opened, so that it opens at its best passage with no wait."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from seekread.document.model import Document, Page
from seekread.passages.passage import Passage
from seekread.passages.terms import joined_text
from seekread.query import papers
from seekread.query.findings import Finding
from seekread.query.outcome import Row
from seekread.search import extracts
from seekread.tasks import cancel_all

if TYPE_CHECKING:
    from seekread.pages.reader import Pages
    from seekread.ranker.ranker import Ranker

MOST_REMEMBERED = 12
MOST_RANKING = 3
PATIENCE_SECONDS = 0.3
"""How long a page that is being opened waits for the models. After that, its words decide."""


class _Ranking(NamedTuple):
    document: Document
    passages: asyncio.Task[list[Passage]]


class LookAhead:
    def __init__(self, pages: Pages, ranker: Callable[[], Ranker]) -> None:
        self._pages, self._ranker = pages, ranker
        self._rankings: dict[tuple[str, str, str, str], _Ranking] = {}

    async def prepare(self, row: Row, query: str, *, saved_only: bool = False) -> Finding | None:
        """Load and rank a result, where that costs nothing, and return its best passage."""
        # A paper's own page is not what would be opened, if it has an open copy.
        page = None if saved_only or papers.open_paper(row) else await self._pages.load_ahead(row.url)
        page = page or await self._pages.saved_copy(row.url)
        if not page:
            return None
        passages = await self.ranked(page, query, row.clue)
        await asyncio.to_thread(joined_text, page.document.blocks)
        return await asyncio.to_thread(extracts.finding_of, page, passages[0]) if passages else None

    async def ranked(self, page: Page, query: str, snippet: str = "") -> list[Passage]:
        """The page's passages, best first."""
        return await self._ranked(page, query, snippet, None)

    async def ranked_promptly(self, page: Page, query: str, snippet: str = "") -> list[Passage]:
        """As `ranked`, but by words if the models would keep the reader waiting."""
        return await self._ranked(page, query, snippet, PATIENCE_SECONDS)

    async def aclose(self) -> None:
        await cancel_all(ranking.passages for ranking in self._rankings.values())

    async def _ranked(self, page: Page, query: str, snippet: str, patience: float | None) -> list[Passage]:
        task = self._begun(page, query, snippet)
        if not task.done():
            await asyncio.wait([task], timeout=patience)  # it goes on if this waiter is cancelled
        if task.done() and not task.cancelled():
            return task.result()
        return await asyncio.to_thread(self._ranker().quick, page.document, query, snippet)

    def _begun(self, page: Page, query: str, snippet: str) -> asyncio.Task[list[Passage]]:
        """The ranking of this very text. Those that were asked for longest ago make room."""
        # What was ranked by words is ranked again once the models have arrived.
        document, key = page.document, (page.address, query, snippet, self._ranker().status().state)
        known = self._rankings.pop(key, None)
        if known and known.document.blocks != document.blocks:
            known.passages.cancel()
            known = None
        self._rankings[key] = known = known or _Ranking(
            document, asyncio.create_task(self._ranker().best(document, query, snippet))
        )
        running = [key for key, ranking in self._rankings.items() if not ranking.passages.done()]
        for old in {*running[:-MOST_RANKING], *list(self._rankings)[:-MOST_REMEMBERED]}:
            self._rankings.pop(old).passages.cancel()
        return known.passages
