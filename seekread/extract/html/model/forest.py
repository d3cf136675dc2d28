"""Small decision trees, run over every block of a page at once.

A feature is a column of bytes, one a block. `bytes.translate` answers a question for a whole column, and
again turns a tree's answers into its vote, so no loop in Python runs over both blocks and trees.
"""

from functools import cache
from math import tanh
from zlib import adler32

from msgspec import Struct

QUESTIONS = 8
"""A tree asks this many, so that its answers fit in one byte."""
_BATCH = 2048

Columns = dict[str, bytes]
"""Each feature by its name."""


class Tree(Struct, frozen=True, array_like=True):
    features: bytes
    thresholds: bytes
    """Bit `n` of the answers is set when column `features[n]` is over `thresholds[n]`."""
    votes: bytes
    """For each of the 256 sets of answers."""


class Trees(Struct, frozen=True):
    """Their log odds are `base + step * (the sum of the votes)`."""

    features: tuple[str, ...]
    """The names of the columns that they were fitted on, in the order that a tree numbers them."""
    base: float
    step: float
    trees: tuple[Tree, ...]
    """At most 256, so that the sum fits in 16 bits."""


@cache
def _question(threshold: int, bit: int) -> bytes:
    """The table that sets this bit for every value over the threshold."""
    return bytes(threshold + 1).ljust(256, bytes([1 << bit]))


class Forest:
    def __init__(self, fitted: Trees) -> None:
        self._fitted = fitted
        self._votes = [tree.votes for tree in fitted.trees]
        self._questions = [
            (
                [tree.features[bit] for tree in fitted.trees],
                [_question(tree.thresholds[bit], bit) for tree in fitted.trees],
            )
            for bit in range(QUESTIONS)
        ]

    def chances(self, named: Columns) -> list[float]:
        if unmatched := named.keys() ^ self._fitted.features:
            raise ValueError(f"The weights were fitted on other features: {', '.join(sorted(unmatched))}.")
        columns = [named[name] for name in self._fitted.features]
        base, step = self._fitted.base, self._fitted.step
        return [
            0.5 + 0.5 * tanh((base + step * total) * 0.5)
            for start in range(0, len(columns[0]), _BATCH)
            for total in self._totals([column[start : start + _BATCH] for column in columns])
        ]

    def _totals(self, columns: list[bytes]) -> list[int]:
        rows = len(columns[0])
        bits = 0
        for features, tables in self._questions:
            asked = map(columns.__getitem__, features)
            bits |= int.from_bytes(b"".join(map(bytes.translate, asked, tables)), "little")
        answers = bits.to_bytes(rows * len(self._votes), "little")
        votes = b"".join(
            [
                answers[rows * tree : rows * (tree + 1)].translate(table)
                for tree, table in enumerate(self._votes)
            ]
        )
        # The low half of this checksum is the sum of the bytes, and it is several times quicker than `sum`.
        return [adler32(votes[row::rows], 0) & 0xFFFF for row in range(rows)]
