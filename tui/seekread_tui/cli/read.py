"""`seekread read`: pages and files as Markdown, text or JSON."""

from __future__ import annotations

import sys
from contextlib import aclosing, nullcontext, suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from seekread_providers.errors import SeekreadError, UsageError
from seekread_tui.cli import passages
from seekread_tui.cli.common import command
from seekread_tui.cli.progress import draw

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.document.model import Page, Source, View
    from seekread.document.works import Work

    Targets = list[tuple[str, str | Source]]
    """Each target as it was typed, and what to read for it."""

STANDARD_INPUT = "-"
_SHELL_PIPES = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")
EXAMPLES = """\b
Examples:
  seekread read example.org/article
  seekread read example.org/manual --query "how do I set a time limit"
  seekread read paper.pdf notes.md --format json
  cat page.html | seekread read - --format text --max-tokens 2000
"""


def _with_pipes_read(context: click.Context, parameter: click.Parameter, names: tuple[str, ...]) -> Targets:
    """Waiting for a pipe before the event loop starts lets Ctrl+C work."""
    if names.count(STANDARD_INPUT) > 1:
        raise click.BadParameter("standard input can be read only once.")
    return [(name, name if context.resilient_parsing else _piped(name) or name) for name in names]


def _piped(name: str) -> Source | None:
    """The bytes of standard input, or of a pipe that the shell has named, as it does for `<(command)`."""
    if name == STANDARD_INPUT:
        return _source_from(sys.stdin.buffer if sys.stdin else BytesIO())
    with suppress(OSError):  # reading it as a file will say what is wrong
        if name.startswith(_SHELL_PIPES) and Path(name).is_fifo():
            with Path(name).open("rb") as pipe:
                return _source_from(pipe)
    return None


def _source_from(stream: BinaryIO) -> Source:
    from seekread.document.model import Source
    from seekread.pages.files import read_stream

    return Source("", read_stream(stream))


@click.command(epilog=EXAMPLES, short_help="Print pages or files as Markdown, text or JSON.")
@click.argument(
    "targets",
    metavar="TARGET...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False),
    callback=_with_pipes_read,
)
@click.option("--query", metavar="TEXT", help="Print the passages that answer this, best first.")
@click.option(
    "--format",
    type=click.Choice(["markdown", "text", "json"], case_sensitive=False),
    default="markdown",
    show_default=True,
    help="JSON is one line a target.",
)
@click.option(
    "--view",
    type=click.Choice(["main", "readability", "whole"], case_sensitive=False),
    default="main",
    show_default=True,
    help="How much of a web page to keep.",
)
@click.option(
    "--via",
    metavar="WAY",
    type=str.lower,
    help="`browser` runs a page's scripts, `ocr` recognises a scan's text, `open-copy` asks OpenAlex "
    "where a DOI is free to read, and a backend's name pays it to extract the page.",
)
@click.option(
    "--max-tokens", metavar="N", type=click.IntRange(min=1), help="Cut each text at about N tokens."
)
@click.option("--changes", is_flag=True, help="Print what differs from the version before.")
@click.option("--accept", is_flag=True, help="Make what the site now sends the saved page.")
@click.option("--look-up", is_flag=True, help="Complete the reference from its DOI, by asking doi.org.")
@command
async def read(
    core: Core,
    targets: Targets,
    query: str | None,
    format: str,
    view: View,
    via: str | None,
    max_tokens: int | None,
    changes: bool,
    accept: bool,
    look_up: bool,
) -> int:
    """Print the main text of each TARGET: a URL, a file, a paper's id, or - for standard input.

    An id is a DOI, or such as arXiv:2110.00061 or PMID:1.

    Pages are kept in the library, unless --private. One target's failure stops no other.
    """
    import asyncio

    await core.prepare_to_read()
    from seekread_tui.cli.page_printer import PagePrinter

    tokens = max_tokens or core.settings.reader.max_tokens
    blanks: dict[str, object] = {"since": None, "changes": []} if changes else {}
    printer = PagePrinter(format, tokens, len(targets), via, blanks if query is None else {"passages": []})
    if changes and query is not None:
        raise UsageError("--changes and --query each choose what is printed.", "Give one of them.")
    if query is not None:
        if not query.strip():
            raise UsageError("--query is empty.", "Give some words, or leave it out for the whole text.")
        await core.prepare_to_rank()
    core.pages.recogniser.on_progress = lambda progress: draw(f"{progress}…")
    names = (name for name, _ in targets)
    outcomes = core.pages.read_many([target for _, target in targets], asker="user", view=view, via=via)
    loading = asyncio.create_task(_load_markdown(core)) if format == "markdown" else None
    try:
        await printer.show_progress()
        async with aclosing(outcomes):
            async for found in outcomes:
                outcome = await _accepted(core, found) if accept else found
                best = work = revision = None
                if not isinstance(outcome, SeekreadError):
                    if not core.launch.private:  # whose library ends with this command
                        core.pages.note_visit(outcome)
                    best = await passages.of_page(core, outcome, query, tokens) if query else None
                    revision = await core.revisions.of(outcome) if changes else None
                    if format == "json" or look_up:
                        outcome, work = await _identified(core, outcome, look_up=look_up)
                await printer.print(next(names), outcome, best, work, revision)
    finally:
        if loading:
            loading.cancel()
        draw()
    if query:
        passages.tell_of_fallback(core)
    return printer.status


async def _load_markdown(core: Core) -> None:
    """While a worker has the first page. Any sooner, and it would hold up the request."""
    import asyncio

    from seekread_providers import registry
    from seekread_providers.importing import hidden

    def load() -> None:
        # Beautiful Soup would load lxml, though nothing is parsed with it here. A plug-in might.
        with nullcontext() if registry.uses_plug_ins() else hidden("lxml"):
            import_module("seekread.document.markdown")

    await core.pages.extracting.wait()
    await asyncio.to_thread(load)


async def _accepted(core: Core, outcome: Page | SeekreadError) -> Page | SeekreadError:
    if isinstance(outcome, SeekreadError):
        return outcome
    if not outcome.unaccepted:
        return SeekreadError(f"Nothing was accepted. {outcome.warning}") if outcome.warning else outcome
    try:
        return await core.pages.accept(outcome)
    except SeekreadError as error:
        return error


async def _identified(core: Core, page: Page, *, look_up: bool) -> tuple[Page, Work]:
    """The page's work. A look-up's outcome becomes a note, since the text is worth having either way."""
    from msgspec.structs import replace

    from seekread.document.works import in_words
    from seekread.pages.references import work_of

    if not look_up:
        # A private library has just been made, and knows nothing more.
        return page, work_of(page) if core.launch.private else await core.references.of(page)
    try:
        work = await core.references.look_up(page)
    except SeekreadError as error:
        return replace(page, warning=f"{page.warning} {error}".strip()), await core.references.of(page)
    notes = (*page.document.notes, f"By its DOI: {in_words(work.reference)}")
    return replace(page, document=replace(page.document, notes=notes)), work
