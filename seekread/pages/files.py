"""Local files and standard input, as Sources."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from seekread.addresses import path_of
from seekread.document.model import Source
from seekread.errors import PageError
from seekread.extract.limits import SNIFF_BYTES, most_bytes, too_large


def status_of(url: str) -> os.stat_result:
    """The file's status. Anything but an ordinary file is refused: opening a pipe could wait for ever."""
    path = path_of(url)
    with _explained(path):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise PageError("unsupported", f"{path} is a folder.", "To search it, use `seekread add`.")
    if not stat.S_ISREG(status.st_mode):
        raise PageError("unsupported", f"{path} is not an ordinary file.", "Pipe it to `seekread read -`.")
    return status


def read_file(url: str, size: int) -> Source:
    path = path_of(url)
    with _explained(path), path.open("rb") as file:
        if size > most_bytes(file.peek(SNIFF_BYTES)):
            raise too_large()
        # Asking for the limit would set that much memory aside. The file may be longer than it says.
        return Source(url, file.read(size) + read_stream(file))


def read_stream(stream: BinaryIO) -> bytes:
    """All of it, or, past the limit, just enough to be refused."""
    start = stream.read(SNIFF_BYTES)
    return start + stream.read(most_bytes(start)) if len(start) == SNIFF_BYTES else start


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise PageError("gone", f"There is no file {path}.") from None
    except OSError as error:
        raise PageError("refused", f"{path} could not be opened: {error.strerror}.") from None
