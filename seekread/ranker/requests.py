"""What the models' process is asked. Each request is one frame, and so is its answer."""

from typing import Literal, NamedTuple

from msgspec import Struct

DIMENSIONS = 384
"""Of a vector, which is stored as that many signed bytes. Its outline is their signs, as bits."""


class Started(Struct, frozen=True):
    """The first frame. After `prepared` the process is started again, to be rid of the memory that took."""

    state: Literal["ready", "prepared", "damaged"]
    file: str = ""


class Cosines(NamedTuple):
    """How alike a text is to the query."""

    whole: float
    first_sentence: float
    tokens: float
    """The mean, for the query's tokens, of the cosine of the text's nearest."""


class _Scoring(Struct, frozen=True, tag=True):
    """The answer is a number for each text, or for `Compare` its `Cosines`."""

    query: str
    texts: list[str]


class Sketch(_Scoring, frozen=True):
    """As `Compare`, in one number, but with each word taken alone: rough, and a hundred times quicker."""


class Compare(_Scoring, frozen=True):
    """By the embedder. The first line of each text is its title and headings."""


class Judge(_Scoring, frozen=True):
    """The cross-encoder's logit."""


class Embed(Struct, frozen=True, tag=True):
    """The answer is the texts' vectors, end to end, and their outlines."""

    texts: list[str]


class Nearest(Struct, frozen=True, tag=True):
    """The answer is, for each group of vectors, the one most like the query's and its cosine."""

    query: str
    groups: list[bytes]


class Distances(Struct, frozen=True, tag=True):
    """The answer is, for each group of outlines, the fewest bits in which one differs from the query's."""

    query: str
    groups: list[bytes]


Request = Sketch | Compare | Judge | Embed | Nearest | Distances
