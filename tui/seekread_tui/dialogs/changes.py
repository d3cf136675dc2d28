"""What differs between two texts of a page, in the page's own layout."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from seekread.document.model import Page
from seekread.library.quotes import Quote
from seekread_tui.widgets.chrome import CONTAINER_CSS
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.page_view import Anchor, PageView, Status
from seekread_tui.widgets.typography import MEASURE, MUTED

if TYPE_CHECKING:
    from seekread.updates.revisions import Revision
    from seekread_tui.app import SeekreadApp


async def show_changes(app: SeekreadApp, page: Page | None, quote: Quote | None = None) -> bool:
    """Since the quote, or since the version before. If there are none, it says why and returns False."""
    if page is None:
        app.say("The library has no text of this page.")
        return False
    revision = await app.core.revisions.of(page, quote)
    if revision.comparison.changes:
        await app.push_screen(ChangesScreen(revision, quote))
    else:
        app.say(str(revision))
    return bool(revision.comparison.changes)


class _MarkedText(PageView):
    """Its words are those of two texts at once, so none can be quoted."""

    footer_words: ClassVar[dict[str, str]] = {"next": "next change"}

    def __init__(self, revision: Revision, first: int) -> None:
        super().__init__()
        self.changes, self._at = revision.comparison.changes, first

    @property
    def number(self) -> int:
        """Of the change at the cursor, from 1; otherwise 0."""
        return self._at + 1 if self.changes[self._at].block in self.viewport.stop else 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("keep", "select", "label_links")

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "match" or super().would_act(action, parameters)

    async def action_match(self, direction: int) -> None:
        if self.number:
            at = self._at + direction
        else:
            at = sum(change.block < self.cursor for change in self.changes) - (direction < 0)
        self._at = at % len(self.changes)
        self.place = Anchor(self.changes[self._at].block, self.changes[self._at].start)
        if at != self._at:
            self._say(f"Continued from the {'top' if direction > 0 else 'end'}.")


class ChangesScreen(Screen[None]):
    app: SeekreadApp
    BINDING_GROUP_TITLE = "Changes"
    DEFAULT_CSS = f"""
    ChangesScreen > Vertical {{ {CONTAINER_CSS} }}
    ChangesScreen #since {{ padding: 0 2 1 3; max-width: {MEASURE + 5}; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,D", "leave", "back", id="changes.leave", tooltip="Go back"),
    ]

    def __init__(self, revision: Revision, quote: Quote | None) -> None:
        super().__init__()
        self._revision, self._first = revision, revision.change_in(quote) if quote else 0
        self._text = _MarkedText(revision, self._first)
        self._text.moved = self._moved
        key = Content.assemble(("[-removed-]", "$error"), " ", ("{+added+}", "$success"))
        since = Static(Content.assemble((str(revision), MUTED), "  ", key), id="since")
        self._frame = Vertical(Center(since), self._text)

    def compose(self) -> ComposeResult:
        yield from (self._frame, KeyFooter())

    def on_mount(self) -> None:
        comparison = self._revision.comparison
        self._frame.border_title = Content(f"Changes: {comparison.marked.title or 'Untitled'}")
        change = comparison.changes[self._first]
        self._text.show(comparison.marked, place=Anchor(change.block, change.start))

    def action_leave(self) -> None:
        if self.is_active:  # a held key may arrive twice
            self.dismiss()

    def on_page_view_say(self, event: PageView.Say) -> None:
        self.app.say(event.text)

    def _moved(self, position: Status) -> None:
        number, total = self._text.number, len(self._text.changes)
        parts = [f"change {number} of {total}"] * bool(number) + [f"{position.percent}%"]
        self._frame.border_subtitle = Content(" · ".join(parts))
