"""Printing while other work goes on. Behind a pager that is not reading, the event loop must not wait.

What cannot make it wait is written at once, since waking a thread costs more than a page's printing.
"""

import asyncio
import os
import select
import sys
from typing import TextIO

import click

from seekread_tui.cli import common, progress


async def write(data: bytes) -> None:
    written = 0
    # A pipe with any room takes PIPE_BUF bytes whole. A terminal promises no such amount.
    if sys.platform != "win32" and not sys.stdout.isatty():
        while written < len(data) and _has_room(sys.stdout):
            written += os.write(sys.stdout.fileno(), data[written : written + select.PIPE_BUF])
    if written < len(data):
        await asyncio.to_thread(click.echo, data[written:], nl=False)


async def tell(message: str) -> None:
    await asyncio.to_thread(common.tell, message)


async def draw(line: str = "") -> None:
    if not progress.is_shown():
        return
    if sys.platform != "win32" and _has_room(sys.stderr):
        progress.draw(line)
    else:
        await asyncio.to_thread(progress.draw, line)


def _has_room(stream: TextIO) -> bool:
    return bool(select.select([], [stream], [], 0)[1])
