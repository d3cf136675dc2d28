"""Text as the token numbers that uncased BERT models read."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

UNKNOWN, START, SEPARATOR, FULL_STOP = 100, 101, 102, 1012
_LONGEST_WORD = 100
_HAN = "\u3400-\u9fff"
_WORD_OR_MARK = re.compile(rf"[^\W_{_HAN}]+|\S")


class WordPiece:
    def __init__(self, vocabulary: str) -> None:
        self._numbers = {token: number for number, token in enumerate(vocabulary.split("\n"))}
        self._tokens_of = lru_cache(maxsize=30_000)(self._split)

    def tokens(self, text: str) -> list[int]:
        return list(chain.from_iterable(map(self._tokens_of, text.split())))

    def _split(self, spaced: str) -> list[int]:
        letters = unicodedata.normalize("NFD", spaced.lower())
        if not letters.isascii():
            letters = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
        return [token for word in _WORD_OR_MARK.findall(letters) for token in self._pieces(word)]

    def _pieces(self, word: str) -> list[int]:
        """The longest known start, then the longest known continuations."""
        if len(word) > _LONGEST_WORD:
            return [UNKNOWN]
        pieces: list[int] = []
        while word:
            mark = "##" if pieces else ""
            end = next((end for end in range(len(word), 0, -1) if mark + word[:end] in self._numbers), 0)
            if not end:
                return [UNKNOWN]
            pieces.append(self._numbers[mark + word[:end]])
            word = word[end:]
        return pieces
