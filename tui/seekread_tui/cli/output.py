"""Printing while other work goes on. Behind a pager that is not reading, the event loop must not wait.

What cannot make it wait is written at once, since waking a thread costs more than a page's printing.
"""

import asyncio
import os
import select
import stat
import sys
from contextlib import suppress

import click

from seekread_tui.cli import common, progress


async def write(data: bytes) -> None:
    if rest := data[_write_without_waiting(data) :]:
        await asyncio.to_thread(click.echo, rest, nl=False)


async def tell(message: str) -> None:
    await asyncio.to_thread(common.tell, message)


async def draw(line: str = "") -> None:
    if not progress.is_shown():
        return
    if sys.platform != "win32" and select.select([], [sys.stderr], [], 0)[1]:
        progress.draw(line)
    else:
        await asyncio.to_thread(progress.draw, line)


def _write_without_waiting(data: bytes) -> int:
    """How many bytes went. It is one write, so that commands that share an output keep their lines whole."""
    with suppress(OSError):  # the output is full or cannot do this, or else the rest will say what is wrong
        descriptor = sys.stdout.fileno()
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            return os.write(descriptor, data)
        if hasattr(os, "RWF_NOWAIT") and _is_drained(descriptor):
            return os.pwritev(descriptor, [data], -1, os.RWF_NOWAIT)
    return 0


def _is_drained(pipe: int) -> bool:
    """One that is filling up might take only part of a line."""
    import fcntl
    import termios

    return not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))
