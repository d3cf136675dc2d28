"""`seekread add`: keep URLs, files and folders in the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from seekread_providers.errors import UsageError
from seekread_providers.text import one_line
from seekread_tui.cli.common import FAILED, command, tell
from seekread_tui.cli.passages import tell_of_fallback
from seekread_tui.cli.progress import bar, draw, draw_indexing

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.pages.adding import Progress

EXAMPLES = """\b
Examples:
  seekread add docs/ paper.pdf https://example.org/article
  seekread add paper.pdf --quote "the effect did not last" --note "For chapter 2"
  seekread search '!lib task groups'
"""


@click.command(epilog=EXAMPLES, short_help="Keep URLs, files or whole folders in the library.")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--quote", metavar="WORDS", help="Keep these words too, if the page has them.")
@click.option("--note", metavar="TEXT", help="A note for the quote.")
@command
async def add(core: Core, targets: tuple[str, ...], quote: str | None, note: str | None) -> int:
    """Keep each TARGET in the library, to search and read offline: a URL, a file or a folder.

    A folder gives its HTML, Markdown, text, PDF, EPUB, DOCX and Jupyter files, but for hidden and vendored
    ones. What has not changed since it was last added is skipped.
    """
    await core.prepare_to_read()
    from seekread.pages import adding

    if core.launch.private:
        raise UsageError("--private records nothing, so nothing can be added.", "Leave it out.")
    if quote is None and note is not None:
        raise UsageError("A note belongs to a quote.", "Give --quote too.")
    if quote is not None:
        if len(targets) > 1:
            raise UsageError(
                "A quote comes from one page.", "Give one target, and put the words in quotation marks."
            )
        kept = await core.quotes.keep_words(targets[0], quote, note or "")
        tell(f"{'Kept' if kept.is_new else 'Already kept'}: {one_line(kept.quote.text)}")
        return 0
    told = 0

    def show(progress: Progress) -> None:
        nonlocal told
        for name, cause in progress.failures[told:]:
            draw()
            tell(f"{name}: {cause}")
        told = len(progress.failures)
        draw(f"{bar(progress.done, progress.total)} {progress.done:,} of {progress.total:,}")

    try:
        progress = await adding.add(core.pages, targets, show)
        await core.ranker.indexer.catch_up(progress.addresses, draw_indexing)
    finally:
        draw()
    tell(str(progress))
    tell_of_fallback(core)
    return FAILED if progress.failures or progress.no_room else 0
