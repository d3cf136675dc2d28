"""`seekread forget`: delete for good."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import click

from seekread_providers.errors import UsageError
from seekread_tui.cli.common import FAILED, command, interruptible, tell
from seekread_tui.cli.progress import draw

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.library.forgetting import Found
    from seekread.library.subjects import Subject

T = TypeVar("T")

EXAMPLES = """\b
Examples:
  seekread forget https://example.org/article
  seekread forget example.org docs/
  seekread forget "heat pumps" --yes
  seekread forget query:taxes
"""


@click.command(epilog=EXAMPLES, short_help="Delete pages, sites, queries or everything, for good.")
@click.argument("targets", metavar="TARGET...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Empty the library.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@command
async def forget(core: Core, targets: tuple[str, ...], everything: bool, yes: bool) -> int:
    """Delete each TARGET from the library, leaving no trace in its files: a URL, file, folder, site or query.

    A page takes its quotes with it. A query leaves its pages and quotes. Your own files are never touched.
    To say which kind of TARGET you mean, write query:WORDS, site:HOST or FOLDER/.
    """
    from seekread.library import forgetting

    if everything == bool(targets):
        raise UsageError("Name what to forget, or give --all, but not both.")
    if project := core.projects.chosen:
        raise UsageError(
            f"`forget` deletes from the whole library, not only from “{project.name}”.",
            "To do that, leave out --project, or unset SEEKREAD_PROJECT.",
        )
    if core.launch.private:
        raise UsageError("--private does not open the library, so nothing can be forgotten.", "Leave it out.")
    subjects = None if everything else await _subjects(core, targets, yes)
    if not yes and (found := await core.library.run(forgetting.preview, subjects)):
        named = "everything in the library" if subjects is None else "; ".join(map(str, subjects))
        if not _can_ask():
            raise UsageError(
                f"This would forget {named}, and delete {found} for good.", "Add --yes to do it."
            )
        if not _ask(lambda: click.confirm(f"This forgets {named}.\nDelete {found} for good?", err=True)):
            tell("Nothing was deleted.")
            return FAILED
    try:
        # Even with no match, this clears the traces of whatever was deleted in the app.
        found = await core.library.run(forgetting.forget, subjects, lambda stage: draw(f"{stage}…"))
    finally:
        draw()
    if found or everything:
        tell(f"Forgot {found}.")
        return 0
    tell("Nothing in the library matches, and no trace is left of what was deleted before.")
    if len(targets) > 1:
        tell("Put a query of several words in quotes, as `history` lists it.")
    return FAILED


async def _subjects(core: Core, targets: Sequence[str], yes: bool) -> list[Subject]:
    """The one meaning of each target that the library has. Only the user can choose among several."""
    from seekread.library import forgetting

    subjects: list[Subject] = []
    for target in targets:
        found = await core.library.run(forgetting.candidates, target)
        subjects += found if len(found) < 2 else [_choose(target, found, can_ask=not yes and _can_ask())]
    return subjects


def _choose(target: str, found: dict[Subject, Found], *, can_ask: bool) -> Subject:
    subjects = list(found)
    if not can_ask:
        raise UsageError(
            f"“{target}” could mean {' or '.join(map(str, subjects))}, so nothing was deleted.",
            f"Write {' or '.join(shlex.quote(subject.target) for subject in subjects)}.",
        )
    lines = [f"  {number}. {subject}: {found[subject]}" for number, subject in enumerate(subjects, 1)]
    question = "\n".join([f"“{target}” could mean:", *lines, "Which one"])
    number = _ask(lambda: click.prompt(question, type=click.IntRange(1, len(lines)), err=True))
    if number is None:
        raise UsageError("Nothing was deleted.")
    return subjects[int(number) - 1]


def _can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _ask(question: Callable[[], T]) -> T | None:
    """The answer, or None after Ctrl+C."""
    try:
        with interruptible():
            return question()
    except click.Abort:
        click.echo(err=True)
        return None
