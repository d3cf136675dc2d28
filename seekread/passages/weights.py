"""What each sign of an answer is worth. `python -m benchmarks.ranking.fit` writes weights.json."""

from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from seekread.passages.signs import Signs

PATH = Path(__file__).with_name("weights.json")


class Senses(NamedTuple):
    """What the embedder makes of a passage and a query. Each is ten times a cosine."""

    likeness: float = 0
    """Of their vectors."""
    first_likeness: float = 0
    """The same, for the passage's first sentence."""
    closeness: float = 0
    """The mean, for the query's tokens, of the passage's nearest."""
    later_likeness: float = 0
    """For the opening of a section or definition, how much more alike a later part of it is."""
    later_closeness: float = 0


class Judgement(NamedTuple):
    """What changes a passage's score once the cross-encoder has read it."""

    read: float = 0
    logit: float = 0
    by_words: float = 0
    """Its score by words. The cross-encoder has seen those too, so they now count for less."""
    likeness: float = 0


class Merits(NamedTuple):
    """What compares between pages. Shares are of the terms' weight in all the pages together."""

    in_page: float
    share: float
    share_near: float
    """With its name, its headings and its page's title."""
    on_topic: float
    """The share of the terms that its page has at all. In the page's own order, one that it lacks is free."""
    likeness: float
    closeness: float
    read: float
    """By the cross-encoder."""
    logit: float


class RankingWeights(NamedTuple):
    words: Signs
    signs: Signs
    """Beside the senses."""
    senses: Senses
    judgement: Judgement
    across_by_words: Merits
    across_by_meaning: Merits


@cache
def weights() -> RankingWeights:
    named = json.decode(PATH.read_bytes())
    return RankingWeights(
        **{name: kind(**named[name]) for name, kind in RankingWeights.__annotations__.items()}
    )


def weigh(values: Sequence[float], worths: Sequence[float]) -> float:
    return float(sum(map(mul, values, worths)))
