"""The models' process. Its arguments are the folder of the published files, that of the prepared ones, and
how many threads it may use."""

import hashlib
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import msgpack

from seekread.processes import child
from seekread.ranker.files import FILES, VOCABULARY, ModelFile, Prepared, digest
from seekread.ranker.requests import Request, Started


def _serve(receive: child.Receive, send: child.Send) -> None:
    published, prepared, threads = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    with ThreadPoolExecutor(1) as checking:
        checked = checking.submit(_check, published, prepared)
        from seekread.ranker.inference import RUNTIME, Inference

        damaged, made = checked.result()
    if damaged:
        send(msgpack.encode(Started("damaged", str(damaged.path(published)))))
    elif not made or made.runtime.read_bytes() != RUNTIME:
        _prepare(published, prepared, threads)
        send(msgpack.encode(Started("prepared")))
    else:
        inference = Inference(VOCABULARY.path(published), made, threads)
        send(msgpack.encode(Started("ready")))
        requests: msgpack.Decoder[Request] = msgpack.Decoder(Request)
        while True:
            send(msgpack.encode(inference.answer(requests.decode(receive()))))


def _check(published: Path, prepared: Path) -> tuple[ModelFile | None, Prepared[Path] | None]:
    """Any damaged file among those that will be read, and the prepared files if all are intact."""
    kinds = Prepared._fields
    intact = {
        kind: path for kind in kinds for path in prepared.glob(f"*.{kind}") if digest(path) == path.stem
    }
    made = Prepared(**intact) if len(intact) == len(kinds) else None
    needed = (VOCABULARY,) if made else FILES
    return next((file for file in needed if not file.is_intact(file.path(published))), None), made


def _prepare(published: Path, prepared: Path, threads: int) -> None:
    from seekread import atomic
    from seekread.ranker import preparing

    # Each file is named by its own hash, so that damage shows.
    named = {
        prepared / f"{hashlib.sha256(content).hexdigest()}.{kind}": content
        for kind, content in preparing.prepared(published, threads)._asdict().items()
    }
    prepared.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with atomic.changing(prepared / "files"):
        for path, content in named.items():
            atomic.replace(path, content)
            for other in set(prepared.glob(f"*{path.suffix}")) - {path}:
                other.unlink()


if __name__ == "__main__":
    child.run(_serve)
