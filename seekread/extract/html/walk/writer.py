"""What a walk has written so far, and where in the page it stands."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

from selectolax.lexbor import LexborNode

from seekread.document.model import SpanKind
from seekread.extract.html.walk import lists, tables
from seekread.extract.html.walk.drafts import (
    INDENT,
    LINE_BREAK,
    Attributes,
    Box,
    Context,
    Draft,
    Mark,
    Run,
    tidy,
)
from seekread.extract.html.walk.hidden import HiddenElements
from seekread.extract.html.walk.menus import Menus

Leave = Callable[["Writer", Any], None]
Exit = tuple[Leave, Any]
"""What to call, and with what, when an element ends."""
Enter = Callable[["Writer", LexborNode, str, Attributes], Exit | None]
"""Starts an element, given its tag and attributes. With no Exit, what is inside it is not walked."""

NOTHING: Exit = (lambda writer, state: None, None)
SPACE: Run = (" ", ())
TEXT_OF = itemgetter(0)
NAMING_ATTRIBUTES = frozenset({"id", "role", "data-role", "itemprop"})
_DEEPEST_INDENT = 40
_UNSPACED_SCRIPTS = "\u0e00"
"""From Thai onwards, such as Chinese and Japanese."""


class Writer:
    """Gathers runs of text into drafts, and records the elements around them."""

    def __init__(self, menus: Menus | None, hidden: HiddenElements) -> None:
        self.menus, self.hidden = menus, hidden
        self.drafts: list[Draft] = []
        self.boxes: list[Box] = []
        self.runs: list[Run] = []
        self.marks: tuple[Mark, ...] = ()
        self.place = Context()
        self.anchors: list[str] = []
        self.marker = ""
        """Like the anchors, it waits for the next draft."""
        self.numbering = lists.BULLETS
        self.ticked: dict[int, bool] = {}
        """Whether each list that was asked about has a ticked box."""
        self.tables = 0
        self.grid: tables.Grid | None = None
        self.in_row = self.in_formula = False
        self.last_picture = ""
        self.unbroken: tuple[int, bool] | None = None
        """Where the runs start whose line ends are meant, and whether their indentation is too."""

    def enter_box(self, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
        if self.in_row or (self.runs and self.place.level and tag == "div"):
            self.runs.append(SPACE)  # A cell or a heading stays one piece of text.
            return Writer.append, SPACE
        if self.runs:
            self.flush()
        box = Box(len(self.drafts), 0, tag, node, attributes.get("class") or "")
        if not NAMING_ATTRIBUTES.isdisjoint(attributes):
            box.id, box.itemprop = attributes.get("id") or "", attributes.get("itemprop") or ""
            box.role = attributes.get("role") or attributes.get("data-role") or ""
        return Writer.leave_box, box

    def leave_box(self, box: Box) -> None:
        if self.runs:
            self.flush()
        if (end := len(self.drafts)) > box.start:
            box.end = end
            self.boxes.append(box)
        elif box.tag == "li":
            self.marker = ""

    def enter_place(self, box: Exit, place: Context) -> Exit:
        """What is in the box that was just entered is of another kind, or further in."""
        outer, self.place = self.place, place
        return Writer.leave_place, (box, outer)

    def leave_place(self, state: tuple[Exit, Context]) -> None:
        (leave, box), outer = state
        leave(self, box)
        self.place = outer

    def flush(self) -> Draft | None:
        """End the block that is being written."""
        if self.unbroken:
            self._break_lines(*self.unbroken)
            self.unbroken = 0, self.unbroken[1]
        runs = self.runs
        text = tidy(runs[0][0] if len(runs) == 1 else "".join(map(TEXT_OF, runs)))
        draft = None
        if text:
            draft = self.add(self.place, text, text.count(" ") + 1)
            if (
                not text.isascii()
                and (size := len(text)) > 8 * draft.words
                and text[size // 2] >= _UNSPACED_SCRIPTS
            ):
                draft.words, draft.unspaced = size // 2, True
            is_plain = not self.in_row
            for run in runs:
                if run[1]:
                    is_plain = False
                    for kind, _ in run[1]:
                        if kind == "link":
                            draft.linked += len(run[0].strip())
                        elif kind == "image":
                            draft.pictured += len(run[0])
                elif run is LINE_BREAK:
                    is_plain = False
            if not is_plain:
                draft.runs = tuple(runs)
        runs.clear()
        return draft

    def add(self, place: Context, text: str, words: int) -> Draft:
        draft = Draft(place, text, words)
        if self.marker:
            draft.marker, self.marker = self.marker, ""
        if self.anchors:
            draft.anchors = tuple(self.anchors)
            self.anchors.clear()
        self.drafts.append(draft)
        return draft

    def append(self, run: Run) -> None:
        self.runs.append(run)

    def write(self, text: str, kind: SpanKind) -> None:
        mark: Mark = (kind, "")
        self.runs.append((text, self.marks if mark in self.marks else (*self.marks, mark)))

    def restore_marks(self, marks: tuple[Mark, ...]) -> None:
        self.marks = marks

    def break_line(self) -> None:
        """Two in a row end a paragraph."""
        runs = self.runs
        if self.in_row or self.place.kind == "heading":
            runs.append(SPACE)
        elif runs:
            if runs[-1] is LINE_BREAK or (len(runs) > 1 and runs[-2] is LINE_BREAK and runs[-1][0].isspace()):
                self.flush()
            else:
                runs.append(LINE_BREAK)

    def leave_lines(self, state: object) -> None:
        if self.unbroken:
            self._break_lines(*self.unbroken)
        self.unbroken = None

    def _break_lines(self, start: int, indents: bool) -> None:
        unbroken, self.unbroken = self.unbroken, None
        runs, written = self.runs, self.runs[start:]
        del runs[start:]
        for run in written:
            if run is LINE_BREAK or "\n" not in run[0]:
                runs.append(run)
                continue
            lines = run[0].split("\n")
            for number, line in enumerate(lines):
                if number:
                    self.break_line()
                    is_blank = line.isspace() and number < len(lines) - 1
                    if indents and not is_blank and runs and runs[-1] is LINE_BREAK:
                        spaced = line.expandtabs(4)
                        runs += [INDENT] * min(len(spaced) - len(spaced.lstrip()), _DEEPEST_INDENT)
                if line:
                    runs.append((line, run[1]))
        self.unbroken = unbroken


def leave_all(writer: Writer, exits: Iterable[Exit]) -> None:
    for leave, state in exits:
        if state is not None:
            leave(writer, state)
