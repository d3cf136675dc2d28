"""Small decision trees, run over every block of a page at once.

A feature is a column of bytes, one a block. `bytes.translate` answers questions for a whole column, and
again turns a tree's answers into its vote, so no loop in Python runs over both blocks and trees.
"""

from math import tanh
from zlib import adler32

from msgspec import Struct

QUESTIONS = 8
"""A tree asks this many, so that its answers fit in one byte."""
_BATCH = 512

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


def _question(threshold: int, bit: int) -> int:
    """The table that sets this bit for every value over the threshold. As numbers, tables can be merged."""
    return int.from_bytes(bytes([1 << bit]) * (255 - threshold))


def _merged_questions(trees: tuple[Tree, ...]) -> tuple[dict[tuple[int, int], int], list[list[int]]]:
    """The tables, by feature and turn, and for each bit the place among them of each tree's question.

    One table answers up to eight questions about a feature, each in its own bit. A feature needs another
    for each further threshold that trees ask in the same bit.
    """
    tables: dict[tuple[int, int], int] = {}
    keys: list[list[tuple[int, int]]] = [[] for _ in range(QUESTIONS)]
    for bit in range(QUESTIONS):
        turns: dict[int, dict[int, int]] = {}
        for tree in trees:
            feature, threshold = tree.features[bit], tree.thresholds[bit]
            asked = turns.setdefault(feature, {})
            key = feature, asked.setdefault(threshold, len(asked))
            tables[key] = tables.get(key, 0) | _question(threshold, bit)
            keys[bit].append(key)
    places = {key: place for place, key in enumerate(tables)}
    return tables, [[places[key] for key in of_bit] for of_bit in keys]


class Forest:
    def __init__(self, fitted: Trees) -> None:
        self._fitted = fitted
        self._names = frozenset(fitted.features)
        self._votes = [tree.votes for tree in fitted.trees]
        tables, places = _merged_questions(fitted.trees)
        self._features = [fitted.features[feature] for feature, _ in tables]
        self._tables = [table.to_bytes(256) for table in tables.values()]
        ones = int.from_bytes(b"\1" * (_BATCH * len(fitted.trees)))
        self._bits = [(places[bit], ones << bit) for bit in range(QUESTIONS)]
        """For each bit: which table answers it for each tree, and a mask that leaves only that bit."""

    def chances(self, named: Columns) -> list[float]:
        if named.keys() != self._names:
            unmatched = sorted(named.keys() ^ self._names)
            raise ValueError(f"The weights were fitted on other features: {', '.join(unmatched)}.")
        answered = list(map(bytes.translate, [named[name] for name in self._features], self._tables))
        base, step, rows = self._fitted.base, self._fitted.step, len(answered[0])
        return [
            0.5 + 0.5 * tanh((base + step * total) * 0.5)
            for start in range(0, rows, _BATCH)
            for total in self._totals(
                answered if rows <= _BATCH else [each[start : start + _BATCH] for each in answered]
            )
        ]

    def _totals(self, answered: list[bytes]) -> list[int]:
        rows = len(answered[0])
        bits = 0
        for places, mask in self._bits:
            bits |= int.from_bytes(b"".join([answered[at] for at in places]), "little") & mask
        answers = bits.to_bytes(rows * len(self._votes), "little")
        votes = b"".join(
            [
                answers[rows * tree : rows * (tree + 1)].translate(table)
                for tree, table in enumerate(self._votes)
            ]
        )
        # The low half of this checksum is the sum of the bytes, and it is several times quicker than `sum`.
        return [adler32(votes[row::rows], 0) & 0xFFFF for row in range(rows)]
