"""A worker process's own side: its pipes, and its end when the parent goes."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn, Protocol

from seekread.processes import LENGTH_BYTES, WRITE_BYTES

Receive = Callable[[], bytes]


class Send(Protocol):
    def __call__(self, *frames: bytes) -> None: ...


def run(serve: Callable[[Receive, Send], object]) -> NoReturn:
    # Answers get a descriptor of their own, where no library's stray print can corrupt them.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # So do jobs: on Windows, loading a DLL can hang while a thread is reading standard input.
    jobs = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    if sys.platform != "win32":
        os.nice(5)  # with a worker on every core, the screen must still come first
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # the user's pipes are at their limit
            fcntl.fcntl(jobs, fcntl.F_SETPIPE_SZ, WRITE_BYTES)  # so that a page arrives in one piece

    def send(*frames: bytes) -> None:
        # At once, since every write wakes the parent.
        output.write(b"".join([len(frame).to_bytes(LENGTH_BYTES) + frame for frame in frames]))
        output.flush()

    frames: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, frames), daemon=True).start()
    try:
        serve(frames.get, send)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)  # an orderly exit would wait for the listener's lock on its pipe


def _listen(jobs: BinaryIO, frames: SimpleQueue[bytes]) -> None:
    """Queue each frame, and end the process when the pipe closes, however the parent went."""
    try:
        while length := jobs.read(LENGTH_BYTES):
            frames.put(jobs.read(int.from_bytes(length)))
    finally:
        os._exit(0)
