"""What is made once from the published files, so that the models start and run quickly."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from msgspec import json
from safetensors.numpy import load_file

from seekread.ranker import graph, unigram
from seekread.ranker.files import EMBEDDER, JUDGE_TOKENIZER, JUDGE_WEIGHTS, Prepared
from seekread.ranker.inference import RUNTIME, embedded, session, unit
from seekread.ranker.wordpiece import SEPARATOR, START

_TOKEN_TABLE = "embeddings.word_embeddings.weight"
_BATCH = 512
_FIRST_WORD = 2000
"""The tokens before it are unused, or single characters."""


def prepared(published: Path, threads: int) -> Prepared[bytes]:
    with TemporaryDirectory() as folder:
        optimised = Path(folder, "embedder.onnx")
        embedder = session(EMBEDDER.path(published), optimised_copy=optimised)
        embedder_graph = optimised.read_bytes()
    described = json.decode(JUDGE_TOKENIZER.path(published).read_bytes())
    weights = load_file(JUDGE_WEIGHTS.path(published))
    return Prepared(
        embedder=embedder_graph,
        sketches=_sketches(EMBEDDER.path(published), embedder, threads),
        judge=graph.convert(weights),
        tokenizer=unigram.sorted_table(described["model"]["vocab"]),
        word_table=graph.word_table(weights),
        runtime=RUNTIME,
    )


def _sketches(published: Path, embedder: Any, threads: int) -> bytes:
    """What the embedder makes of each token alone, less what they all share."""
    stored = {each.name: each for each in onnx.load(published).graph.initializer}
    table, zero = (
        onnx.numpy_helper.to_array(stored[f"{_TOKEN_TABLE}_{part}"]) for part in ("quantized", "zero_point")
    )
    alone = np.array([(START, token, SEPARATOR) for token in range(len(table))], np.int64)
    with ThreadPoolExecutor(threads) as pool:
        read = pool.map(partial(embedded, embedder), np.array_split(alone, len(alone) // _BATCH))
        vectors = np.vstack([batch.mean(axis=1) for batch in read])
    # The model's own table gives short vectors to tokens that say little, so its lengths are kept.
    lengths = np.linalg.norm(table.astype(np.float32) - zero, axis=1, keepdims=True)
    vectors = unit(vectors - vectors[_FIRST_WORD:].mean(axis=0)) * lengths
    return np.asarray(np.round(127 * vectors / np.abs(vectors).max()), np.int8).tobytes()
