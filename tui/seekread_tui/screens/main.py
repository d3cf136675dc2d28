"""The main screen: the query box and its hints, over the workspace."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Input, Static

from seekread.errors import LibraryError
from seekread_tui import tuning
from seekread_tui.background import background
from seekread_tui.frames import held_frames
from seekread_tui.screens import late
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.hints import HintRow
from seekread_tui.widgets.query import QueryBox, Suggestions
from seekread_tui.widgets.rows import RowList
from seekread_tui.widgets.tally import Tally

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp
    from seekread_tui.widgets.passages.pane import PassagesPane
    from seekread_tui.widgets.workspace import Workspace

_START_SECONDS = 0.2
_SETTLING_SECONDS = 2


class MainScreen(Screen[None], inherit_bindings=False):
    app: SeekreadApp
    AUTO_FOCUS = "QueryBox"
    ALLOW_SELECT = False
    BINDING_GROUP_TITLE = "Everywhere"
    VERTICAL_BREAKPOINTS = [(0, "-tiny"), (12, "-short"), (20, "-tall"), (30, "-roomy")]  # noqa: RUF012 (per instance)
    DEFAULT_CSS = """
    MainScreen {
        layers: below above; overflow: hidden;
        & > #asking { height: auto; }
        & #top { height: 1; }
        & #prompt { width: 3; padding-left: 1; color: $text-muted; }
        & #top:focus-within #prompt { color: $primary; text-style: bold; }
        &.-tiny HintRow:blur { max-height: 0; }
        &.-short ReaderPane > Static { padding: 0 2 0 3; }
        &.-roomy > #asking { border: round $border-blurred; }
        &.-roomy > #asking:focus-within { border: round $border; }
        &.-roomy > Suggestions { offset: 0 4; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "tab",
            "cycle(1)",
            "next",
            False,
            id="main.next",
            tooltip="Go to the next of query, hints, results and reader",
        ),
        Binding(
            "shift+tab", "cycle(-1)", "previous", False, id="main.previous", tooltip="Go to the one before"
        ),
        Binding("s", "write(True)", "search", id="main.search", tooltip="Type a new query"),
        Binding("i", "write(False)", "edit", False, id="main.edit", tooltip="Edit the query"),
        Binding("escape", "leave_query", "leave", False, id="main.leave", tooltip="Leave the query box"),
    ]

    def __init__(self, height: int) -> None:
        # Textual would set this class only after a first layout, and then lay everything out again.
        super().__init__(classes=max(step for step in self.VERTICAL_BREAKPOINTS if step[0] <= height)[1])
        self._furnishing = self._warmed = False
        self._ready: Workspace | None = None
        self._suggestions = Suggestions()
        self.query_box, self.hints, self.tally = QueryBox(self._suggestions), HintRow(), Tally()
        self._workspace: asyncio.Future[Workspace] = asyncio.get_running_loop().create_future()

    def compose(self) -> ComposeResult:
        top = Horizontal(Static("❯", id="prompt"), self.query_box, self.tally, id="top")
        yield from (Vertical(top, self.hints, id="asking"), self._suggestions, KeyFooter())

    def on_mount(self) -> None:
        self.hints.show("", None)
        if self.app.start.text:
            self._furnish_once()
        else:
            self.call_after_refresh(self._furnish_once)

    async def workspace(self) -> Workspace:
        # A key may come before the first frame, and its handler holds up this screen's own callbacks.
        self._furnish_once()
        return await asyncio.shield(self._workspace)

    def _furnish_once(self) -> None:
        if not self._furnishing:
            self._furnishing = True
            self._furnish()

    @background
    async def _furnish(self) -> None:
        """The rest of the app loads once the query box takes keys, or at once if nothing need be typed."""
        try:
            with held_frames(self.app, _START_SECONDS if self.app.start.text else 0):
                workspace = (await asyncio.to_thread(late.workspace))()
                with suppress(LibraryError):  # whatever fails to be saved says so itself
                    await self.app.core.projects.resume()
                await self.mount(workspace, after=self.query_one("#asking"))
                self._ready = workspace
                self._workspace.set_result(workspace)
                workspace.begin(self.app.start)
        finally:
            self._workspace.cancel()  # if the app stopped first, nothing may go on waiting for it
        tuning.for_a_furnished_screen()
        self.set_timer(_SETTLING_SECONDS, self._keep_the_library_indexed)

    @background
    async def _keep_the_library_indexed(self) -> None:
        await asyncio.to_thread(import_module, "seekread.ranker.ranker")
        self.app.core.ranker.indexer.keep_up()

    @background
    async def _warm_up(self) -> None:
        """Get ready for a search and its first page while the user is still typing."""
        await self.workspace()
        for module in ("seekread.search.searcher", "seekread.pages.routes", "seekread.pages.quoting"):
            await asyncio.to_thread(import_module, module)
        self.app.core.pages.warm()
        self.app.core.ranker.warm()
        await self.app.core.services.warm_up()

    def show_hints(self) -> None:
        search = self._ready.results.search if self._ready else None
        self.hints.show(self.query_box.value, search.outcome if search else None)
        if self._ready:
            self.hints.trace()

    async def action_cycle(self, step: int) -> None:
        workspace = await self.workspace()
        stops = [self.query_box, self.hints, *workspace.panes()]
        here = next(
            (i for i, stop in enumerate(stops) if self.focused and stop in self.focused.ancestors_with_self),
            0,
        )
        following = stops[(here + step) % len(stops)]
        if following in (self.query_box, self.hints):
            self.set_focus(following)
        else:
            workspace.enter(following)

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_asking = self.focused in (self.query_box, self.hints)
        return {"leave_query": is_asking, "write": self.focused is not self.query_box}.get(action, True)

    def action_write(self, afresh: bool) -> None:
        self.query_box.put("" if afresh else self.query_box.value)
        self.set_focus(self.query_box)

    async def action_leave_query(self) -> None:
        workspace = await self.workspace()
        if (search := workspace.results.search) and not self.query_box.value:
            self.query_box.put(search.outcome.typed)
        workspace.results.cancel()
        workspace.enter(None)

    def on_resize(self) -> None:
        self.tally.fit()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value and not self._warmed:
            self._warmed = True
            self._warm_up()
        self.show_hints()

    def on_query_box_rewritten(self) -> None:
        self.show_hints()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self.query_box:
            await self.on_hint_row_submitted()

    async def on_hint_row_submitted(self) -> None:
        (await self.workspace()).asking.ask(self.query_box.value)

    def on_hint_row_rewrote(self, event: HintRow.Rewrote) -> None:
        self.query_box.put(event.typed)

    async def on_query_box_picked(self, event: QueryBox.Picked) -> None:
        (await self.workspace()).asking.take_suggestion(event.suggestion)

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        if event.control is self._suggestions:
            self.query_box.call_later(self.query_box.action_submit)

    def on_workspace_adding(self, event: Workspace.Adding) -> None:
        self.tally.tell(event.text)

    def on_passages_pane_downloading(self, event: PassagesPane.Downloading) -> None:
        self.tally.tell(event.text)

    def on_workspace_retyped(self, event: Workspace.Retyped) -> None:
        self.query_box.put(event.typed)

    def on_workspace_progressed(self, event: Workspace.Progressed) -> None:
        self.show_hints()
        self.tally.recount(event.typed)

    async def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self._ready:
            self._ready.recheck()
        elif not self.stack_updates:  # it is being shown for the first time, and has only just been styled
            event.refresh_styles = False
