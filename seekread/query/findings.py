"""The best passages across a search's results: the value that is listed, printed and kept in history."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from seekread.document.model import Block


class Finding(Struct, frozen=True, omit_defaults=True):
    """A passage, with all that is needed to show and cite it without its page."""

    url: str
    """The page, as its result names it."""
    words: Block
    """The passage in its own form: all of a block, or some of its sentences or lines."""
    block: int = 0
    start: int = 0
    score: float = 0
    link: str = ""
    """Leads a browser to the words."""
    title: str = ""
    published: date | None = None
    heading: str = ""
    byline: str = ""
    """In a thread, of the post that it is in."""
    columns: Block | None = None
    """The headings of the table of which it is a row."""
    code: Block | None = None
    """The start of the next block, if that is code which the passage introduces."""
    copies: tuple[str, ...] = ()
    """The other results that have the same words."""
    retracted: bool = False
    """Its page is a paper that is known to have been withdrawn."""
    year: int | None = None
    """A paper may state no more of its date than this."""

    @property
    def dated(self) -> str:
        return str(self.published or self.year or "")

    @property
    def text(self) -> str:
        return self.words.text

    @property
    def own_blocks(self) -> tuple[Block, ...]:
        """What is copied or quoted, which is one stretch of the page."""
        return (self.words, self.code) if self.code else (self.words,)

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The passage with what it cannot be understood without."""
        return (self.columns, *self.own_blocks) if self.columns else self.own_blocks


class UnreadPage(Struct, frozen=True):
    url: str
    reason: str


class Findings(Struct, frozen=True, omit_defaults=True):
    """The list at one moment. While pages are still arriving, each moment is a new one."""

    pages: tuple[str, ...]
    """The results that it is drawn from."""
    passages: tuple[Finding, ...] = ()
    """Best first."""
    awaited: tuple[str, ...] = ()
    """The pages that have yet to arrive, or had when it was stopped."""
    unread: tuple[UnreadPage, ...] = ()

    @property
    def pages_read(self) -> int:
        return len(self.pages) - len(self.awaited) - len(self.unread)

    def without(self, is_gone: Callable[[str], bool]) -> "Findings":
        """With no word or address of these pages."""

        def kept(urls: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(url for url in urls if not is_gone(url))

        return Findings(
            kept(self.pages),
            tuple(
                replace(finding, copies=kept(finding.copies))
                for finding in self.passages
                if not (is_gone(finding.url) or is_gone(finding.link))
            ),
            kept(self.awaited),
            tuple(page for page in self.unread if not is_gone(page.url)),
        )
