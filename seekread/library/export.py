"""Naming and writing the file that an export goes to."""

import re
from itertools import count
from pathlib import Path

from seekread import atomic
from seekread.errors import LibraryError
from seekread.extract.formats.table import BY_SUFFIX

MAX_NAME_CHARS = 60


class AlreadyThere(LibraryError):
    """The file exists, and was not touched."""


def free_name(subject: str, suffix: str = ".md") -> str:
    """A name for a file about the subject that nothing in the working folder has yet."""
    stem = "-".join(re.findall(r"[^\W_]+", subject.lower()))[:MAX_NAME_CHARS].rstrip("-") or "seekread"
    names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
    return next(name for name in names if not Path(name).exists())


def write(name: str | Path, text: str, *, overwrite: bool = False) -> Path:
    """Write an export to the path that the user typed, and return its full form.

    Raises AlreadyThere rather than replace a file unasked. A failure leaves an earlier file as it was.
    """
    try:
        path = Path(str(name).strip().strip("\"'")).expanduser().resolve()
        if path.exists() and not path.is_file():
            raise LibraryError(f"{name} is not an ordinary file.", "Choose another name.")
        if (format := BY_SUFFIX.get(path.suffix[1:].lower())) and format.signature:
            raise LibraryError(
                f"seekread writes text, which would not open as a {path.suffix} file.",
                "End the name in .md, and convert that with pandoc.",
            )
        if not overwrite:
            path.touch(0o600, exist_ok=False)  # claims the name, which a test for it would not
        try:
            atomic.replace(path, text.encode())
        except OSError:
            if not overwrite:
                path.unlink()
            raise
    except FileExistsError:
        raise AlreadyThere(f"{name} already exists.", "Choose another name.") from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LibraryError(f"{name} could not be written ({cause}).", "Choose another place.") from error
    return path
