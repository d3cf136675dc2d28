"""Ending the process without first taking every module apart, which takes a thirtieth of a short command."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def without_teardown() -> Iterator[None]:
    """If the block ends in `sys.exit`, leave once threads have ended and its own exit handlers have run."""
    status: object = None

    def leave() -> None:
        registry = sys.modules.get("seekread_providers.registry")
        # A plug-in may count on Python to close its files.
        if isinstance(status, int) and not (registry and registry.uses_plug_ins()):
            with suppress(OSError, ValueError):  # Python will try again, and say what went wrong
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
                os._exit(status)

    atexit.register(leave)  # the first to be registered is the last to run
    try:
        yield
    except SystemExit as request:
        status = request.code or 0
        raise
