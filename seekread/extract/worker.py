"""The process that turns bytes into Documents, and the frames in which it is spoken to.

It sends an empty frame when it is ready. It is sent a JobBatch, and then each job's body. It answers with an
empty frame on receipt and then, for each job, any number of Blocks and one of Done, Moved or Failed.
"""

import faulthandler
import gc
import sys
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct, msgpack
from msgspec.structs import replace

from seekread.document.model import Block, Document, Source, View
from seekread.errors import PageError, PageProblem
from seekread.processes import child

MAX_MEMORY = 2 * 1024**3
BLOCKS_A_FRAME = 400
_WORKING_MEMORY = 8 * 1024**2


class Job(Struct, frozen=True):
    source: Source
    view: View


class JobBatch(Struct, frozen=True):
    jobs: list[Job]
    """Without their bodies."""
    seconds: float


class Blocks(Struct, frozen=True, tag=True):
    """A Document travels in parts, so that decoding a long one never stalls the event loop."""

    blocks: tuple[Block, ...]


class Done(Struct, frozen=True, tag=True):
    document: Document
    """Without its blocks."""


class Moved(Struct, frozen=True, tag=True):
    """The page is only a meta refresh."""

    url: str


class Failed(Struct, frozen=True, tag=True):
    problem: PageProblem
    message: str
    advice: str = ""


Answer = Blocks | Done | Moved | Failed


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # there is a lower cap already, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    child.run(_serve)


def _serve(receive: child.Receive, send: child.Send) -> None:
    # Extraction makes many small objects and few cycles, so collecting them often is wasted time.
    gc.set_threshold(100_000)
    from seekread.extract.dispatch import extract
    from seekread.extract.formats.html import Refresh

    gc.freeze()
    # Once it has freed a block this large, glibc keeps a page's memory for the next page.
    bytes(_WORKING_MEMORY)

    def answers(job: Job, body: bytes) -> Iterator[Answer]:
        try:
            document = extract(replace(job.source, body=body), job.view)
        except Refresh as refresh:
            return iter([Moved(refresh.url)])
        except Exception as error:
            return iter([_failure(error)])
        return _in_parts(document)

    def frames_for(batch: JobBatch) -> list[bytes]:
        bodies = [receive() for _ in batch.jobs]
        # Native code can hold the listener up. This watchdog needs no Python to run.
        faulthandler.dump_traceback_later(batch.seconds + 1, exit=True)
        frames = [msgpack.encode(answer) for each in map(answers, batch.jobs, bodies) for answer in each]
        faulthandler.cancel_dump_traceback_later()
        return frames

    send(b"")
    while True:
        batch = msgpack.decode(receive(), type=JobBatch)
        send(b"")
        send(*frames_for(batch))


def _in_parts(document: Document) -> Iterator[Answer]:
    for start in range(0, len(document.blocks), BLOCKS_A_FRAME):
        yield Blocks(document.blocks[start : start + BLOCKS_A_FRAME])
    yield Done(replace(document, blocks=()))


def _failure(error: Exception) -> Failed:
    if isinstance(error, PageError):
        return Failed(error.problem, error.message, error.advice)
    if isinstance(error, ImportError):  # each format imports its library when it is first needed
        return Failed(
            "unreadable", f"A package that this page needs would not load ({error}).", "Reinstall it."
        )
    if isinstance(error, MemoryError):
        return Failed("too_large", f"The page needs more than the limit of {MAX_MEMORY >> 30} GB of memory.")
    return Failed("unreadable", f"The page could not be read ({type(error).__name__}).", "Try another view.")


if __name__ == "__main__":
    main()
