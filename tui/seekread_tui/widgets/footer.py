"""The bottom of every screen: the last message, then the keys that matter here."""

from __future__ import annotations

from typing import NamedTuple

from textual.content import Content
from textual.dom import DOMNode
from textual.keys import key_to_character
from textual.widget import Widget
from textual.widgets import Input

from seekread_tui.keyboard.applying import applies
from seekread_tui.widgets.typography import MUTED

_KEY_NAMES = {
    "escape": "Esc",
    "pagedown": "PgDn",
    "pageup": "PgUp",
    "space": "Space",
    "slash": "/",
    "plus": "+",
    "minus": "-",
}
# The nearest pane's keys come first, but for these.
_RANKS = {
    "again": 1,
    "quotes": 2,
    "library": 2,
    "project": 2,
    "settings": 2,
    "back": 3,
    "close": 3,
    "help": 4,
}
# What gives way first where room is short, and what last. Any other goes at "".
_GIVING_WAY = (
    *("again", "project", "undo", "settings", "contents", "move", "library", "source", "search", "find"),
    *("link", "copy", "delete", "scope", "passages", "result", "quotes", "note", "history", "pick"),
    *("", "back", "close", "help"),
)
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


def key_name(key: str, *, short: bool = False) -> str:
    """A key as it is written for people: `Ctrl+R`, or `^R` where room is short."""
    *held, last = key.split("+")
    name = (_KEY_NAMES | _ARROWS if short else _KEY_NAMES).get(last)
    if name is None:
        character = key_to_character(last)
        name = character if character and character.isprintable() else last.capitalize()
    if short and held == ["ctrl"]:
        return f"^{name.upper()}"
    return "+".join([*map(str.capitalize, held), name[0].upper() + name[1:] if held else name])


def _is_text(key: str) -> bool:
    return key == "space" or len(key_name(key)) == 1


class _KeyHint(NamedTuple):
    node: DOMNode
    description: str
    keys: dict[str, str]
    """By action."""

    @property
    def worth(self) -> int:
        if "Enter" in self.keys.values() or self.description not in _GIVING_WAY:
            return _GIVING_WAY.index("")
        # Away from the main screen, a screen's own keys matter more than the ways to another.
        leads_away = self.node is self.node.app and len(self.node.app.screen_stack) > 1
        return -1 if leads_away and self.description != "help" else _GIVING_WAY.index(self.description)

    def drawn(self) -> Content:
        words = getattr(self.node, "footer_words", {}).get(self.description, self.description)
        return Content.assemble(("/".join(self.keys.values()), "bold"), (f" {words}", MUTED))


class KeyFooter(Widget):
    """A node's `footer_words` rename its bindings' descriptions, where the meaning depends on its state."""

    DEFAULT_CSS = """
    KeyFooter { dock: bottom; height: 2; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._message = Content()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def say(self, message: Content) -> None:
        if message or self._message:
            self._message = message
            self.styles.height = 1 + len(self._message_lines())
            self.refresh()

    def render(self) -> Content:
        return Content("\n").join([*self._message_lines(), self._keys()])

    def _message_lines(self) -> list[Content]:
        return self._message.wrap(max(self.app.size.width - 2, 2))[: max(self.app.size.height // 8, 1)]

    def _is_typing(self) -> bool:
        """Whether letters are text here, and not keys."""
        focused = self.screen.focused
        return isinstance(focused, Input) or getattr(focused, "takes_letters", False)

    def _keys(self) -> Content:
        focused = self.screen.focused
        nodes = focused.ancestors_with_self if focused else []
        named = next((str(node.MODE) for node in nodes if hasattr(node, "MODE")), "LIST")
        mode = Content.styled(f" {'TYPE' if self._is_typing() else named} ", "bold reverse $primary")
        hints = self._hints()
        drawn = {hint.description: hint.drawn() for hint in hints}
        for hint in sorted(hints, key=lambda hint: -hint.worth)[:0:-1]:
            if sum(each.cell_length + 2 for each in drawn.values()) > self.size.width - mode.cell_length:
                del drawn[hint.description]
        return Content("  ").join([mode, *drawn.values()])

    def _hints(self) -> list[_KeyHint]:
        """The first key of each action that is shown, joined where one pane's actions share a description."""
        hints: dict[str, _KeyHint] = {}
        typing = self._is_typing()
        for key, (node, binding, *_) in self.screen.active_bindings.items():
            if binding.show and not (typing and _is_text(key)) and applies(node, binding.action):
                hint = hints.setdefault(binding.description, _KeyHint(node, binding.description, {}))
                if hint.node is node:
                    hint.keys.setdefault(binding.action, key_name(key, short=True))
        return sorted(hints.values(), key=lambda hint: _RANKS.get(hint.description, 0))
