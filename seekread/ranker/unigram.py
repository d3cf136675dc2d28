"""Text as the token numbers that the cross-encoder reads: each word in its likeliest pieces.

SentencePiece gives the same numbers, but takes as long to load this vocabulary as the model takes on a page.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

START, SEPARATOR, UNKNOWN = 1, 2, 3
_FIRST_PIECE = 260
"""Those before it are marks such as [SEP], which no text may spell."""
_WORD_START = "▁"
_LONGEST_PIECE = 32
"""In bytes."""
_LONGEST_WORD = 200
_UNKNOWN_SCORE = -35.0
_ENTRY = np.dtype([("piece", f"S{_LONGEST_PIECE}"), ("token", np.int32), ("score", np.float32)])


def sorted_table(vocabulary: Sequence[tuple[str, float]]) -> bytes:
    """From each piece and the logarithm of its likelihood. It is searched as it is, so it loads at once."""
    entries = [(piece.encode(), token, score) for token, (piece, score) in enumerate(vocabulary)]
    return np.array(sorted(entries[_FIRST_PIECE:]), _ENTRY).tobytes()


class Unigram:
    def __init__(self, table: bytes) -> None:
        entries = np.frombuffer(table, _ENTRY)
        self._pieces, self._tokens, self._scores = (
            entries[name].copy() for name in ("piece", "token", "score")
        )
        self._tokens_of = lru_cache(maxsize=10_000)(self._split)

    def tokens(self, text: str) -> list[int]:
        words = unicodedata.normalize("NFKC", text).split()
        return list(chain.from_iterable(self._tokens_of(word[:_LONGEST_WORD]) for word in words))

    def _split(self, bare: str) -> list[int]:
        word = _WORD_START + bare
        # For each length of the word's start, the best score and the tokens that have it.
        best: list[tuple[float, list[int]]] = [(0, [])]
        known = self._known(word)
        for end in range(1, len(word) + 1):
            ways = [*known.get(end, []), (end - 1, UNKNOWN, _UNKNOWN_SCORE)]
            score, start, token = max((best[start][0] + score, start, token) for start, token, score in ways)
            before = best[start][1]
            best.append(
                (score, before if token == UNKNOWN and before[-1:] == [UNKNOWN] else [*before, token])
            )
        return best[-1][1]

    def _known(self, word: str) -> dict[int, list[tuple[int, int, float]]]:
        """The pieces in the word, by where they end: each one's start, token and score."""
        spans = [
            (start, end) for end in range(len(word) + 1) for start in range(max(0, end - _LONGEST_PIECE), end)
        ]
        parts = np.array([word[start:end].encode(errors="replace") for start, end in spans])
        rows = self._pieces.searchsorted(parts.astype(self._pieces.dtype)) % len(self._pieces)
        known: dict[int, list[tuple[int, int, float]]] = {}
        for at in np.flatnonzero(self._pieces[rows] == parts):
            start, end = spans[at]
            known.setdefault(end, []).append(
                (start, int(self._tokens[rows[at]]), float(self._scores[rows[at]]))
            )
        return known
