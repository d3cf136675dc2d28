"""The app: its look, the keys that work everywhere, and the status line."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.screen import Screen

from seekread.core import Core
from seekread_providers.text import one_line
from seekread_tui import suspension
from seekread_tui.background import background, in_turn
from seekread_tui.keyboard import keymap
from seekread_tui.keyboard.typeahead import TypeAhead
from seekread_tui.screens import late
from seekread_tui.screens.main import MainScreen
from seekread_tui.start import Start
from seekread_tui.textual_private import DiscreetApp
from seekread_tui.themes import THEMES
from seekread_tui.widgets.footer import KeyFooter, key_name

if TYPE_CHECKING:
    from seekread.library.bookmark import Bookmark

_HANDING_OVER_SECONDS = 0.0002


class SeekreadApp(DiscreetApp, inherit_bindings=False):
    TITLE = "seekread"
    ENABLE_COMMAND_PALETTE = False
    BINDING_GROUP_TITLE = "Everywhere"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "quotes", "quotes", id="app.quotes", tooltip="Show the quotes"),
        Binding("ctrl+r", "library", "library", id="app.library", tooltip="Search the library"),
        Binding("P", "project", "project", id="app.project", tooltip="Choose or start a project"),
        Binding("U", "updates", "updates", False, id="app.updates", tooltip="See what is new or has changed"),
        Binding("f2,comma", "settings", "settings", id="app.settings", tooltip="Open the settings"),
        Binding("ctrl+p,colon", "palette", "palette", False, id="app.palette", tooltip="Open the palette"),
        Binding("question_mark,f1", "help", "help", id="app.help", tooltip="Show every key and operator"),
        Binding(
            "ctrl+z", "suspend_process", "suspend", False, priority=True, id="app.suspend", tooltip="Suspend"
        ),
        Binding("ctrl+q", "quit", "quit", False, priority=True, id="app.quit", tooltip="Quit"),
        Binding("ctrl+c", "explain_quit", show=False),
    ]

    main: MainScreen

    def __init__(self, core: Core, start: Start | None = None) -> None:
        # Textual answers NO_COLOR with shades of grey, unless the app keeps to the terminal's own colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.core = core
        core.say_waiting = lambda text: self.say(
            text and f"{text} {self.key_for('panes.back', 'escape')} stops."
        )
        self.start = start or Start()
        self.animation_level = "none"
        self.type_ahead = TypeAhead(self, self._deliver)
        self._undo: list[Callable[[], object]] = []
        self._offered_export = False
        self.keymap: dict[str, str] = {}
        for theme in THEMES:
            self.register_theme(theme)
        self._apply_theme()

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.size.height)
        return self.main

    def on_mount(self) -> None:
        # After a suspension the screen is blank, and Textual paints only what has changed.
        self.app_resume_signal.subscribe(self, lambda app: self.refresh(layout=True))
        suspension.allow(self.core)  # Textual has put its own handler in place of the command's
        if self.core.settings.keymap:
            self.apply_settings()

    def refresh_css(self, animate: bool = True) -> None:
        if self.screen_stack:
            super().refresh_css(animate)
        else:  # the first theme: what Textual would parse now, it parses again for the first screen
            self.stylesheet.set_variables(self.get_css_variables())

    def post_display_hook(self) -> None:
        # Textual writes frames from a thread, which would otherwise wait for whatever we do next.
        time.sleep(_HANDING_OVER_SECONDS)

    def get_line_filters(self) -> list[LineFilter]:
        # No theme of ours needs ANSI colours translated, and looking for them is an eighth of a frame.
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def apply_settings(self) -> None:
        self._apply_theme()
        self.keymap, problem = keymap.read(self.core.settings.keymap)
        self.set_keymap(self.keymap)
        if problem or self.keymap:
            self._check_keymap(problem)

    def say(self, text: str, error: bool = False) -> None:
        """Put a message on the status line, until the next key."""
        text = one_line(text)
        message = Content.styled(f"✗ {text}", "$error") if error else Content.styled(text, "$secondary")
        for screen in self.screen_stack:
            for child in screen.children:
                if isinstance(child, KeyFooter):
                    child.say(message)

    def key_for(self, binding_id: str, usual: str) -> str:
        """The key to name in a message: the user's own for that action, or else the usual one."""
        return key_name(self.keymap.get(binding_id, usual).partition(",")[0])

    def did(self, text: str, undo: Callable[[], object]) -> None:
        """Say what was done, and remember how to take it back."""
        self._undo.append(undo)
        self.screen.refresh_bindings()
        self.say(f"{text} {self.key_for('panes.undo', 'u')} undoes.")

    @background
    async def copy(self, text: str, preface: str = "") -> None:
        from seekread_tui import clipboard

        self.say(f"{preface} {await clipboard.copy(self, text)}")

    async def use_profile(self, name: str) -> None:
        self.core.current.use_profile(name)
        self.apply_settings()
        (await self.main.workspace()).recheck()
        self.say(f"Using the profile {name}." if name else "Using no profile.")

    async def use_theme(self, name: str) -> None:
        await self.core.current.change(self.core.settings_file.set, "theme", name)
        self.apply_settings()

    def close_screens(self) -> None:
        while self.screen is not self.main:
            self.pop_screen()

    def action_undo(self) -> None:
        if self._undo:
            self._undo.pop()()
        else:
            self.say("There is nothing to undo.")

    async def action_quotes(self) -> None:
        search = (await self.main.workspace()).results.search
        await self._over_main((await asyncio.to_thread(late.quotes))(search.id if search else None))

    async def action_library(self) -> None:
        await self._over_main((await asyncio.to_thread(late.library))())

    async def action_updates(self) -> None:
        await self.main.workspace()  # which settles the project
        await self._over_main((await asyncio.to_thread(late.updates))())

    @in_turn
    async def action_project(self) -> None:
        workspace = await self.main.workspace()
        from seekread_tui.dialogs.projects import choose_project  # loaded with the workspace

        if await choose_project(self):
            self.close_screens()
            workspace.recheck()

    async def action_settings(self, page: str | None = None) -> None:
        page = page or getattr(self.focused, "settings_page", None)
        await self._over_main((await asyncio.to_thread(late.settings))(page))

    async def action_help(self) -> None:
        help_screen = await asyncio.to_thread(late.help)
        from seekread_tui.keyboard.actions import all_actions  # loaded with the help

        groups = await asyncio.to_thread(all_actions, self.keymap)
        around = (self.focused or self.screen).ancestors_with_self
        await self.push_screen(help_screen(groups, [node.BINDING_GROUP_TITLE or "" for node in around]))

    @in_turn
    async def action_palette(self) -> None:
        if chosen := await self.push_screen_wait((await asyncio.to_thread(late.palette))(self)):
            await chosen()

    def action_explain_quit(self) -> None:
        self.say(f"{self.key_for('app.quit', 'ctrl+q')} quits.")

    async def action_quit(self) -> None:
        if self.core.launch.private and not self._offered_export:
            self._offered_export = True
            self._offer_export()
        else:
            self.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return type(self.screen).__name__ != f"{action.capitalize()}Screen"

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or bool(self._undo)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.type_ahead.add(event)
        # On a switch to another window Textual would take the focus away, and with it any keys being held.
        elif not isinstance(event, events.AppBlur):
            await super().on_event(event)

    def _apply_theme(self) -> None:
        self.theme = "terminal" if self.no_color else self.core.settings.theme

    async def _deliver(self, event: events.Event) -> None:
        self.say("")
        await super().on_event(event)

    async def _over_main(self, screen: Screen[Any]) -> None:
        self.close_screens()
        news = await self.core.projects.catch_up()
        await self.push_screen(screen, self._return_to_main)
        if news:
            self.say(news)

    async def _return_to_main(self, place: Bookmark | None) -> None:
        self.apply_settings()
        if place:
            (await self.main.workspace()).go_to(place)

    @background
    async def _check_keymap(self, problem: str) -> None:
        await self.main.workspace()
        from seekread_tui.keyboard.actions import keymap_problem  # loaded with the workspace

        problem = problem or await asyncio.to_thread(keymap_problem, self.keymap)
        if problem:
            self.say(problem, error=True)

    @in_turn
    async def _offer_export(self) -> None:
        """A private run's quotes end with it, unless they are exported now."""
        try:
            await (await asyncio.to_thread(late.leaving))(self)
        finally:
            self._offered_export = False
