"""Running the models. Only their own process imports this."""

import os

# onnxruntime reports to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Or numpy would start a thread for every core, which takes longer than all that it does here.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from seekread.ranker.files import Prepared
from seekread.ranker.judge import CrossEncoder
from seekread.ranker.requests import (
    DIMENSIONS,
    Compare,
    Cosines,
    Distances,
    Embed,
    Judge,
    Nearest,
    Request,
    Sketch,
)
from seekread.ranker.wordpiece import FULL_STOP, SEPARATOR, START, UNKNOWN, WordPiece

onnxruntime.disable_telemetry_events()  # on Windows the variable is not enough

RUNTIME: bytes = onnxruntime.__version__.encode()
Floats = NDArray[np.float32]
Tokens = NDArray[np.intp]
_QUERY_TOKENS, _TEXT_TOKENS = 64, 160
_SHORTEST_SENTENCE = 8
"""In tokens. An earlier full stop is more likely part of a name."""
_COMMONEST_WEIGHT = 3
"""Caps the weight of a query's token in a sketch, or one that the page lacks would outweigh the rest."""
_SAME_SENSE = 0.7
"""Caps a token's cosine in a sketch, since the very same word is counted by the ranking by words."""
_OUTLINE_WORDS = DIMENSIONS // 64


def session(path: Path, *, optimised_copy: Path | None = None) -> Any:
    """Optimising a graph takes longer than loading it, so that is done once, when a copy is asked for."""
    options = onnxruntime.SessionOptions()
    # Texts run side by side instead, one to a thread, which needs no padding and leaves no thread spinning.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each length of text
    levels = onnxruntime.GraphOptimizationLevel
    # The highest level would tie the copy to this processor.
    options.graph_optimization_level = (
        levels.ORT_ENABLE_EXTENDED if optimised_copy else levels.ORT_DISABLE_ALL
    )
    options.optimized_model_filepath = str(optimised_copy or "")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def embedded(embedder: Any, tokens: NDArray[np.int64]) -> Floats:
    """A vector for each token of each row, as the embedder reads it there. Their mean is the row's."""
    inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
    vectors: Floats = embedder.run(None, inputs)[0]
    return vectors


def unit(vectors: NDArray[Any]) -> Floats:
    vectors = vectors.astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors


class _Reading(NamedTuple):
    """Unit vectors."""

    whole: Floats
    tokens: Floats


class Inference:
    def __init__(self, vocabulary: Path, prepared: Prepared[Path], threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads)
        judge = self._threads.submit(session, prepared.judge)  # it takes as long as the rest together
        self._embedder = session(prepared.embedder)
        self._tokens = WordPiece(vocabulary.read_text("utf-8")).tokens
        self._sketches = np.fromfile(prepared.sketches, np.int8).reshape(-1, DIMENSIONS)
        self._judge = CrossEncoder(judge.result(), prepared.tokenizer, prepared.word_table)
        self._read_query = lru_cache(maxsize=8)(self._read)

    def answer(self, request: Request) -> object:
        match request:
            case Sketch(query, texts):
                return self._sketch(query, texts)
            case Compare(query, texts):
                return list(self._threads.map(partial(self._compared, self._read_query(query)), texts))
            case Judge(query, texts):
                return list(self._threads.map(partial(self._judge.logit, query), texts))
            case Embed(texts):
                vectors = np.array([each.whole for each in self._threads.map(self._read, texts)])
                scaled = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True))
                return scaled.astype(np.int8).tobytes(), np.packbits(vectors > 0).tobytes()
            case Nearest(query, groups):
                return [self._nearest(query, group) for group in groups]
            case Distances(query, groups):
                return self._distances(query, groups)

    def _read(self, text: str) -> _Reading:
        tokens = [START, *self._tokens(text)[: _TEXT_TOKENS - 2], SEPARATOR]
        vectors = embedded(self._embedder, np.array([tokens], np.int64))[0]
        return _Reading(unit(vectors.mean(axis=0)), unit(vectors[1:-1] if len(tokens) > 2 else vectors))

    def _compared(self, asked: _Reading, text: str) -> Cosines:
        told = self._read(text)
        labels, _, passage = text.partition("\n")
        start, tokens = len(self._tokens(labels)), self._tokens(passage)
        stops = (at for at, token in enumerate(tokens, 1) if token == FULL_STOP and at >= _SHORTEST_SENTENCE)
        sentence = told.tokens[min(start, len(told.tokens) - 1) : start + next(stops, len(tokens)) + 1]
        return Cosines(
            whole=float(told.whole @ asked.whole),
            first_sentence=float(unit(sentence.mean(axis=0)) @ asked.whole),
            tokens=float((told.tokens @ asked.tokens.T).max(axis=0).mean()),
        )

    def _sketch(self, query: str, texts: Sequence[str]) -> list[float]:
        """A token weighs by its rarity among the texts."""
        asked, *told = (np.array(self._tokens(text) or [UNKNOWN], np.intp) for text in (query, *texts))
        holding = np.zeros(len(self._sketches), np.float32)
        for tokens in told:
            holding[tokens] += 1
        rarity = np.log((len(told) + 1) / (holding + 0.5))
        means = np.array([rarity[tokens] @ self._sketches[tokens] for tokens in told]).reshape(-1, DIMENSIONS)
        meant = np.minimum(rarity[asked], _COMMONEST_WEIGHT) @ self._sketches[asked]
        return list((unit(means) @ unit(meant) + self._closeness(asked, told)).tolist())

    def _closeness(self, asked: Tokens, told: Sequence[Tokens]) -> Floats:
        """How near each text comes to each token of the query. Those with long vectors say the most."""
        distinct, places = np.unique(np.concatenate(told), return_inverse=True)
        wanted, sizes = self._sketches[asked[:_QUERY_TOKENS]], np.array([len(tokens) for tokens in told])
        cosines = np.minimum(unit(self._sketches[distinct]) @ unit(wanted).T, _SAME_SENSE)
        nearest = np.maximum.reduceat(cosines[places], np.cumsum(sizes) - sizes)
        return np.asarray(np.average(nearest, axis=1, weights=np.linalg.norm(wanted, axis=1) + 1e-9))

    def _nearest(self, query: str, group: bytes) -> tuple[int, float]:
        cosines = unit(np.frombuffer(group, np.int8).reshape(-1, DIMENSIONS)) @ self._read_query(query).whole
        return int(cosines.argmax()), float(cosines.max())

    def _distances(self, query: str, groups: Sequence[bytes]) -> list[int]:
        outlines = np.frombuffer(b"".join(groups), np.uint64).reshape(-1, _OUTLINE_WORDS)
        asked = np.packbits(self._read_query(query).whole > 0).view(np.uint64)
        differing = np.bitwise_count(outlines ^ asked)
        sizes = np.array([len(group) for group in groups]) // (DIMENSIONS // 8)
        least = np.minimum.reduceat(differing.sum(axis=1, dtype=np.uint16), np.cumsum(sizes) - sizes)
        return list(least.tolist())
