"""What every command shares: its options, its Core, and how it fails."""

from __future__ import annotations

import errno
import functools
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from seekread_providers.errors import SeekreadError, UsageError

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.launch import Launch

Function = TypeVar("Function", bound=Callable[..., Any])

FAILED, BAD_USAGE, INTERRUPTED = 1, 2, 130
_START_PROJECTS = ("app", "search", "read", "add", "mcp")
_LAUNCH = "seekread.launch"


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    given = context.meta.setdefault(_LAUNCH, {})
    # The variable is read again after the command's name, where it must not outrank an option before it.
    is_variable = context.get_parameter_source(option.name or "") is ParameterSource.ENVIRONMENT
    if value is not None and not (is_variable and option.name in given):
        given[option.name] = value or given.get(option.name, value)


def shared_options(function: Function) -> Function:
    """The options that work before or after any command."""
    option = functools.partial(click.option, expose_value=False, callback=_remember)
    for add in (
        option("--offline", is_flag=True, help="Send nothing; use only the library."),
        option("--private", is_flag=True, help="Record nothing."),
        option("--config", type=click.Path(dir_okay=False, path_type=Path), help="Use this settings file."),
        option("--project", metavar="NAME", envvar="SEEKREAD_PROJECT", help="Work in this project."),
        option("--profile", metavar="NAME", help="Use this profile of the settings."),
    ):
        function = add(function)
    return function


def launch(*, agent: bool = False) -> Launch:
    from seekread.launch import Launch

    return Launch(**click.get_current_context().meta.get(_LAUNCH, {}), agent=agent)


def run(work: Callable[[Core], Awaitable[int | None]], *, agent: bool = False) -> None:
    """Do the work with a Core, and exit with the status that it returns or that its error calls for."""
    from seekread.core import Core
    from seekread_tui import suspension

    async def with_core() -> int | None:
        async with Core(launch(agent=agent)) as core:
            core.say_waiting = lambda text: tell(f"{text} Ctrl+C stops.") if text else None
            suspension.allow(core)
            await _enter_project(core)
            return await work(core)

    try:
        status = suspension.run(with_core())
        sys.stdout.flush()
    except SeekreadError as error:
        tell(str(error))
        status = BAD_USAGE if isinstance(error, UsageError) else FAILED
    except OSError as error:
        status = give_up_output(error)
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.exit(status)


def give_up_output(error: OSError) -> int:
    """Say why standard output could not be written, and return the exit status."""
    # Python would fail again when it flushes at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Whoever closed a pipe has what they wanted. Windows calls that an invalid argument.
    if error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL):
        return 0
    tell(f"The output is incomplete: {error.strerror}.")
    return FAILED


async def _enter_project(core: Core) -> None:
    context, name = click.get_current_context(), (core.launch.project or "").strip()
    commands = {context.command.name, context.parent and context.parent.command.name}
    if name and "projects" not in commands:  # which is how a wrong name is put right
        may_start = not commands.isdisjoint(_START_PROJECTS)
        core.projects.enter(await core.projects.find(name, may_start=may_start))


def command(function: Callable[..., Awaitable[int | None]]) -> Callable[..., None]:
    """Make `async def name(core, **parameters)` a click command's body. It goes below click's decorators."""

    @shared_options
    @functools.wraps(function)
    def body(**parameters: Any) -> None:
        run(lambda core: function(core, **parameters))

    return body


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl+C end a wait for input. Under asyncio it would take effect only after the wait."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def tell(message: str) -> None:
    """A message for the person, kept apart from the data on standard output."""
    click.echo(f"seekread: {message}", err=True)


def print_json(value: object) -> None:
    click.echo(json_line(value), nl=False)


def json_line(value: object) -> bytes:
    import msgspec

    return msgspec.json.encode(value) + b"\n"
