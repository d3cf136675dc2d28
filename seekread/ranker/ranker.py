"""The way in: a page's best passages, and the best across several pages."""

import asyncio
from contextlib import suppress

from seekread.document.model import Document
from seekread.errors import NotAllowed
from seekread.library import Library
from seekread.passages import ranking
from seekread.passages.passage import Passage
from seekread.passages.ranking import RankedPage, by_words
from seekread.passages.signs import Matching
from seekread.ranker import files
from seekread.ranker.cascade import can_read, rank_meaning
from seekread.ranker.indexing import Indexer
from seekread.ranker.joint import JointRanking
from seekread.ranker.models import Models, ModelsFailed
from seekread.ranker.recall import Recall
from seekread.ranker.scorer import Scorer
from seekread.ranker.status import ModelError, ModelStatus, Progress
from seekread.settings.current import CurrentSettings

PASSAGES = 10


class Ranker:
    def __init__(self, current: CurrentSettings, library: Library) -> None:
        self._current = current
        self.models = Models(current)
        self.scorer = Scorer(self.models)
        self.indexer = Indexer(library, self.models)
        self.recall = Recall(library, self.models, self.indexer)

    def warm(self) -> None:
        """Start the models' process, if there are models, without waiting for it."""
        self.models.warm()

    def quick(
        self, document: Document, query: str, snippet: str = "", limit: int = PASSAGES
    ) -> list[Passage]:
        """By words alone, best first. It reads the whole page, so it is called off the event loop."""
        return by_words(document, query, snippet, limit)

    async def best(
        self, document: Document, query: str, snippet: str = "", limit: int = PASSAGES
    ) -> list[Passage]:
        """With the models where they apply, and otherwise by words; best first."""
        matching = await asyncio.to_thread(Matching, document, query, snippet)
        read = RankedPage(matching, ())
        if can_read(self.scorer, matching):
            with suppress(ModelsFailed):
                read = await rank_meaning(self.scorer, matching)
        return await asyncio.to_thread(lambda: ranking.filled(read, limit).passages(limit))

    def across(self, query: str) -> JointRanking:
        return JointRanking(self.scorer, query)

    def status(self) -> ModelStatus:
        return self.models.status()

    async def check(self) -> ModelStatus:
        """As `status`, after reading every file and starting the models."""
        from seekread.ranker.download import flawed

        models = self.models
        if models.ready and (damaged := await asyncio.to_thread(flawed, models.folder)):
            complaint = models.complaint(damaged[0].path(models.folder), "is damaged")
            return ModelStatus("damaged", complaint, sum(file.size for file in damaged))
        await asyncio.to_thread(files.drop_damaged_prepared)
        with suppress(ModelsFailed):
            await models.start()
        return models.status()

    async def download(self, progress: Progress | None = None) -> None:
        """Fetch what is missing or damaged, and return when the models are in use."""
        from seekread.ranker.download import download

        if (status := self.status()).state == "unavailable":
            raise ModelError(status.message, "")
        if not self.models.users_folder:
            if not self._current.launch.offline:
                await download(files.own_folder(), progress or (lambda done, total: None))
            elif (await self.check()).state != "ready":
                raise NotAllowed("Nothing is downloaded under --offline.", "Leave it out.")
        await self.models.stop()
        if (status := await self.check()).state != "ready":
            raise ModelError(status.message, "")

    async def remove(self) -> int:
        """Delete what was downloaded and prepared, and return its size. A folder of the user's is left."""
        from seekread.ranker.download import remove

        await self.models.stop()
        return await asyncio.to_thread(remove, self.models.users_folder)

    async def aclose(self) -> None:
        await self.indexer.aclose()
        await self.models.aclose()
