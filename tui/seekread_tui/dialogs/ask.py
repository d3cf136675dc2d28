"""Two small questions: for a line of text, and for one of some choices. Esc answers None."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from seekread_tui.widgets.field import Field
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.rows import Note, RowList
from seekread_tui.widgets.typography import MUTED, spread

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A titled box over the screen."""

    BINDING_GROUP_TITLE = "Dialogs"
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 60%;
        & > Vertical {
            width: 76; max-width: 100%; height: auto; max-height: 100%;
            background: $background;
            border: round $border; border-title-style: bold; border-title-color: $foreground;
            padding: 1 1;
        }
        & #text { padding: 0 2; margin-bottom: 1; }
        & Field, & Field:focus { margin: 0 2; background: $panel; }
        & RowList { height: auto; }
        & KeyFooter { background: $background; }
        &:ansi > Vertical { border: heavy $border; }  /* the terminal's colours cannot be dimmed behind it */
        &.-short > Vertical { padding: 0; }
    }
    """
    VERTICAL_BREAKPOINTS = [(0, "-short"), (20, "-tall")]  # noqa: RUF012 (Textual declares it per instance)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "close", id="dialog.cancel", tooltip="Close with no change"),
    ]

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        self._title, self._text = title, text

    def parts(self) -> list[Widget]:
        return []

    def compose(self) -> ComposeResult:
        box = Vertical(*([Static(Content(self._text), id="text")] if self._text else []), *self.parts())
        box.border_title = Content(self._title)
        yield box
        yield KeyFooter()

    def answer(self, value: T | None) -> None:
        if self.is_active:  # a held key may answer twice
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)


class Ask(Dialog[str]):
    """Ask for one line of text."""

    def __init__(
        self, title: str, text: str = "", *, value: str = "", placeholder: str = "", password: bool = False
    ) -> None:
        super().__init__(title, text)
        self._field = Field(value, placeholder, password=password)

    def parts(self) -> list[Widget]:
        return [self._field]

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value)


@dataclass(frozen=True)
class Choice(Generic[T]):
    label: str
    value: T
    detail: str = ""
    lead: str = ""
    """Set quietly before the label, such as the name of a field."""


class _Choices(RowList[Choice[T]]):
    BINDING_GROUP_TITLE = "Dialogs"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "choose", id="dialog.choose", tooltip="Take this choice"),
    ]

    def draw(self, row: Choice[T], width: int, selected: bool) -> list[Content]:
        label = Content.styled(row.label, "bold") if selected else Content(row.label)
        label = Content.styled(row.lead, MUTED) + label
        detail = Content.styled(row.detail, MUTED)
        if width // 3 < detail.cell_length > width - label.cell_length - 2:  # neither can give way
            return [label, detail.pad_left(2)]
        return [spread(label, detail, width)]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # A max-height in CSS would shorten the list but not the box around it.
        return min(super().get_content_height(container, viewport, width), viewport.height * 3 // 5)


class _Narrowing(Field):
    footer_words: ClassVar[dict[str, str]] = {"accept": "choose"}


class Choose(Dialog[T]):
    """Ask for one of the choices. With `narrowing`, typing narrows them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "pick", priority=True, id="dialog.down", tooltip="Next choice"),
        Binding("up", "move(-1)", "pick", priority=True, id="dialog.up", tooltip="Previous choice"),
    ]
    DEFAULT_CSS = "Choose Field, Choose Field:focus { margin: 0 2 1 2; }"
    placeholder = "Type to narrow"

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]],
        text: str = "",
        *,
        index: int = 0,
        narrowing: bool = False,
    ) -> None:
        super().__init__(title, text)
        self._choices, self._narrowing = choices, narrowing
        self._list: _Choices[T] = _Choices(classes="-driven")
        self._list.set_rows(choices, index)

    def parts(self) -> list[Widget]:
        return [_Narrowing(placeholder=self.placeholder), self._list] if self._narrowing else [self._list]

    def matching(self, typed: str) -> list[Choice[T]]:
        words = typed.casefold().split()
        found = [c for c in self._choices if all(w in f"{c.label} {c.detail}".casefold() for w in words)]
        return sorted(found, key=lambda c: not c.label.casefold().startswith(words[0]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "move" or self._narrowing

    def action_move(self, step: int) -> None:
        self._list.action_move(step)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value.strip():
            self._list.set_rows(
                self.matching(event.value) or [Note(Content.styled("Nothing matches.", MUTED))]
            )
        elif self._list.rows is not self._choices:
            self._list.set_rows(self._choices)

    def on_input_submitted(self) -> None:
        self._list.action_choose()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.answer(event.row.value)
