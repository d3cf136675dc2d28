"""What is made once from the published files, so that the models start and run quickly."""

from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from msgspec import json
from safetensors.numpy import load_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from seekread.ranker import graph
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
    weights = load_file(JUDGE_WEIGHTS.path(published))
    return Prepared(
        embedder=embedder_graph,
        sketches=_sketches(EMBEDDER.path(published), embedder, threads),
        judge=graph.convert(weights),
        tokenizer=_tokenizer(JUDGE_TOKENIZER.path(published)),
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


def _tokenizer(published: Path) -> bytes:
    """tokenizer.json in SentencePiece's own form, which loads several times as fast."""
    described, model = json.decode(published.read_bytes()), ModelProto()
    special = {each["content"] for each in described["added_tokens"]}
    kinds = ModelProto.SentencePiece
    for piece, score in described["model"]["vocab"]:
        model.pieces.add(piece=piece, score=score, type=kinds.CONTROL if piece in special else kinds.NORMAL)
    model.pieces[described["model"]["unk_id"]].type = kinds.UNKNOWN
    steps = {step["type"]: step for step in described["normalizer"]["normalizers"]}
    model.normalizer_spec.precompiled_charsmap = b64decode(steps["Precompiled"]["precompiled_charsmap"])
    return bytes(model.SerializeToString())
