"""The models' files: where they come from, where they are kept, and how each is known."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from seekread import locations

T = TypeVar("T")


class ModelFile(NamedTuple):
    repository: str
    revision: str
    """A commit, so that the file is still there when its publisher changes it."""
    name: str
    size: int
    sha256: str

    @property
    def on_hub(self) -> str:
        return f"/{self.repository}/resolve/{self.revision}/{self.name}"

    def path(self, folder: Path) -> Path:
        """In a folder named as its repository is, which is what cloning that gives."""
        return folder / self.repository.partition("/")[2] / self.name

    def is_intact(self, path: Path) -> bool:
        return size_of(path) == self.size and digest(path) == self.sha256


_EMBEDDER = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
VOCABULARY = ModelFile(
    *_EMBEDDER, "vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"
)
EMBEDDER = ModelFile(
    *_EMBEDDER,
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
_CROSS_ENCODER = "mixedbread-ai/mxbai-rerank-xsmall-v1", "b5c6e9da73abc3711f593f705371cdbe9e0fe422"
JUDGE_TOKENIZER = ModelFile(
    *_CROSS_ENCODER,
    "tokenizer.json",
    8_649_139,
    "305674b4d785287feecfb5f73f24aa75e9b57c87c579cfe24fbd207987d4b4c4",
)
JUDGE_WEIGHTS = ModelFile(
    *_CROSS_ENCODER,
    "model.safetensors",
    141_685_186,
    "a29bc212faf59c136ad0fd5712ecd2346e7b32c44a25b690625bc9ecebb14b8f",
)
FILES = (VOCABULARY, EMBEDDER, JUDGE_TOKENIZER, JUDGE_WEIGHTS)


class Prepared(NamedTuple, Generic[T]):
    """What is made from the published files, as contents or as paths."""

    embedder: T
    sketches: T
    judge: T
    tokenizer: T
    word_table: T
    runtime: T
    """The version of onnxruntime that optimised the embedder. Another may not read its work."""


def own_folder() -> Path:
    """It holds what was downloaded, and what was prepared from that or from a folder of the user's."""
    return locations.data_dir() / "models"


def prepared_folder() -> Path:
    """Raise its number when the same files would be prepared differently."""
    return own_folder() / "prepared-4"


def partial(path: Path) -> Path:
    """Where a download waits until it is whole."""
    return path.with_name(f"{path.name}.part")


def size_of(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def intact_prepared(folder: Path) -> Prepared[Path] | None:
    """Each is named by its own hash. One that is older than the last of them has not been changed since."""
    made = {kind: path for kind in Prepared._fields for path in folder.glob(f"*.{kind}")}
    if len(made) < len(Prepared._fields):
        return None
    paths = Prepared(**made)
    finished = paths[-1].stat().st_mtime_ns
    doubtful = (path for path in paths if path.stat().st_mtime_ns >= finished)
    return paths if all(digest(path) == path.stem for path in doubtful) else None


def drop_damaged_prepared() -> bool:
    """Whatever their age, so that they are made again. False if none was."""
    dropped = False
    for path in prepared_folder().glob("[!.]*"):
        with suppress(OSError):
            if digest(path) != path.stem:
                path.unlink()
                dropped = True
    return dropped
