"""A request to read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from seekread.document.model import Block, Page, View
from seekread.library.quotes import Quote
from seekread.library.visits import Marks
from seekread.pages.guard import Asker
from seekread.passages.terms import terms_of
from seekread.query.findings import Finding
from seekread.query.operators import LIBRARY
from seekread.query.outcome import Row
from seekread.wording import day_of
from seekread_tui.widgets.page_view import Anchor

if TYPE_CHECKING:
    from collections.abc import Sequence

    from seekread.pages.reader import Pages
    from seekread.search.searcher import Search


class Opening(Struct, frozen=True):
    """What to read, and all that is known of why."""

    url: str
    asker: Asker = "link"
    referrer: Page | None = None
    search: Search | None = None
    row: Row | None = None

    place: Anchor | None = None
    there: tuple[Block, ...] = ()
    """The first few blocks from that place on, by which it is found again if the page has changed."""
    quote: Quote | None = None
    cited: str = ""
    """The words that a model cited from it."""
    finding: Finding | None = None
    """The passage that was chosen from those across the results."""
    words: str = ""
    """What the library found it by, where that is not its search's query."""

    view: View = "main"
    version: str = ""
    """The earlier text in which the library found it."""
    via: str | None = None
    archived: bool = False
    afresh: bool = False

    @classmethod
    def of_result(cls, search: Search, row: Row, marks: Marks | None) -> Opening:
        version = str(row.metadata.get("version", "")) if LIBRARY in row.backends else ""
        block = marks.block if marks and not version else None
        # A saved page opens at its best passage, as it would from the web. A quote has its own place.
        if block is None and LIBRARY in row.backends and (version or row.metadata.get("kind") == "quote"):
            block = row.metadata.get("block")
        citations = search.outcome.answer.citations if search.outcome.answer and block is None else ()
        return cls(
            row.url,
            search=search,
            row=row,
            version=version,
            words=search.words_for(row),
            place=None if block is None else Anchor(block),
            cited=next((citation.cited_text for citation in citations if citation.url == row.url), ""),
        )

    @property
    def query(self) -> str:
        return self.words or (self.search.outcome.query.text if self.search else "")

    @property
    def snippet(self) -> str:
        return self.row.clue if self.row else ""

    @property
    def terms(self) -> Sequence[str]:
        return terms_of(self.query)

    @property
    def search_id(self) -> int | None:
        """Read late, since a quick backend answers before the search has its place in history."""
        return self.search.id if self.search else None

    def resumed(self, page: Page, place: Anchor) -> Opening:
        """For coming back to a place. The page is in the library, so that repeats no request, paid or not."""
        url = page.address if self.archived else self.url
        there = page.document.blocks[place.block :][:8]
        return replace(self, url=url, place=place, there=there, via=None, archived=False, afresh=False)

    async def read(self, pages: Pages) -> Page:
        if self.archived:
            return await pages.archived(self.url)
        if (
            self.version
            and not self.afresh
            and (then := await pages.version(self.url, self.version, self.view))
        ):
            day = day_of(then.retrieved)
            return replace(then, warning=f"The page has changed since. This is its text of {day}.")
        return await pages.read(
            self.url,
            asker=self.asker,
            view=self.view,
            via=self.via,
            referrer=self.referrer,
            prefer_saved=not self.afresh,
            row=self.row,
        )
