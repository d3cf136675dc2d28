"""The `seekread` command."""

import io
import os
import sys

from seekread_tui import quick_exit, tuning


def main() -> None:
    tuning.for_starting()
    # Only now, with the collector held off.
    from seekread_tui.cli.common import give_up_output
    from seekread_tui.cli.group import seekread

    # If it was closed, as by `>&-`, it becomes a stream that refuses every write.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    # Under PYTHONUNBUFFERED, the rest of a write that Ctrl+Z cuts short would be dropped.
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, closefd=False)
    # Pages hold every script, whatever the locale or the Windows code page.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # On Windows click expands globs and variables, which suits paths. In a query it could send a key.
    with quick_exit.without_teardown():
        try:
            seekread(prog_name="seekread", windows_expand_args=sys.argv[1:2] in (["read"], ["add"]))
        except OSError as error:  # click writes the help and the version before any command runs
            sys.exit(give_up_output(error))
