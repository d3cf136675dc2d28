"""How `seekread read` prints each page or failure, and its progress."""

from __future__ import annotations

import asyncio
import os
from typing import TYPE_CHECKING

from seekread_providers.errors import SeekreadError, UsageError
from seekread_providers.text import clean, one_line
from seekread_tui.cli import output, passages
from seekread_tui.cli.common import BAD_USAGE, FAILED, json_line

if TYPE_CHECKING:
    from seekread.document.model import Page
    from seekread.document.works import Work
    from seekread.search.extracts import BestPassages
    from seekread.updates.revisions import Revision


class PagePrinter:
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

    async def print(
        self,
        target: str,
        outcome: Page | SeekreadError,
        best: BestPassages | None,
        work: Work | None,
        revision: Revision | None,
    ) -> None:
        target = _as_shown(target)
        await output.draw()
        if isinstance(outcome, SeekreadError):
            await self._failure(target, outcome)
        else:
            await self._page(target, outcome, best, work, revision)
        self._done += 1
        await self.show_progress()

    async def show_progress(self) -> None:
        if self._done < self._total:
            count = f" {self._done + 1} of {self._total}" if self._total > 1 else ""
            await output.draw(f"Reading{count}…")

    async def _failure(self, target: str, error: SeekreadError) -> None:
        from seekread.pages import offers

        self.status = BAD_USAGE if self._total == 1 and isinstance(error, UsageError) else FAILED
        await self._tell(target, offers.with_next_step(error, target, self._via))
        if self._format == "json":
            await output.write(json_line(_record(target) | self._blanks | {"error": str(error)}))

    async def _page(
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
            await self._tell(target, remark)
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
            await output.write(json_line(_record(target) | facts | extras))
        elif revision and not revision.comparison.changes:
            await self._tell(target, str(revision))
        elif self._format == "markdown":
            await self._write(await asyncio.to_thread(export.to_markdown, document))
        else:
            heading = f"==> {one_line(target)} <==\n" if self._total > 1 else ""
            await self._write(f"{heading}{export.to_text(document.blocks)}\n")
            for note in document.notes:
                await self._tell(target, note)

    async def _write(self, text: str) -> None:
        # As bytes, so that it is UTF-8 whatever the locale.
        await output.write(f"{self._gap}{text}".encode())
        self._gap = "\n"

    async def _tell(self, target: str, message: str) -> None:
        await output.tell(f"{one_line(target)}: {message}" if self._total > 1 else message)


def _as_shown(target: str) -> str:
    """A file may be named like an address with a password."""
    from seekread.addresses import without_credentials

    shown = without_credentials(target)
    return target if shown != target and os.path.lexists(target) else shown


def _record(target: str) -> dict[str, object]:
    """Every line of JSON has the same fields, whether or not its target could be read."""
    unknown = dict.fromkeys(("url", "title", "author", "published", "retrieved", "text", "via", "error"))
    return {"target": clean(target), **unknown, "notes": [], "reference": None}
