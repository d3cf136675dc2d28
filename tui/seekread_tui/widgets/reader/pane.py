"""The reader pane: a result's snippet, then its page or why there is none."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message

from seekread.document.model import Page
from seekread.errors import LibraryError
from seekread.library.likeness import follow
from seekread.library.pages import versions
from seekread.pages.live import leads_within
from seekread.query.findings import Finding
from seekread_providers.errors import SeekreadError
from seekread_tui.background import in_turn, latest
from seekread_tui.frames import held_frames
from seekread_tui.widgets.chrome import CONTAINER_CSS, TICK_SECONDS
from seekread_tui.widgets.page_view import Anchor, PageView, Status
from seekread_tui.widgets.reader import accepting, bindings, failure, further, heading, keeping, landing
from seekread_tui.widgets.reader.contents import choose_section
from seekread_tui.widgets.reader.masthead import Masthead
from seekread_tui.widgets.reader.opening import Opening
from seekread_tui.widgets.reader.trail import Trail
from seekread_tui.widgets.rows import Note, Offer, RowList

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

_SETTLED_SECONDS = 1
_NEED_NO_TEXT = {
    f"reader.{name}" for name in ("next_result", "previous_result", "back", "forward", "width", "reload")
}


class ReaderPane(Vertical):
    app: SeekreadApp
    SCOPED_CSS = False  # some rules turn on the screen's height
    DEFAULT_CSS = f"""
    ReaderPane {{
        display: none; width: 1fr; {CONTAINER_CSS}
        & > Static {{ height: auto; max-height: 40%; padding: 0 2 1 3; text-wrap: nowrap; }}
        & > RowList {{ display: none; padding-left: 1; }}
    }}
    .-tiny ReaderPane > Static {{ display: none; }}
    """
    MODE = "READ"
    BINDING_GROUP_TITLE = "Reader"
    BINDINGS: ClassVar[list[BindingType]] = bindings.BINDINGS

    @dataclass
    class Shown(Message):
        """A page has arrived, and its visit is in history."""

        opening: Opening
        page: Page

    @dataclass
    class Stepped(Message):
        step: int

    class ToggledWidth(Message):
        pass

    class Quoted(Message):
        """The quotes have changed."""

    def __init__(self) -> None:
        super().__init__()
        self.view = PageView()
        self.view.moved = self._moved
        self.opening: Opening | None = None
        self.page: Page | None = None
        self.newer: Page | None = None
        self.error: SeekreadError | None = None
        self.fetching_since: float | None = None
        self._masthead = Masthead(self)
        self._failure: RowList[Any] = RowList()
        self._trail = Trail()
        self._has_versions = False
        self.best: Finding | None = None
        """The passage in the preview."""

    def compose(self) -> ComposeResult:
        yield from (self._masthead, self.view, self._failure)

    @property
    def failed(self) -> bool:
        return bool(self._failure.display)

    @property
    def previewing(self) -> bool:
        return self.page is None and self.fetching_since is None and not self.failed

    def holds(self, opening: Opening) -> bool:
        """Whether this very result is shown or on its way."""
        here = self.opening
        same = here and (here.url, here.search) == (opening.url, opening.search)
        return bool(same and (self.page or self.fetching_since is not None))

    def take_focus(self) -> None:
        self.screen.set_focus(self._failure if self.failed else self.view)

    def preview(
        self, opening: Opening | None, best: Finding | None = None, *, fetching: bool = False
    ) -> None:
        """Show what is known without the page."""
        row = opening.row if opening else None
        is_shown = self.previewing and row and self.opening and (self.opening.row, self.best) == (row, best)
        self.stop()
        self.note_place()
        self.opening, self.page, self.newer, self.error = opening, None, None, None
        self.fetching_since = time.monotonic() if fetching else None
        self.best = best
        if not (is_shown and fetching):
            self.view.show(heading.preview(row, best), terms=opening.terms if opening else ())
        self.border_title = Content("Loading" if fetching else "Preview")
        self.border_subtitle = ""
        self._show_failure([])
        self._masthead.describe()

    def fetch(self, opening: Opening, coming: Awaitable[Page] | None = None) -> None:
        """Get the page and show it. `coming` is a read of it that is already under way."""
        within = self.page and leads_within(self.page, opening.url)
        if self.page and within and not (opening.afresh or opening.via or opening.archived):
            coming = here = asyncio.Future[Page]()
            here.set_result(self.page)
        is_previewed = self.previewing and self.opening and self.opening.row == opening.row
        self.preview(opening, self.best if is_previewed else None, fetching=True)
        # From now, not from when the worker starts: a frame that is begun and dropped delays the next.
        (holding := ExitStack()).enter_context(held_frames(self.app))
        self._fetch(opening, coming, holding)

    def stop(self) -> bool:
        """Stop fetching. False if nothing was on its way."""
        self.workers.cancel_group(self, "_fetch")
        stopped, self.fetching_since = self.fetching_since is not None, None
        if stopped:
            self.border_title = Content("Preview")
            self._masthead.describe()
        return stopped

    def note_place(self) -> None:
        """Keep where reading has got to. It does not wait, so it also works while the app is closing."""
        if self.page and self.opening:
            self.app.core.pages.note_visit(self.page, self.opening.search_id, self.view.cursor)

    async def show(self, opening: Opening, page: Page) -> None:
        lookahead = self.app.core.lookahead
        place, highlight, passage, remark = await landing.landing(opening, page, lookahead)
        self.opening, self.page, self.newer, self.fetching_since = opening, page, None, None
        self._has_versions = False
        self.refresh_bindings()
        ranking = partial(landing.passages, opening, page, lookahead) if opening.query else None
        self.view.show(
            page.document,
            terms=opening.terms,
            highlight=highlight,
            place=place,
            passage=passage,
            ranking=ranking,
        )
        self.border_title = Content(page.document.title or "Untitled")
        self._masthead.introduce(page, remark)

    @latest
    async def mark_quotes(self) -> None:
        if page := self.page:
            with suppress(LibraryError):
                quoted = await self.app.core.quotes.quoted_blocks(page)
                if page is self.page:
                    self.view.set_quoted(quoted)

    def quotes_changed(self) -> None:
        self.mark_quotes()
        self.post_message(self.Quoted())

    def open(self, opening: Opening) -> None:
        self._leave()
        self._trail.ahead.clear()
        self.fetch(opening)

    def glance_at(self, opening: Opening | None, best: Finding | None = None) -> None:
        """Preview the result under the list's cursor, unless it is here already."""
        here = self.opening
        previewed = self.previewing and here and opening and (here.row, self.best) == (opening.row, best)
        if not (previewed or (opening and self.holds(opening))):
            self._leave()
            self.preview(opening, best)

    def awaited_by(self, binding_id: str) -> str:
        needs_text = binding_id.startswith(("reader.", "panes.find")) and binding_id not in _NEED_NO_TEXT
        return "the page" if needs_text and self.fetching_since is not None else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "run_scripts":
            return further.can_run_scripts(self)
        if action == "full_text":
            return further.full_text(self) is not None
        return not (self.failed and action in ("contents", "next_view", "export", "changes"))

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self.page
        needs = {
            "result": self.opening and self.opening.search,
            "travel": self._trail.behind if parameters == (-1,) else self._trail.ahead,
            "changes": page and (self.newer or self._has_versions),
            "accept": page and page.unaccepted,
            "next_view": page and page.document.media == "html",
            "export": page,
            "reference": page,
        }
        return bool(needs.get(action, True))

    def find(self, text: str) -> None:
        self.view.find(text)

    def cancel(self) -> bool:
        """Give up on a link, or leave a selection or finding. False if the way back is to the results."""
        if not (self.stop() or self.failed):
            return self.view.cancel()
        if from_link := bool(self.opening and self.opening.referrer and self._trail.behind):
            self.action_travel(-1)
        return from_link

    def action_result(self, step: int) -> None:
        self.post_message(self.Stepped(step))

    def action_full_width(self) -> None:
        self.post_message(self.ToggledWidth())

    def action_travel(self, step: int) -> None:
        if there := self._trail.travel(step, self._here() if self.page else None):
            self.fetch(there)
        else:
            self.app.say(f"There is no page {'before' if step < 0 else 'after'} this one.")

    def action_reload(self) -> None:
        if self.page and self.newer:
            self._replace(self.page, self.newer)
        elif here := self._here():
            self.fetch(replace(here, afresh=True, via=None))  # only a row that says so spends money

    def action_run_scripts(self) -> None:
        if self.opening:
            self.fetch(replace(self.opening, via="browser", archived=False))

    def action_full_text(self) -> None:
        if opening := further.full_text(self):
            self.open(opening)

    @in_turn
    async def action_accept(self) -> None:
        page = self.page
        if not (page and page.unaccepted):
            self.app.say("There is no new text to accept.")
        elif chosen := await accepting.choose(self, page):
            self._replace(page, chosen)

    @in_turn
    async def action_changes(self) -> None:
        from seekread_tui.dialogs.changes import show_changes

        if (page := self._page()) and self.opening:
            await show_changes(self.app, self.newer or page, self.opening.quote)

    @in_turn
    async def action_next_view(self) -> None:
        page = self._page()
        if page and page.document.media != "html":
            self.app.say("Only an HTML page has other views.")
        elif page:
            self._replace(page, await self.app.core.pages.next_view(page))

    @in_turn
    async def action_contents(self) -> None:
        if page := self._page():
            block = await choose_section(self.app, page.document, self.view.cursor)
            if block is not None and page is self.page:
                self.view.go_to(block)

    def action_export(self) -> None:
        from seekread_tui.dialogs.saving import save_page

        if page := self._page():
            save_page(self.app, page.document)

    @in_turn
    async def action_reference(self) -> None:
        from seekread_tui.dialogs.reference import review

        if page := self._page():
            await review(self.app, page, partial(self.app.core.references.of, page))
            self._masthead.identify()

    def on_resize(self) -> None:
        self._masthead.describe()

    def on_unmount(self) -> None:
        self.note_place()

    def on_page_view_follow(self, event: PageView.Follow) -> None:
        if (page := self.page) and (origin := self.opening):
            self.open(Opening(event.url, referrer=further.as_referrer(page), search=origin.search))

    def on_page_view_keep(self, event: PageView.Keep) -> None:
        if event.action == "copy":
            self.app.copy(event.text)
        elif (page := self._page()) and self.opening:
            keeping.keep(self, event, page, self.opening)

    @in_turn
    async def _replace(self, page: Page, other: Page) -> None:
        """Show another text of the same page, at the same words where it has them."""
        if page is self.page and self.opening:
            block = await asyncio.to_thread(
                follow, page.document.blocks, self.view.cursor, other.document.blocks
            )
            if page is self.page:
                await self.show(
                    replace(
                        self.opening, place=Anchor(block), there=(), version="", view=other.document.view
                    ),
                    other,
                )
                self._annotate(other)

    def _moved(self, position: Status) -> None:
        subtitle = heading.of_position(position) if self.page else ""
        if subtitle != self.border_subtitle:
            self.border_subtitle = Content(subtitle)
        self._note_place_soon()

    @latest
    async def _fetch(self, opening: Opening, coming: Awaitable[Page] | None, holding: ExitStack) -> None:
        pages, ticking = self.app.core.pages, self.set_interval(TICK_SECONDS, self._masthead.describe)
        try:
            with holding:
                page = await (coming or opening.read(pages))
                if opening.quote and not opening.afresh:
                    page = await self.app.core.quotes.page_with(opening.quote, page)
                await self.show(opening, page)
                still_holding = holding.pop_all()
        except SeekreadError as error:
            self.fetching_since, self.error = None, error
            self.border_title = Content("Not read")
            cause, snippet = failure.explained(self, error, opening), failure.snippet_of(opening)
            self._show_failure([*cause, *snippet])
            self._masthead.describe()
            if others := await failure.other_sources(self, error, opening):
                self._show_failure([*cause, *others, *snippet])
            return
        finally:
            ticking.stop()
        try:
            with still_holding:  # until the screen has heard what must be laid out anew
                await self.wait_for_refresh()
            await self.wait_for_refresh()  # and the text is painted before the rest is done
        finally:
            pages.note_visit(page, opening.search_id)
            self.post_message(self.Shown(opening, page))
        self._annotate(page)
        if page.saved and (newer := await pages.check(page)):
            self.newer = newer if newer.unaccepted or not newer.warning else None
            self._masthead.alert(accepting.news(self, newer))
            self.refresh_bindings()

    @latest
    async def _annotate(self, page: Page) -> None:
        """Add what the library knows of the page."""
        core = self.app.core
        self._masthead.identify()
        self.mark_quotes()
        with suppress(LibraryError):
            await core.pages.until_saved(page)
            if len(await core.library.run(versions, page.address)) > 1 and page is self.page:
                self._has_versions = True
                self.refresh_bindings()

    def _show_failure(self, rows: list[Note | Offer]) -> None:
        if not (rows or self.failed):
            return
        had_focus = self.screen.focused in (self.view, self._failure)
        self._failure.set_rows(rows, self._failure.index if self.failed else None)
        self._failure.display, self.view.display = bool(rows), not rows
        if had_focus:
            self.take_focus()
        self.refresh_bindings()

    @latest
    async def _note_place_soon(self) -> None:
        await asyncio.sleep(_SETTLED_SECONDS)
        self.note_place()

    def _leave(self) -> None:
        """Remember this page and its place, for going back."""
        if self.page and (here := self._here()):
            self._trail.behind.append(here)

    def _here(self) -> Opening | None:
        if not (self.opening and self.page):
            return self.opening
        return self.opening.resumed(self.page, self.view.place)

    def _page(self) -> Page | None:
        if not self.page:
            self.app.say("The page has not arrived.")
        return self.page
