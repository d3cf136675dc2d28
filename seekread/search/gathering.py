"""Reading a search's top results together, and ranking their passages as each page arrives."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from seekread.document.model import Page
from seekread.query import papers
from seekread.query.findings import Finding, Findings, UnreadPage
from seekread.query.operators import LIBRARY
from seekread.query.outcome import Row
from seekread.search import extracts
from seekread.search.folding import Folded, fold_copies, shortlist
from seekread_providers.errors import SeekreadError

if TYPE_CHECKING:
    from seekread.pages.guard import Asker
    from seekread.passages.passage import Passage
    from seekread.search.means import Means

SECONDS_FOR_PAGES = 15
LULL_SECONDS = 0.4
"""When no page has come for so long, those that have are read closely without waiting for the rest."""


class Gathering:
    """One reading of some results. `findings` is always what is known now."""

    def __init__(self, means: Means, query: str, rows: Sequence[Row], asker: Asker) -> None:
        self.rows = rows
        self.pages: dict[int, Page] = {}
        """Those that have been read, by their row's place."""
        urls = tuple(row.url for row in rows)
        self.findings = Findings(urls, awaited=urls)
        self._means, self._query, self._asker = means, query, asker
        self._ranking = means.ranker().across(query)
        self._first_glance: list[tuple[int, Passage]] = []
        """One page's passages by their words, which stand in until the models have ranked any."""
        self._made: dict[tuple[int, int, int], Finding] = {}
        self._ended = 0
        self._listing = asyncio.Lock()

    async def run(self, changed: Callable[[], None] | None = None) -> None:
        """Failures are in the findings. When cancelled, what has arrived is kept."""
        self._means.ranker().warm()
        async with asyncio.TaskGroup() as reading:
            coming = {reading.create_task(self._take(*each, changed)) for each in enumerate(self.rows)}
            lull: float | None = None
            while coming:
                came, coming = await asyncio.wait(coming, timeout=lull, return_when=asyncio.FIRST_COMPLETED)
                lull = LULL_SECONDS if came else None
                if not came:
                    await self._ranking.refine()
                    await self._list(changed)

    def everything(self) -> list[Finding]:
        """The list, and then the passages that it had no room for. Call it off the event loop."""
        folded = self._folded(self._ranking.ranked())
        return [self._finding(each) for each in dict.fromkeys([*shortlist(folded), *folded])]

    async def _take(self, number: int, row: Row, changed: Callable[[], None] | None) -> None:
        try:
            self.pages[number] = page = await self._read(row)
        except (SeekreadError, TimeoutError) as error:
            reason = error.message if isinstance(error, SeekreadError) else "It was too slow."
            await self._end(changed, row, UnreadPage(row.url, reason))
            return
        ranker = self._means.ranker()
        if changed and len(self.pages) == 1 and ranker.status().state == "ready":
            passages = await asyncio.to_thread(ranker.quick, page.document, self._query, row.clue)
            self._first_glance = [(number, passage) for passage in passages]
            await self._list(changed, row)
        await self._ranking.add(number, page.document, row.clue)
        self._first_glance = []
        await self._end(changed, row)

    async def _end(
        self, changed: Callable[[], None] | None, row: Row, unread: UnreadPage | None = None
    ) -> None:
        self._ended += 1
        if self._ended == len(self.rows):
            await self._ranking.refine()
        await self._list(changed, row, unread)

    async def _list(
        self, changed: Callable[[], None] | None, ended: Row | None = None, unread: UnreadPage | None = None
    ) -> None:
        async with self._listing:
            listed = await asyncio.to_thread(self._listed, self._ranking.ranked() or self._first_glance)
            before = self.findings
            failures = (*before.unread, unread) if unread else before.unread
            self.findings = Findings(
                before.pages,
                listed,
                tuple(url for url in before.awaited if not (ended and url == ended.url)),
                tuple(sorted(failures, key=lambda page: before.pages.index(page.url))),
            )
        if changed:
            changed()

    async def _read(self, row: Row) -> Page:
        pages, deadline = self._means.pages(), asyncio.get_running_loop().time() + SECONDS_FOR_PAGES
        is_for_user = self._asker != "agent"  # an agent's copy is always checked, under an agent's rules
        async with asyncio.timeout_at(deadline):
            # Nobody asked to pay for these pages, so no hosted extractor is used.
            page = await pages.read(row.url, asker=self._asker, via="", prefer_saved=is_for_user, row=row)
        if is_for_user and page.saved and LIBRARY not in row.backends:
            with suppress(TimeoutError):  # the saved copy will do
                async with asyncio.timeout_at(deadline):
                    return await pages.check(page) or page
        return page

    def _listed(self, ranked: Sequence[tuple[int, Passage]]) -> tuple[Finding, ...]:
        return tuple(map(self._finding, shortlist(self._folded(ranked))))

    def _folded(self, ranked: Sequence[tuple[int, Passage]]) -> list[Folded]:
        joined = [
            (number, passage)
            for number in dict.fromkeys(number for number, _ in ranked)
            for passage in extracts.with_code_joined(
                self.pages[number].document.blocks, [each for owner, each in ranked if owner == number]
            )
        ]
        return fold_copies(sorted(joined, key=lambda each: -each[1].score))

    def _finding(self, folded: Folded) -> Finding:
        number, passage, copies = folded
        row, key = self.rows[number], (number, passage.block, passage.start)
        if key not in self._made:  # making its link reads all of the page above it
            self._made[key] = extracts.finding_of(self.pages[number], passage)
        finding = self._made[key]
        return replace(
            finding,
            url=row.url,
            score=round(passage.score, 3),
            title=finding.title or row.title,
            published=finding.published or row.published,
            retracted=papers.reference_of(row).retracted or self.pages[number].document.reference.retracted,
            copies=tuple(self.rows[other].url for other in copies),
        )
