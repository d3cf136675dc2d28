"""Ranking several pages together: a glance at each as it comes, then a closer reading of the likeliest."""

import asyncio
from contextlib import suppress

from seekread.document.model import Document
from seekread.passages import ranking
from seekread.passages.passage import Passage
from seekread.passages.ranking import RankedPage
from seekread.passages.signs import Matching
from seekread.ranker import cascade
from seekread.ranker.models import ModelsFailed
from seekread.ranker.scorer import Scorer

FROM_EACH_PAGE = 8
GLANCE = 4
"""How many pieces of every page the embedder reads."""
CLOSER = (24, 12, 8)
"""And of the pages that then lead, in their order."""
SKETCHED, JUDGED = 200, 10


class JointRanking:
    """One query's passages from several pages, in one order. Pages may be added at any time, or together."""

    def __init__(self, scorer: Scorer, query: str) -> None:
        self._scorer, self._query = scorer, query
        self.pages: dict[int, RankedPage] = {}
        self._sketched: dict[int, RankedPage] = {}
        self._glanced: dict[int, RankedPage] = {}
        # One page's words are matched while the models read another. More would delay the first.
        self._adding = asyncio.Semaphore(2)
        self._refining = asyncio.Lock()

    async def add(self, number: int, document: Document, snippet: str = "") -> None:
        """`number` is the page's place among the results, from 0."""
        async with self._adding:
            matching = await asyncio.to_thread(Matching, document, self._query, snippet)
            page = await self._glance(number, matching)
            page = page or await asyncio.to_thread(ranking.rank_words, matching)
        self._show({number: page})

    async def refine(self) -> None:
        """Read the leading pages more closely. The outcome does not depend on the order of their coming."""
        async with self._refining:
            pages = dict(sorted(self._glanced.items()))
            leaders = dict.fromkeys(number for number, _ in ranking.by_meaning(pages))
            with suppress(ModelsFailed):
                for number, most in zip(leaders, CLOSER, strict=False):
                    pages[number] = await cascade.compared(self._scorer, self._sketched[number], most)
                chosen = [(number, each.piece) for number, each in ranking.by_meaning(pages)[:JUDGED]]
                self._show(await cascade.judged(self._scorer, self._query, pages, chosen))

    def ranked(self) -> list[tuple[int, Passage]]:
        """Each passage with its page's number, best first. Their scores compare with each other."""
        return ranking.across(self.pages)

    async def _glance(self, number: int, matching: Matching) -> RankedPage | None:
        if cascade.can_read(self._scorer, matching):
            with suppress(ModelsFailed):
                self._sketched[number] = await cascade.sketched(self._scorer, matching, SKETCHED)
                page = await cascade.compared(self._scorer, self._sketched[number], GLANCE)
                if page.candidates:
                    shown = await self._judged_if_leading(number, page)
                    self._glanced[number] = page
                    return shown
        return None

    async def _judged_if_leading(self, number: int, page: RankedPage) -> RankedPage:
        """The embedder is drawn to a passage that only has the query's words, so its favourite is judged."""
        leader, best = ranking.by_meaning(self._glanced | {number: page})[0]
        chosen = [(number, best.piece)] if leader == number else []
        return (await cascade.judged(self._scorer, self._query, {number: page}, chosen))[number]

    def _show(self, pages: dict[int, RankedPage]) -> None:
        best = {at: page._replace(candidates=page.candidates[:FROM_EACH_PAGE]) for at, page in pages.items()}
        self.pages = self.pages | best
