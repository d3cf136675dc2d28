"""Tables: choosing column widths from a sample of rows, and setting one row in them."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from seekread.document.model import CELL_SEPARATOR, Block
from seekread.passages.letters import Range
from seekread.patterns import on_first_use
from seekread_tui.widgets.page_view.lines import Run
from seekread_tui.widgets.page_view.wrapping import wrap

_GAP = 2
_WIDEST = 72
_NARROWEST = 14
_LONGEST_WORD = 28
_WHEN_PANNED = 30
_SAMPLED_CELLS = 400
_MOST_COLUMNS = 100
"""Longer rows are folded, since nobody pans further, and so a screen never holds more than it can set."""
_NUMBER = on_first_use(r"[-+−~<>]?[$€£¥]?\d[\d,. ]*(?:%|[kKMBx×]| ?[a-zA-Zµ]{1,2})?")
_NO_VALUE = {"", "-", "–", "—", "n/a", "N/A"}


def rows_around(blocks: Sequence[Block], index: int) -> range:
    """The table that a row belongs to."""
    first, end = index, index + 1
    while first and not blocks[first].first_row and blocks[first - 1].kind == "row":
        first -= 1
    while end < len(blocks) and blocks[end].kind == "row" and not blocks[end].first_row:
        end += 1
    return range(first, end)


class Table:
    """The columns of a table in the room there is. Cells wrap, so a row outside the sample loses nothing."""

    def __init__(self, rows: Sequence[Block], room: int) -> None:
        count = 1 + max(row.text.count(CELL_SEPARATOR) for row in rows)
        half = max(2, _SAMPLED_CELLS // count // 2)
        sample = [*rows[:half], *rows[half :: max(1, len(rows) // half)], rows[-1]]
        folds = [(row, fold) for row in sample for _, fold in _folds(row.text.split(CELL_SEPARATOR), 0)]
        is_folded, count = count > _MOST_COLUMNS, min(count, _MOST_COLUMNS)
        cells = [[cell[:200] for cell in fold] for _, fold in folds]
        # A row of one cell spans the table, and says nothing about the first column.
        cells = [row if len(row) > 1 or count == 1 else [] for row in cells]
        columns = list(zip_longest(*cells, [""] * count, fillvalue=""))
        natural = [min(_WIDEST, max(1, *map(cell_len, "\n".join(column).split("\n")))) for column in columns]
        self.widths = _share(natural, [_least(column) for column in columns], room - _GAP * (count - 1))
        self.width = sum(self.widths) + _GAP * (count - 1)
        self.is_numeric = [
            _is_numeric([cell for cell, (row, _) in zip(column, folds, strict=False) if not row.header])
            for column in columns
        ]
        tall = sum(any(map(_wraps, row, self.widths)) for row in cells)
        self.is_ruled = is_folded or tall > len(cells) / 3
        """So many rows take several lines that they need a rule between them."""

    def set_row(self, row: Block, start: int, end: int) -> list[tuple[Run, ...]]:
        """The lines of `row.text[start:end]`."""
        text = row.text
        role = "strong" if row.header else ""
        if CELL_SEPARATOR not in text:
            return [(Run(text[a:b], role, a),) for a, b in wrap(text, start, end, self.width)]
        lines = []
        for first, fold in _folds(
            text[start:end].split(CELL_SEPARATOR), text.count(CELL_SEPARATOR, 0, start)
        ):
            cells = []
            for cell, width in zip(fold, self.widths[first:], strict=False):
                stop = start + len(cell)
                cells.append(wrap(text, start, stop, width) if _wraps(cell, width) else [(start, stop)])
                start = stop + 1
            lines += [self._set_line(text, parts, first, role) for parts in zip_longest(*cells)]
        return lines

    def _set_line(self, text: str, parts: Sequence[Range | None], first: int, role: str) -> tuple[Run, ...]:
        """One line of each cell, from the column `first` on."""
        runs: list[Run] = []
        owed = sum(self.widths[:first]) + _GAP * first
        for column, part in enumerate(parts, first):
            words = text[part[0] : part[1]] if part else ""
            spare = self.widths[column] - cell_len(words)
            before = spare if self.is_numeric[column] else 0
            if part and words:
                runs += Run(" " * (owed + before)), Run(words, role, part[0])
                owed = -before
            owed += spare + _GAP
        return tuple(runs)


def _folds(cells: list[str], first: int) -> Iterator[tuple[int, list[str]]]:
    """Cells that begin at a column, parted where a row is folded, each part with the column it begins in."""
    for at in range(-(first % _MOST_COLUMNS), len(cells), _MOST_COLUMNS):
        yield max(0, -at), cells[max(0, at) : at + _MOST_COLUMNS]


def _wraps(cell: str, width: int) -> bool:
    return cell_len(cell) > width or "\n" in cell


def _least(column: Sequence[str]) -> int:
    """The width below which a column is better panned to than squeezed."""
    longest = max(map(cell_len, " ".join(column).split()), default=0)
    return max(_NARROWEST, min(longest, _LONGEST_WORD))


def _share(natural: list[int], least: list[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit. A table that must be panned anyway keeps its prose legible."""
    for cap in range(max(natural), 0, -1):
        widths = [min(wanted, max(floor, cap)) for wanted, floor in zip(natural, least, strict=True)]
        if sum(widths) <= room:
            return widths
        if cap <= _NARROWEST:
            break
    return [min(wanted, _WHEN_PANNED) for wanted in natural]


def _is_numeric(cells: list[str]) -> bool:
    values = [cell for cell in cells if cell not in _NO_VALUE]
    return sum(bool(_NUMBER.fullmatch(value)) for value in values) > 0.75 * len(values)
