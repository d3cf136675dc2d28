"""The `seekread` command."""

import io
import sys

from seekread_tui import quick_exit, tuning


def main() -> None:
    tuning.for_starting()
    from seekread_tui.cli.group import seekread  # only now, with the collector held off

    # Pages hold every script, whatever the locale or the Windows code page.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # On Windows click expands globs and variables, which suits paths. In a query it could send a key.
    with quick_exit.without_teardown():
        seekread(prog_name="seekread", windows_expand_args=sys.argv[1:2] in (["read"], ["add"]))
