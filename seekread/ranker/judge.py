"""The cross-encoder, which reads a question beside a passage and scores it as an answer."""

from pathlib import Path
from typing import Any

import numpy as np

from seekread.ranker.requests import DIMENSIONS
from seekread.ranker.unigram import SEPARATOR, START, Unigram

PAIR_TOKENS = 192
_QUERY_TOKENS = 64


class CrossEncoder:
    def __init__(self, session: Any, tokenizer: Path, word_table: Path) -> None:
        self._session = session
        self._tokens = Unigram(tokenizer.read_bytes()).tokens
        self._word_table = word_table

    def logit(self, query: str, text: str) -> float:
        asked = [START, *self._tokens(query)[:_QUERY_TOKENS], SEPARATOR]
        pair = [*asked, *self._tokens(text)[: PAIR_TOKENS - len(asked) - 1], SEPARATOR]
        words = np.empty((1, len(pair), DIMENSIONS), np.int8)
        # The table is 49 MB, of which a pair needs a hundred rows. Mapping it would soon load it all.
        with self._word_table.open("rb", buffering=0) as table:
            for token, row in zip(pair, words[0], strict=True):
                table.seek(token * DIMENSIONS)
                table.readinto(row)
        return float(self._session.run(None, {"words": words})[0].item())
