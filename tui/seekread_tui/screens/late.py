"""What is imported only after the first frame. Call these on a thread, so that the screen never stalls."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp
    from seekread_tui.dialogs.ask import Choose
    from seekread_tui.screens.help import Help
    from seekread_tui.screens.library import LibraryScreen
    from seekread_tui.screens.quotes import QuotesScreen
    from seekread_tui.screens.settings import SettingsScreen
    from seekread_tui.screens.updates import UpdatesScreen
    from seekread_tui.widgets.workspace import Workspace


def workspace() -> type[Workspace]:
    from seekread_tui.widgets.workspace import Workspace

    return Workspace


def quotes() -> type[QuotesScreen]:
    from seekread_tui.screens.quotes import QuotesScreen

    return QuotesScreen


def library() -> type[LibraryScreen]:
    from seekread_tui.screens.library import LibraryScreen

    return LibraryScreen


def updates() -> type[UpdatesScreen]:
    import seekread.updates.watch  # noqa: F401 (or the screen's first use of it would import it)
    from seekread_tui.screens.updates import UpdatesScreen

    return UpdatesScreen


def settings() -> type[SettingsScreen]:
    from seekread_tui.screens.settings import SettingsScreen

    return SettingsScreen


def help() -> type[Help]:
    from seekread_tui.screens.help import Help

    return Help


def palette() -> Callable[[SeekreadApp], Choose[Callable[[], Awaitable[object]]]]:
    from seekread_tui.screens.help import palette

    return palette


def leaving() -> Callable[[SeekreadApp], Awaitable[None]]:
    from seekread_tui.screens.leaving import leave

    return leave
