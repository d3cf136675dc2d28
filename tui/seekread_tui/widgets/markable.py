"""A list in which several rows can be marked, to be filed or moved together."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content

from seekread.wording import counted
from seekread_tui.widgets.rows import RowList

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

T = TypeVar("T")


class MarkableList(RowList[T]):
    app: SeekreadApp
    BINDING_GROUP_TITLE = "Quotes and library"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "mark", "mark", False, id="kept.mark", tooltip="Mark the row, to file or move several"),
        Binding("V", "mark_all", "all", False, id="kept.mark_all", tooltip="Mark every row, or none"),
    ]

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._marks: set[Hashable] = set()

    def identity(self, row: T) -> Hashable:
        """What stays the same for a row when the list is made again."""
        raise NotImplementedError

    def draw_row(self, row: T, width: int, selected: bool) -> Sequence[Content]:
        raise NotImplementedError

    def draw(self, row: T, width: int, selected: bool) -> Sequence[Content]:
        if self.identity(row) not in self._marks:
            return self.draw_row(row, width, selected)
        lines = self.draw_row(row, width - 2, selected)
        return [Content.styled("  " if at else "✓ ", "bold $success") + line for at, line in enumerate(lines)]

    @property
    def chosen(self) -> list[T]:
        """The marked rows or, with none, the one at the cursor."""
        marked = [row for row in self.own_rows if self.identity(row) in self._marks]
        return marked or ([] if self.current is None else [self.current])

    def unmark(self) -> None:
        self._marks.clear()
        self.redraw()

    def action_mark(self) -> None:
        if self.current is not None:
            self._marks ^= {self.identity(self.current)}
            self.redraw()
            self.action_move(1)
            self._tell()

    def action_mark_all(self) -> None:
        every = set(map(self.identity, self.own_rows))
        self._marks = set() if every <= self._marks else every
        self.redraw()
        self._tell()

    def _tell(self) -> None:
        if self._marks:
            key = self.app.key_for("kept.file", "F")
            self.app.say(
                f"{counted(len(self._marks), 'row')} marked. {key} files what is marked in a project."
            )
