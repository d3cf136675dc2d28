"""How `seekread read` prints each page or failure, and its progress."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple, Self

import click

from seekread_providers.errors import SeekreadError, UsageError
from seekread_providers.text import clean, one_line
from seekread_tui.cli import passages
from seekread_tui.cli.common import BAD_USAGE, FAILED, json_line, tell
from seekread_tui.cli.progress import draw

if TYPE_CHECKING:
    from asyncio import Task

    from seekread.document.model import Page
    from seekread.document.works import Work
    from seekread.search.extracts import BestPassages
    from seekread.updates.revisions import Revision

_BACKLOG = 30
"""How many pages may wait to be printed. Waiting for each would cost more than printing it."""


class Printable(NamedTuple):
    target: str
    outcome: Page | SeekreadError
    best: BestPassages | None = None
    work: Work | None = None
    revision: Revision | None = None


class PagePrinter:
    """It works off the loop: behind a pager that is not reading, other pages' deadlines would run out."""

    def __init__(
        self, format: str, max_tokens: int | None, total: int, via: str | None, blanks: dict[str, object]
    ) -> None:
        self.status = 0
        self._format = format
        self._max_tokens = max_tokens
        self._total = total
        self._via = via
        self._done = 0
        self._blanks = blanks
        """The fields that this run's options add, as a target that failed has them."""
        self._gap = ""
        self._waiting: list[Printable] = []
        self._printing: Task[None] | None = None
        self._unwritten: list[bytes] = []

    async def __aenter__(self) -> Self:
        self._show_progress()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if self._printing and (error is None or isinstance(error, Exception)):
                await self._printing
        finally:
            if self._printing:
                self._printing.cancel()
            draw()

    async def print(self, printable: Printable) -> None:
        """Raises what printing an earlier one did."""
        import asyncio

        if self._printing and (self._printing.done() or len(self._waiting) >= _BACKLOG):
            await self._printing
            self._printing = None
        self._waiting.append(printable)
        self._printing = self._printing or asyncio.create_task(self._print_waiting())

    async def _print_waiting(self) -> None:
        import asyncio

        while waiting := self._waiting:
            self._waiting = []
            await asyncio.to_thread(self._print_together, waiting)

    def _print_together(self, printables: list[Printable]) -> None:
        try:
            for printable in printables:
                self._print(*printable)
        finally:
            self._flush()
        self._done += len(printables)
        self._show_progress()

    def _print(
        self,
        target: str,
        outcome: Page | SeekreadError,
        best: BestPassages | None,
        work: Work | None,
        revision: Revision | None,
    ) -> None:
        from seekread.addresses import without_credentials

        if (shown := without_credentials(target)) != target and not os.path.lexists(target):
            target = shown
        if isinstance(outcome, SeekreadError):
            self._failure(target, outcome)
        else:
            self._page(target, outcome, best, work, revision)

    def _show_progress(self) -> None:
        if self._done < self._total:
            count = f" {self._done + 1} of {self._total}" if self._total > 1 else ""
            draw(f"Reading{count}…")

    def _failure(self, target: str, error: SeekreadError) -> None:
        from seekread.pages import offers

        self.status = BAD_USAGE if self._total == 1 and isinstance(error, UsageError) else FAILED
        self._tell(target, offers.with_next_step(error, target, self._via))
        if self._format == "json":
            self._unwritten.append(json_line(_record(target) | self._blanks | {"error": str(error)}))

    def _page(
        self, target: str, page: Page, best: BestPassages | None, work: Work | None, revision: Revision | None
    ) -> None:
        from seekread.addresses import without_credentials
        from seekread.document import csl, export
        from seekread.pages import offers

        document = revision.excerpt() if revision else page.document
        document = export.cut(document, self._max_tokens).document if self._max_tokens else document
        if best and self._format != "json":
            document = best.document
        accepting = "With --accept, this becomes the saved page." if page.unaccepted else ""
        for remark in filter(None, (page.warning, accepting, offers.full_text_of(page.document))):
            self._tell(target, remark)
        if self._format == "json":
            facts = {
                "url": without_credentials(document.url) or None,
                "title": document.title,
                "author": document.author or None,
                "published": document.published,
                "retrieved": page.retrieved.replace(microsecond=0),
                "text": export.to_text(document.blocks),
                "notes": [*filter(None, [page.warning]), *document.notes],
                "via": page.via or None,
                "reference": work and csl.to_item(work),
            }
            extras = (passages.to_json(best) if best else {}) | (revision.to_json() if revision else {})
            self._unwritten.append(json_line(_record(target) | facts | extras))
        elif revision and not revision.comparison.changes:
            self._tell(target, str(revision))
        elif self._format == "markdown":
            self._write(export.to_markdown(document))
        else:
            heading = f"==> {one_line(target)} <==\n" if self._total > 1 else ""
            self._write(f"{heading}{export.to_text(document.blocks)}\n")
            for note in document.notes:
                self._tell(target, note)

    def _write(self, text: str) -> None:
        # As bytes, so that it is UTF-8 whatever the locale.
        self._unwritten.append(f"{self._gap}{text}".encode())
        self._gap = "\n"

    def _flush(self) -> None:
        output, self._unwritten = b"".join(self._unwritten), []
        draw()
        if output:
            click.echo(output, nl=False)

    def _tell(self, target: str, message: str) -> None:
        self._flush()
        tell(f"{one_line(target)}: {message}" if self._total > 1 else message)


def _record(target: str) -> dict[str, object]:
    """Every line of JSON has the same fields, whether or not its target could be read."""
    unknown = dict.fromkeys(("url", "title", "author", "published", "retrieved", "text", "via", "error"))
    return {"target": clean(target), **unknown, "notes": [], "reference": None}
