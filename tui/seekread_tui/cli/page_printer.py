"""How `seekread read` prints each page or failure, and its progress."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from seekread_providers.errors import SeekreadError, UsageError
from seekread_providers.text import clean, one_line
from seekread_tui.cli import passages
from seekread_tui.cli.common import BAD_USAGE, FAILED, print_json, tell
from seekread_tui.cli.progress import draw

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

    def print(
        self,
        target: str,
        outcome: Page | SeekreadError,
        best: BestPassages | None,
        work: Work | None,
        revision: Revision | None,
    ) -> None:
        from seekread.addresses import without_credentials

        if not os.path.lexists(target):
            target = without_credentials(target)
        draw()
        if isinstance(outcome, SeekreadError):
            self._failure(target, outcome)
        else:
            self._page(target, outcome, best, work, revision)
        self._done += 1
        self.show_progress()

    def show_progress(self) -> None:
        if self._done < self._total:
            count = f" {self._done + 1} of {self._total}" if self._total > 1 else ""
            draw(f"Reading{count}…")

    def _failure(self, target: str, error: SeekreadError) -> None:
        from seekread.pages import offers

        self.status = BAD_USAGE if self._total == 1 and isinstance(error, UsageError) else FAILED
        self._tell(target, offers.with_next_step(error, target, self._via))
        if self._format == "json":
            print_json(_record(target) | self._blanks | {"error": str(error)})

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
            print_json(
                _record(target)
                | facts
                | (passages.to_json(best) if best else {})
                | (revision.to_json() if revision else {})
            )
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
        click.echo(f"{self._gap}{text}".encode(), nl=False)
        self._gap = "\n"

    def _tell(self, target: str, message: str) -> None:
        tell(f"{one_line(target)}: {message}" if self._total > 1 else message)


def _record(target: str) -> dict[str, object]:
    """Every line of JSON has the same fields, whether or not its target could be read."""
    unknown = dict.fromkeys(("url", "title", "author", "published", "retrieved", "text", "via", "error"))
    return {"target": clean(target), **unknown, "notes": [], "reference": None}
