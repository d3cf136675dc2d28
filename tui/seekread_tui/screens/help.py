"""The help, and the palette. Both are made from the bindings, so neither can fall behind."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.dom import DOMNode
from textual.widget import Widget

from seekread.query.operators import GUIDE
from seekread_tui.dialogs.ask import Choice, Choose, Dialog
from seekread_tui.keyboard import actions
from seekread_tui.keyboard.applying import applies
from seekread_tui.widgets.passages.models import DOWNLOAD
from seekread_tui.widgets.passages.pane import PassagesPane
from seekread_tui.widgets.rows import Note, RowList
from seekread_tui.widgets.typography import MUTED, spread
from seekread_tui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

Command = Choice[Callable[[], Awaitable[object]]]

_KEY_COLUMN = 20
_LISTS = "HitList, Form"
_NOT_COMMANDS = ("move", "pick", "history", "palette")
# These mean "from here", so they are not borrowed from a pane that lacks the focus.
_OF_THE_FOCUS = ("list.", "main.next", "main.previous", "main.leave", "panes.back", "panes.close")
_SCROLLING = ("to_end(", "turn(", "pan(")
_COMMON = ("Lists", "Text fields", "Everywhere")
_REBINDING = "To change a key, put the name beside it under [keymap] in the settings file."


class _HelpList(RowList[Any]):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose"

    def draw(self, row: tuple[str, ...], width: int, selected: bool) -> list[Content]:
        keys, meaning, *binding_id = row
        column = min(_KEY_COLUMN, width // 3)
        first, *rest = Content(meaning).wrap(max(width - column - 1, 2))
        lead = Content.styled(keys, "bold $accent").truncate(column, ellipsis=True, pad=True)
        name = Content.styled("".join(binding_id), MUTED)
        if selected and column + first.cell_length + name.cell_length + 3 <= width:
            first = spread(first, name, width - column - 1)
        return [lead + " " + first, *(line.pad_left(column + 1) for line in rest)]


class Help(Dialog[None]):
    """Every key, beginning with those of the pane that the user was in."""

    DEFAULT_CSS = """
    Help > Vertical { width: 84; height: 100%; padding: 0 1; }
    Help > Vertical RowList { height: 1fr; max-height: 100%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,f1", "cancel", show=False)]

    def __init__(self, groups: dict[str, list[actions.Action]], around: list[str]) -> None:
        super().__init__("Help")
        self._topics: dict[str, list[tuple[str, ...]]] = {
            title: [(a.keys, a.binding.tooltip, a.binding.id or "") for a in group]
            for title, group in groups.items()
        }
        self._topics["Query operators"] = list(GUIDE)
        own = [title for title in around if title in groups and title not in _COMMON]
        own = [*own[::-1], "Quotes and library"] if {"Quotes", "Library"} & {*own} else own
        self._first = [*own, "Query operators"] if "Query box" in own else own

    def parts(self) -> list[Widget]:
        rows: list[Any] = []
        for title in dict.fromkeys([*self._first, *self._topics]):
            rows += [
                Note(),
                Note(Content.styled(title, "bold $primary")),
                *dict.fromkeys(self._topics[title]),
            ]
        rows += [
            Note(),
            Note(Content.styled(_REBINDING, MUTED)),
        ]
        return [_HelpList(rows)]


def palette(app: SeekreadApp) -> Choose[Callable[[], Awaitable[object]]]:
    return Choose("Palette", [*_actions(app), *_models(app), *_settings(app)], narrowing=True)


def _actions(app: SeekreadApp) -> list[Command]:
    """Those around the focus, then the rest of the screen's, then the main screen's. Paging comes last."""
    around = (app.focused or app.screen).ancestors_with_self
    found: dict[str | None, tuple[DOMNode, actions.Action]] = {}
    for node in dict.fromkeys([*around, *app.screen.query(_LISTS), *_main_panes(app)]):
        for action in actions.declared_by(type(node).__mro__, app.keymap):
            binding = action.binding
            is_command = binding.description not in _NOT_COMMANDS and action.group != "Text fields"
            is_in_reach = node in around or not (binding.id or "").startswith(_OF_THE_FOCUS)
            if is_command and is_in_reach and applies(node, binding.action):
                found.setdefault(binding.id, (node, action))
    ranked = sorted(found.values(), key=lambda each: _is_paging(each[1]))
    return [
        Choice(action.binding.tooltip, partial(_run, app, node, action.binding.action), action.keys)
        for node, action in ranked
    ]


def _is_paging(action: actions.Action) -> bool:
    return action.group == "Lists" or action.keys.isdigit() or action.binding.action.startswith(_SCROLLING)


def _main_panes(app: SeekreadApp) -> Iterator[DOMNode]:
    yield app.main
    for workspace in app.main.query(Workspace):
        yield from (workspace, workspace.passages if workspace.passages.display else workspace.results)
        if workspace.reader.page:
            yield from (workspace.reader, workspace.reader.view)


def _models(app: SeekreadApp) -> Iterator[Command]:
    for models in (pane.models for pane in app.main.query(PassagesPane) if pane.models.are_missing):
        yield Choice(DOWNLOAD, models.begin_download, models.size)


def _settings(app: SeekreadApp) -> Iterator[Command]:
    settings = app.core.settings
    for name in ("", *settings.profile_names) if settings.profile_names else ():
        label = f"Use the profile {name}" if name else "Use no profile"
        yield Choice(
            label, partial(app.use_profile, name), "in use" if name == (settings.profile or "") else ""
        )
    yield Choice("Make or delete a profile", partial(app.action_settings, "profiles"))
    for theme in ("dark", "light", "terminal"):
        yield Choice(
            f"Use the {theme} theme", partial(app.use_theme, theme), "in use" * (theme == settings.theme)
        )


async def _run(app: SeekreadApp, node: DOMNode, action: str) -> None:
    if app.main in node.ancestors_with_self:
        app.close_screens()
        workspace = await app.main.workspace()
        if pane := next((pane for pane in workspace.panes() if pane in node.ancestors_with_self), None):
            workspace.enter(pane)
        elif node is workspace.results:  # the passages are in its place
            workspace.enter(node)
    await app.run_action(action, node)
