"""The models' process. Its arguments are the folder of the published files, that of the prepared ones, and
how many threads it may use."""

import ctypes
import hashlib
import sys
from pathlib import Path

from msgspec import msgpack

from seekread.processes import child
from seekread.ranker.files import FILES, VOCABULARY, intact_prepared
from seekread.ranker.requests import Request, Started


def _serve(receive: child.Receive, send: child.Send) -> None:
    # Only now is standard output put aside, where nothing that a library prints can corrupt a frame.
    from seekread.ranker.inference import RUNTIME, Inference

    published, prepared, threads = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    made = intact_prepared(prepared)
    if made and made.runtime.read_bytes() != RUNTIME:
        made = None
    needed = (VOCABULARY,) if made else FILES
    damaged = next((file for file in needed if not file.is_intact(file.path(published))), None)
    if damaged:
        send(msgpack.encode(Started("damaged", str(damaged.path(published)))))
    elif not made:
        _prepare(published, prepared, threads)
        send(msgpack.encode(Started("prepared")))
    else:
        inference = Inference(VOCABULARY.path(published), made, threads)
        send(msgpack.encode(Started("ready")))
        # glibc would keep what loading has freed, which is a sixth of this process.
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)
        requests: msgpack.Decoder[Request] = msgpack.Decoder(Request)
        while True:
            send(msgpack.encode(inference.answer(requests.decode(receive()))))


def _prepare(published: Path, prepared: Path, threads: int) -> None:
    from seekread import atomic
    from seekread.ranker import preparing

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
