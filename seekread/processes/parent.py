"""Starting a worker process, speaking to it, and killing it."""

import asyncio
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from seekread.processes import LENGTH_BYTES, WRITE_BYTES

PIPE_CLOSED = (EOFError, OSError)
STOP_SECONDS = 2
TAIL_BYTES = 500

# A worker handles hostile input, so it inherits only what Python needs in order to start: never a key.
_INHERITED = re.compile(
    r"PYTHON(PATH|HOME|USERBASE|NOUSERSITE|PYCACHEPREFIX|DONTWRITEBYTECODE)|(DY)?LD_LIBRARY_PATH"
    r"|PATH|HOME|APPDATA|SYSTEMROOT|TE?MP|TMPDIR|TZ|LANG|LC_\w+"
)


def command_for(module: str) -> tuple[str, ...]:
    # -P keeps a stray `json.py` in the current folder from being imported.
    return sys.executable, "-P", "-m", module


class WorkerProcess:
    """Sending and receiving raise one of PIPE_CLOSED once it has gone."""

    def __init__(self) -> None:
        self.process: asyncio.subprocess.Process | None = None
        self.trouble = ""
        """Why it would not start."""
        self._last_words: asyncio.Task[str] | None = None

    async def start(self, command: Sequence[str], seconds: float) -> bytes:
        """Its first frame. If none comes in time, it is stopped and `trouble` says why."""
        apart_from_terminal: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart_from_terminal = {"creationflags": subprocess.CREATE_NO_WINDOW}
        try:
            self.process = await asyncio.create_subprocess_exec(
                *command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
                **apart_from_terminal,
            )
            assert self.process.stderr
            self._last_words = asyncio.create_task(_last_line(self.process.stderr))
            return await asyncio.wait_for(self.receive(), seconds)
        except TimeoutError:
            self.trouble = f"it was not ready within {seconds:g} seconds"
        except OSError as error:
            self.trouble = f"{command[0]}: {error.strerror}"
        except EOFError:
            assert self.process
            assert self._last_words
            status = await self.process.wait()
            self.trouble = await self._last_words or f"it ended with status {status}"
        await self.stop()
        return b""

    async def send(self, *frames: bytes) -> None:
        if not (self.process and self.process.stdin):
            raise EOFError
        pipe = self.process.stdin
        for frame in frames:
            pipe.write(len(frame).to_bytes(LENGTH_BYTES) + frame[:WRITE_BYTES])
            for start in range(WRITE_BYTES, len(frame), WRITE_BYTES):
                await pipe.drain()
                pipe.write(frame[start : start + WRITE_BYTES])
            await pipe.drain()

    async def receive(self) -> bytes:
        assert self.process
        assert self.process.stdout
        length = int.from_bytes(await self.process.stdout.readexactly(LENGTH_BYTES))
        return await self.process.stdout.readexactly(length)

    async def stop(self) -> None:
        if self.process and self.process.stdin and self.process.stdout:
            with suppress(ProcessLookupError):
                self.process.kill()
            self.process.stdin.close()
            try:
                async with asyncio.timeout(STOP_SECONDS):
                    await self.process.stdout.read()
                    await self.process.wait()
                    if self._last_words:
                        await asyncio.wait([self._last_words])
            except TimeoutError:  # on Windows, the pipes of one that is killed as it starts may stay open
                self.process._transport.close()  # type: ignore[attr-defined]
        if self._last_words:
            self._last_words.cancel()


async def _last_line(errors: asyncio.StreamReader) -> str:
    """Keeps reading, so that a full pipe never holds the worker up. A traceback ends with its cause."""
    tail = b""
    while chunk := await errors.read(2**16):
        tail = (tail + chunk)[-TAIL_BYTES:]
    return tail.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")
