"""The results pane: running a search, and what can be done to its list."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from seekread.addresses import site_of
from seekread.errors import LibraryError
from seekread.library import history, visits
from seekread.query import papers
from seekread.query.outcome import Row
from seekread.search import summary
from seekread.search.rules import list_holding
from seekread_tui.background import background, in_turn, latest
from seekread_tui.keyboard.actions import numbered
from seekread_tui.widgets.chrome import PANE_CSS, TICK_SECONDS
from seekread_tui.widgets.reader.opening import Opening
from seekread_tui.widgets.results import states
from seekread_tui.widgets.results.drawing import Listed
from seekread_tui.widgets.results.listing import Listing
from seekread_tui.widgets.results.remedies import SettingsOffer
from seekread_tui.widgets.rows import RowList

if TYPE_CHECKING:
    from seekread.search.searcher import Search
    from seekread_tui.app import SeekreadApp

_RECENT = 10
_ROOMY_LINES = 24
_CUT_OFF = {"unreachable", "timeout", "not_allowed"}


class ResultsPane(RowList[Listed]):
    app: SeekreadApp
    DEFAULT_CSS = f"ResultsPane {{ {PANE_CSS} }}"
    BINDING_GROUP_TITLE = "Results"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "read", id="results.read", tooltip="Read the result"),
        *numbered("read", "results.read", "Read result"),
        Binding("y", "copy", "copy", False, id="results.copy", tooltip="Copy the result's address"),
        Binding("S", "toggle_order", "sort", False, id="results.sort", tooltip="Sort by date or by rank"),
        Binding("plus", "rule('raised')", "raise", False, id="results.raise", tooltip="Raise this site"),
        Binding("minus", "rule('lowered')", "lower", False, id="results.lower", tooltip="Lower this site"),
        Binding("x", "rule('blocked')", "block", False, id="results.block", tooltip="Block this site"),
        Binding("X", "toggle_hidden", "hidden", False, id="results.hidden", tooltip="Show hidden results"),
        Binding("M", "more", "more", False, id="results.more", tooltip="Load more results"),
        Binding("asterisk", "pin", "pin", False, id="results.pin", tooltip="Pin this query, or unpin it"),
    ]

    class Changed(Message):
        """The search, or the row at the cursor, may be different."""

    @dataclass
    class Read(Message):
        row: Row

    @dataclass
    class Asked(Message):
        """The user chose to search for this."""

        typed: str

    @dataclass
    class Reopened(Message):
        """The user chose an earlier search, or a saved page."""

        search_id: int | None = None
        address: str | None = None

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._recent: Sequence[history.Entry] = ()
        self._ever_asked = 0
        self._steered = False
        """Until the user moves it, the cursor stays on the best row as the ranking changes."""

    @property
    def search(self) -> Search | None:
        return self.listing.search if self.listing else None

    @property
    def sought(self) -> str:
        return self.listing.sought if self.listing else ""

    @property
    def row(self) -> Row | None:
        return self.current.row if self.current else None

    @property
    def listed(self) -> dict[int, Listed]:
        """The results, by their index among all the rows."""
        return {index: row for index, row in enumerate(self.rows) if isinstance(row, Listed)}

    @property
    def searching(self) -> bool:
        return bool(self.search and not self.search.outcome.done)

    @property
    def failed(self) -> bool:
        return bool(self.search and self.search.outcome.done and not self.listed)

    @property
    def settings_page(self) -> str | None:
        """The page that a row offers, the one at the cursor before any other."""
        at_cursor = [] if self.index is None else [self.rows[self.index]]
        return next((row.page for row in (*at_cursor, *self.rows) if isinstance(row, SettingsOffer)), None)

    def awaited_by(self, binding_id: str) -> str:
        needs_rows = binding_id.startswith(("results.", "list."))
        return "the results" if needs_rows and self.searching and not (self.listed or self.sought) else ""

    def draw(self, row: Listed, width: int, selected: bool) -> list[Content]:
        assert self.listing
        return self.listing.draw(row, width, selected=selected)

    def ask(self, typed: str) -> None:
        self.post_message(self.Asked(typed))

    def reopen(self, search_id: int | None = None, address: str | None = None) -> None:
        self.post_message(self.Reopened(search_id, address))

    def start(self, search: Search, earlier: Sequence[Row] = ()) -> None:
        self._take(search, again=bool(earlier))
        self._follow_search(partial(self.app.core.searcher.run, search, earlier=earlier))

    def restore(self, search: Search, marks: dict[str, visits.Marks]) -> None:
        self.workers.cancel_group(self, "_follow_search")
        self._take(search, restored=True).marks = marks

    def cancel(self) -> bool:
        """Stop searching, or else stop finding. False if there was neither."""
        if self.sought:
            self.find("")
            return True
        return self.searching and bool(self.workers.cancel_group(self, "_follow_search"))

    def find(self, text: str) -> None:
        if self.listing:
            self.listing.sought = text.strip()
            self._changed()

    def step(self, step: int) -> Row | None:
        """Move to the next or previous result, if there is one."""
        listed = self.listed
        beyond = [index for index in listed if self.index is None or (index - self.index) * step > 0]
        if not beyond:
            return None
        self.select(min(beyond) if step > 0 else max(beyond))
        return self.row

    def opening_of(self, row: Row) -> Opening:
        assert self.listing
        return Opening.of_result(self.listing.search, row, self.listing.marks.get(row.url))

    def select_address(self, address: str) -> Row | None:
        for index, listed in sorted(self.listed.items(), key=lambda pair: pair[0] != self.index):
            if listed.row.url.partition("#")[0] == address:
                self.select(index)
                return listed.row
        return None

    @latest
    async def recheck(self) -> None:
        """Catch up with the library and the settings: recent queries, marks and site rules."""
        core, listing = self.app.core, self.listing
        if listing is None:
            self._recent = await core.library.run(history.fruitful, _RECENT, core.current.project)
            self._ever_asked = len(await core.library.run(history.fruitful, _RECENT))
        else:
            search = listing.search
            with suppress(LibraryError):  # saving the search has said why
                urls = [row.url for row in search.outcome.rows]
                listing.marks = await core.library.run(visits.marks, search.id, urls)
            core.searcher.apply_rules(search)
        self._changed()

    @background
    async def correct_date(self, url: str, published: date) -> None:
        if (search := self.search) and self.app.core.searcher.correct_date(search, url, published):
            self._changed()
            await self.app.core.searcher.save(search)

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        outcome = self.search.outcome if self.search else None
        match action:
            case "read":
                return any((listed.number,) == parameters for listed in self.listed.values())
            case "copy" | "rule" | "toggle_order":
                return self.row is not None
            case "toggle_hidden":
                return bool(outcome and outcome.hidden)
            case "pin":
                return bool(self.search and self.search.id)
            case "more":
                return bool(outcome and outcome.has_more)
        return self.searching or super().would_act(action, parameters)

    def action_read(self, number: int) -> None:
        for index, listed in self.listed.items():
            if listed.number == number:
                self.select(index)
                self.action_choose()
                return
        self.app.say(f"There is no result {number}.")

    def action_copy(self) -> None:
        if self.row:
            self.app.copy(self.row.shown_url)

    def action_toggle_order(self) -> None:
        if self.listing:
            self.listing.newest_first = not self.listing.newest_first
            self._changed(keep=False)

    def action_toggle_hidden(self) -> None:
        if not (self.listing and self.listing.search.outcome.hidden):
            self.app.say("Nothing is hidden.")
            return
        self.listing.with_hidden = not self.listing.with_hidden
        self._changed()
        if self.listing.with_hidden:
            self.select(next((index for index, listed in self.listed.items() if listed.row.hidden), None))

    def action_more(self) -> None:
        if self.search and self.search.outcome.has_more and not self.searching:
            self._steered = True
            if not self.current:
                self.select(max(self.listed, default=None))
            self._follow_search(partial(self.app.core.searcher.more, self.search))
        elif not self.searching:
            self.app.say("There are no more results.")

    @in_turn
    async def action_pin(self) -> None:
        library = self.app.core.library
        if not (self.search and (entry := await library.run(history.entry, self.search.outcome.typed))):
            self.app.say("There is no query to pin.")
            return
        await library.run(history.pin, entry.search_id, not entry.pinned)
        key = self.app.key_for("app.updates", "U")
        pinned = f"Pinned{' for this run' * self.app.core.launch.private}."
        self.app.say("Unpinned." if entry.pinned else f"{pinned} {key} asks it again, and shows what is new.")

    def action_rule(self, rule: str) -> None:
        """Put the site on one of the user's lists or, if it is on it or on the opposite one, take it off."""
        if self.row and (site := site_of(self.row.url)):
            listed = list_holding(site, rule, self.app.core.settings)
            self._change_list(listed or rule, site, add=not listed, undoable=True)

    def on_resize(self) -> None:
        self.gap = int(self.size.height >= _ROOMY_LINES or self.size.width < 60 <= self.app.size.width)
        if not self.search:
            self._rebuild()

    def on_row_list_highlighted(self) -> None:
        self._label()
        self._steered = True
        self.post_message(self.Changed())

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self._steered = True
        self.post_message(self.Read(event.row.row))

    def _take(self, search: Search, *, restored: bool = False, again: bool = False) -> Listing:
        newest_first = again and bool(self.listing and self.listing.newest_first)
        self.listing, self._steered = Listing(search, restored=restored, newest_first=newest_first), False
        self._changed(keep=False)
        return self.listing

    def _rebuild(self, *, keep: bool = True) -> None:
        """Make the rows again. The cursor keeps its result or, if that has gone, its place."""
        before = self.current
        if self.listing:
            rows = list(self.listing.rows(self))
        else:
            rows = list(states.welcome(self._recent, self._ever_asked, self.reopen, self.size.width))
        listed = [(index, row) for index, row in enumerate(rows) if isinstance(row, Listed)]
        index = self.index if keep else None
        if listed and before and keep:
            same = (index for index, row in listed if before.row.url in papers.addresses_of(row.row))
            index = next(same, listed[min(before.number, len(listed)) - 1][0])
        elif listed and not (keep and self.listed):
            index = None
        if listed and index is None:  # an offer may stand above the results
            self.set_rows(rows)
            index = listed[0][0]
        self.set_rows(rows, index)
        self._label()

    def _label(self) -> None:
        listing = self.listing
        self.border_title = Content(listing.title(self.current, len(self.listed)) if listing else "")
        self.border_subtitle = Content(summary.describe_hidden(listing.search.outcome) if listing else "")

    def _changed(self, *, keep: bool = True) -> None:
        self._rebuild(keep=keep)
        self.post_message(self.Changed())

    @latest
    async def _follow_search(self, ask: Callable[[Callable[[], None]], Awaitable[None]]) -> None:
        listing = self.listing
        assert listing
        search = listing.search

        def changed() -> None:
            if search is self.search and self.is_attached:
                self._changed(keep=self._steered)

        listing.started, listing.limited_at = time.monotonic(), {}
        ticking = self.set_interval(TICK_SECONDS, self._rebuild)
        try:
            await ask(changed)
        finally:
            ticking.stop()
        if search.warning:
            self.app.say(search.warning, error=True)
        elif search.outcome.failed and any(
            r.failure and r.failure.kind in _CUT_OFF for r in search.outcome.reports
        ):
            reply = await self.app.core.ranker.recall.search(replace(search.outcome.query, count=5))
            listing.saved_matches = reply.results
        self.recheck()

    @in_turn
    async def _change_list(self, rule: str, site: str, *, add: bool, undoable: bool = False) -> None:
        core = self.app.core
        change = core.settings_file.add if add else core.settings_file.remove
        await core.current.change(change, f"search.{rule}_domains", site)
        if self.search:
            core.searcher.apply_rules(self.search)
        self._changed()
        done = f"{site} is {'now' if add else 'no longer'} {rule}."
        if undoable:
            self.app.did(done, partial(self._change_list, rule, site, add=not add))
        else:
            self.app.say(done)
