"""The models' scores of texts for a query. Recent ones are kept, since a page may be ranked again."""

import time
from collections.abc import Sequence
from typing import Any, TypeVar

from seekread.ranker.models import Models
from seekread.ranker.requests import Compare, Cosines, Judge, Sketch

T = TypeVar("T")

MOST_KEPT = 1000


class Scorer:
    """Each method raises ModelsFailed."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._kept: dict[tuple[type, str, str], Any] = {}

    async def sketch(self, query: str, texts: list[str]) -> list[float]:
        """These depend on the other texts, so they are not kept."""
        return await self._asked(Sketch(query, texts), list[float])

    async def compare(self, query: str, texts: Sequence[str]) -> list[Cosines]:
        return await self._each(Compare, query, texts, list[Cosines])

    async def judge(self, query: str, texts: Sequence[str]) -> list[float]:
        return await self._each(Judge, query, texts, list[float])

    async def _each(
        self, request: type[Compare | Judge], query: str, texts: Sequence[str], kind: type[list[T]]
    ) -> list[T]:
        scores: dict[str, Any] = {text: self._kept.get((request, query, text)) for text in texts}
        # The longest go first, so that the models' threads finish together.
        new = sorted((text for text, score in scores.items() if score is None), key=len, reverse=True)
        scores.update(zip(new, await self._asked(request(query, new), kind), strict=True))
        self._kept.update(((request, query, text), scores[text]) for text in new)
        while len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return [scores[text] for text in texts]

    async def _asked(self, request: Sketch | Compare | Judge, kind: type[list[T]]) -> list[T]:
        self.models.last_ranked = time.monotonic()
        return await self.models.ask(request, kind) if request.texts else []
