"""The workspace: which panes show, and how a result, a passage or a bookmark leads to one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget

from seekread import addresses
from seekread.library import visits
from seekread.library.bookmark import Bookmark
from seekread.pages import (
    reader,  # noqa: F401 (loaded with this module, off the event loop)
)
from seekread.query import targets
from seekread.query.outcome import Row
from seekread_tui.background import background, in_turn
from seekread_tui.browser import is_for_browser, open_in_browser
from seekread_tui.widgets.answer import AnswerPane
from seekread_tui.widgets.asking import Asking
from seekread_tui.widgets.find import FindBar
from seekread_tui.widgets.folder import FolderAdder
from seekread_tui.widgets.page_view import Anchor, PageView
from seekread_tui.widgets.passages.pane import PassagesPane
from seekread_tui.widgets.reader.opening import Opening
from seekread_tui.widgets.reader.pane import ReaderPane
from seekread_tui.widgets.results.ahead import ResultsAhead
from seekread_tui.widgets.results.pane import ResultsPane

if TYPE_CHECKING:
    from seekread.search.searcher import Search
    from seekread_tui.app import SeekreadApp
    from seekread_tui.start import Start

SIDE_BY_SIDE_FROM = 110
_PAGE_FIRST_SECONDS = 0.1
"""How long a page from the command line has the processor to itself, before the backends are loaded."""


class Workspace(Horizontal):
    app: SeekreadApp
    BINDING_GROUP_TITLE = "Outside fields"
    DEFAULT_CSS = """
    Workspace {
        & > #list { width: 1fr; }
        &.-split > #list, &.-split > PassagesPane { width: 38%; min-width: 44; max-width: 72; }
        &.-split.-answered > #list { width: 48%; max-width: 92; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h,left", "go(False)", "results", False, id="panes.left", tooltip="Go to the results"),
        Binding("l,right", "go(True)", "reader", False, id="panes.right", tooltip="Go to the reader"),
        Binding(
            "p",
            "passages",
            "passages",
            id="panes.passages",
            tooltip="Show the best passages across the results",
        ),
        Binding("slash", "find", "find", id="panes.find", tooltip="Find in this pane"),
        Binding("escape", "back", "back", id="panes.back", tooltip="Cancel loading, or go back one level"),
        Binding("q", "close", "quit", False, id="panes.close", tooltip="Go back, or quit from the results"),
        Binding("r", "ask_again", "again", id="panes.again", tooltip="Ask again, and mark what is new"),
        Binding("B", "other_backend", "backend", False, id="panes.backend", tooltip="Ask another backend"),
        Binding("o", "browser", "browser", False, id="panes.browser", tooltip="Open in the browser"),
        Binding("u", "app.undo", "undo", False, id="panes.undo", tooltip="Undo a quote or a site rule"),
        Binding("E", "unadded", show=False, id="panes.unadded", tooltip="List the files that were not added"),
    ]

    @dataclass
    class Retyped(Message):
        """The query box should show this."""

        typed: str

    @dataclass
    class Adding(Message):
        """How adding a folder stands."""

        text: str

    @dataclass
    class Progressed(Message):
        """Something has happened to the search for this query, or to its quotes."""

        typed: str | None

    def __init__(self) -> None:
        super().__init__()
        self.answer, self.results, self.reader = AnswerPane(), ResultsPane(), ReaderPane()
        self.passages = PassagesPane()
        self._list, self._find_bar = Vertical(self.answer, self.results, id="list"), FindBar()
        self._reading = self._searching = False
        self._list_pane: Widget = self.results
        """Of the answer, the results and the passages, the one that going back from the reader leads to."""
        self._cursor: tuple[Search | None, str | None] = (None, None)
        self._ahead = ResultsAhead(self.results, self._preview)
        self.asking, self._folder = Asking(self), FolderAdder(self)

    def compose(self) -> ComposeResult:
        yield from (self._list, self.passages, self.reader, self._find_bar)

    def panes(self) -> list[Widget]:
        """Those that Tab stops at."""
        if self._in_passages:
            return [self.passages, *([self.reader] if self.reader.page else [])]
        answer = [self.answer] if self.answer.display else []
        return [*answer, self.results, *([self.reader] if self.reader.opening else [])]

    def enter(self, pane: Widget | None) -> None:
        """Give a pane the focus: with None, the one that had it last."""
        last = self._list_pane if self._in_passages or self._list_pane.display else self.results
        pane = pane or (self.reader if self._reading else last)
        self._reading = pane is self.reader
        self._list_pane = self._list_pane if self._reading else pane
        if not self._in_passages:
            self.passages.stop()
        self._arrange()
        if pane is self.reader:
            self.reader.take_focus()
        else:
            self.screen.set_focus(pane)

    def read(self, opening: Opening) -> None:
        self.reader.open(opening)
        self.enter(self.reader)

    def read_result(self, row: Row) -> None:
        """As `read`, but a result that is open or on its way is left as it is."""
        if not self.reader.holds(opening := self.results.opening_of(row)):
            self.reader.open(opening)
        self.enter(self.reader)

    def recheck(self) -> None:
        """Settings or the library may have changed behind the panes."""
        self.results.recheck()
        self.reader.mark_quotes()
        self.passages.mark_quotes()

    def begin(self, start: Start) -> None:
        """Do what the command line asked for."""
        self.app.core.pages.on_warning = lambda warning: self.app.say(warning, error=True)
        if start.page:
            self.reader.fetch(Opening(start.text, "user"), start.page)
            self.enter(self.reader)
            self.set_timer(_PAGE_FIRST_SECONDS, self.results.recheck)
            return
        self.results.recheck()
        if start.kind == "folder":
            self.add_folder(start.text)
        elif start.text:
            self.post_message(self.Retyped(start.text))
            self.asking.ask(start.text)

    @in_turn
    async def go_to(self, place: Bookmark) -> None:
        """Bring back a search, a page, or a page beside the search that led to it, with no request."""
        core, search_id = self.app.core, place.search_id
        if place.address and not search_id:
            search_id = await core.library.run(visits.last_search, place.address)
        search = await core.searcher.restore(search_id, looking=not place.address) if search_id else None
        # A quote is opened to be read, and last week's results must not take the place of today's.
        shows_results = search and not (place.quote and self.results.search)
        if search and shows_results:
            self.enter(self.results)
            urls = [row.url for row in search.outcome.rows]
            self.results.restore(search, await core.library.run(visits.marks, search.id, urls))
            self.post_message(self.Retyped(search.outcome.typed))
        if not place.address:
            self.enter(self.results)
            return
        row = self.results.select_address(place.address) if shows_results else None
        opening = self.results.opening_of(row) if row else Opening(place.address)
        if search:
            opening = replace(opening, search=search)
        if place.quote or place.block is not None:
            opening = replace(
                opening,
                words=place.words,
                quote=place.quote,
                version=place.version,
                archived=place.archived,
                place=None if place.quote else Anchor(place.block or 0),
            )
        self.read(opening)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            is_deeper = self._reading or self._in_passages or self.answer.has_focus
            return is_deeper or self.results.searching or bool(self.results.sought)
        if action == "passages":
            return bool(self.results.search) and not self.passages.has_focus
        return not (action == "find" and self._reading and self.reader.failed)

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        search, opening = self.results.search, self.reader.opening
        needs = {
            "go": opening and not self._reading if parameters == (True,) else self._reading,
            "passages": not self.results.failed,
            "find": self._reading or (search and not self.results.failed),
            "ask_again": search,
            "other_backend": search,
            "browser": opening,
            "unadded": self._folder.failures,
        }
        return bool(needs.get(action, True))

    def action_go(self, right: bool) -> None:
        if not right:
            self.enter(self.passages if self._in_passages and self._reading else self.results)
        elif self.passages.has_focus:
            self.passages.action_choose()
        elif self.reader.opening:
            self.enter(self.reader)

    def action_passages(self) -> None:
        if (search := self.results.search) and not self.results.failed:
            self.passages.show(search)
            self.enter(self.passages)
        else:
            self.app.say("There are no results to read.")

    async def action_find(self) -> None:
        if self._reading:
            self._find_bar.begin("the page", self.reader.find)
        elif self._in_passages:
            self._find_bar.begin("the passages", self.passages.find)
        elif self.answer.has_focus:
            self._find_bar.begin("the answer", self.answer.find)
        elif self.results.search:
            self._find_bar.begin("the results", self.results.find)
        else:
            await self.app.action_library()

    def action_back(self) -> None:
        if self._reading:
            if not self.reader.cancel():
                self._leave_reader()
        elif self._in_passages:
            if not self.passages.cancel():
                self.enter(self.results)
        elif not (self.answer.has_focus and self.answer.cancel()) and not self.results.cancel():
            self.enter(self.results)

    async def action_close(self) -> None:
        if self._reading and self.results.search:
            self.reader.stop()
            self._leave_reader()
        elif self._in_passages:
            self.enter(self.results)
        else:
            await self.app.action_quit()

    def action_ask_again(self) -> None:
        self.asking.again()

    @in_turn
    async def action_other_backend(self) -> None:
        await self.asking.another_backend()

    @background
    async def action_browser(self) -> None:
        page, opening, row = self.reader.page, self.reader.opening, self.results.row
        shown = page.document.url if page else opening.url if opening else ""
        listed = self.passages.address if self._in_passages else row and row.url
        if not (url := listed if listed and not self.reader.has_focus_within else shown):
            return
        url = targets.locate(url)
        if not is_for_browser(url):
            self.app.say("Of your own files, only HTML and PDF go to the browser.")
        elif await open_in_browser(url):
            self.app.say("Opened in the browser.")
        else:
            self.app.copy(addresses.without_credentials(url), "There is no browser here.")

    @in_turn
    async def action_unadded(self) -> None:
        await self._folder.list_failures()

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is not self.screen.focused or event.widget is self._find_bar:
            return
        self._reading = self.reader in event.widget.ancestors
        if not self._reading:
            self._list_pane = event.widget
        elif self.reader.previewing and (row := self.results.row):
            self.read_result(row)

    def on_results_pane_read(self, event: ResultsPane.Read) -> None:
        self.read_result(event.row)

    def on_results_pane_changed(self) -> None:
        search, row = self.results.search, self.results.row
        self.answer.show_answer(search.outcome.answer if search else None)
        # The page that is open stays until the cursor leaves its row.
        before, self._cursor = self._cursor, (search, row.url if row else None)
        self._preview(moved=before != self._cursor)
        self._ahead.follow_cursor()
        self.passages.search_changed.set()
        self._arrange()
        if self._searching != self.results.searching:
            self._searching = self.results.searching
            self.refresh_bindings()
        self.post_message(self.Progressed(search.outcome.typed if search else None))

    def on_passages_pane_downloading(self, event: PassagesPane.Downloading) -> None:
        if not event.text:  # it has ended
            self._ahead.start_again()

    def on_answer_pane_cited(self, event: AnswerPane.Cited) -> None:
        search, citation = self.results.search, event.citation
        assert search
        row = self.results.select_address(citation.url.partition("#")[0])
        self.read(Opening(citation.url, search=search, row=row, cited=citation.cited_text))

    def on_reader_pane_stepped(self, event: ReaderPane.Stepped) -> None:
        if self._in_passages and (opening := self.passages.step(event.step)):
            self.read(opening)
        elif not self._in_passages and (row := self.results.step(event.step)):
            self.read_result(row)
        else:
            self.app.say(f"There is no {'next' if event.step > 0 else 'earlier'} result.")

    def on_reader_pane_toggled_width(self) -> None:
        self.reader.view.full_width = not self.reader.view.full_width
        self._arrange()

    def on_reader_pane_shown(self, event: ReaderPane.Shown) -> None:
        row, published = event.opening.row, event.page.document.published
        if self._reading and event.opening is self.reader.opening:
            row = self.results.select_address(event.opening.url.partition("#")[0])
        if row and published:
            self.results.correct_date(row.url, published)
        if event.opening.query:
            self.passages.models.tell_of_damage()
        self.results.recheck()

    def on_reader_pane_quoted(self) -> None:
        self.recheck()

    def on_passages_pane_changed(self) -> None:
        self.recheck()

    def on_passages_pane_read(self, event: PassagesPane.Read) -> None:
        self.read(event.opening)

    def on_passages_pane_abandoned(self) -> None:
        if self.passages.has_focus:  # what went wrong is told there
            self.enter(self.results)

    def on_page_view_say(self, event: PageView.Say) -> None:
        self.app.say(event.text)

    def on_results_pane_asked(self, event: ResultsPane.Asked) -> None:
        self.asking.search_for(event.typed, confirmed=True)

    def on_results_pane_reopened(self, event: ResultsPane.Reopened) -> None:
        self.go_to(Bookmark(event.search_id, event.address))

    @background
    async def add_folder(self, folder: str) -> None:
        await self._folder.add(folder)

    @property
    def _in_passages(self) -> bool:
        """Whether they stand in the place of the results."""
        return self._list_pane is self.passages

    def _preview(self, *, moved: bool = False) -> None:
        row = self.results.row
        if self.results.search and not self._reading and (moved or self.reader.previewing):
            opening, best = (self.results.opening_of(row), self._ahead.best_of(row)) if row else (None, None)
            self.reader.glance_at(opening, best)

    def _leave_reader(self) -> None:
        self._reading = False
        self.enter(None)

    def _arrange(self) -> None:
        has_both = self.results.search and self.reader.opening and (self._reading or not self._in_passages)
        split = bool(has_both and self.size.width >= SIDE_BY_SIDE_FROM and not self.reader.view.full_width)
        self._list.display = (split or not self._reading) and not self._in_passages
        self.passages.display = (split or not self._reading) and self._in_passages
        self.reader.display = split or self._reading
        self.set_class(split, "-split")
        self.set_class(bool(self.answer.display), "-answered")
