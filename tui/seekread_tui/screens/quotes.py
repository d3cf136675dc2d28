"""The quotes that were kept: this query's, all of them, or a project's as its outline."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from seekread.library import history, outline, quotes
from seekread.library.outline import Heading, Part
from seekread.library.projects import Items
from seekread.library.quotes import Quote
from seekread.wording import counted
from seekread_providers.text import one_line
from seekread_tui.background import in_turn, reporting
from seekread_tui.dialogs.ask import Ask
from seekread_tui.dialogs.changes import show_changes
from seekread_tui.dialogs.exporting import export_quotes
from seekread_tui.dialogs.gone import place_to_read
from seekread_tui.screens.collection import Collection
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.quote_list import QuoteList
from seekread_tui.widgets.quote_undo import QuotesChanged
from seekread_tui.widgets.rows import Note, RowList
from seekread_tui.widgets.typography import MUTED

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

NOTHING_YET = (
    "No quotes yet. In a page, the key {} keeps the paragraph at the cursor, and {} picks sentences."
)
EARLIER_ONES = "{} shows every quote that you have, and there {} files one in this project."


class QuotesScreen(Collection):
    BINDING_GROUP_TITLE = "Quotes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("J", "shift(1)", "order", id="quotes.later", tooltip="Move the row down the outline"),
        Binding("K", "shift(-1)", "order", id="quotes.earlier", tooltip="Move the row up the outline"),
        Binding(
            "D", "changes", "changes", False, id="quotes.changes", tooltip="Show what changed since the quote"
        ),
        Binding("h", "heading", "heading", id="quotes.heading", tooltip="Put a heading above the row"),
        Binding(
            "tab",
            "scope",
            "scope",
            id="quotes.scope",
            tooltip="Show all quotes, or only this query's or project's",
        ),
    ]

    def __init__(self, search_id: int | None = None) -> None:
        super().__init__()
        self._search_id = search_id
        self._query = ""
        self._list = QuoteList()

    @property
    def quote(self) -> Quote | None:
        return row if isinstance(row := self._list.current, Quote) else None

    @property
    def is_of_one_query(self) -> bool:
        return bool(self._query) and not (self.everything or self.project)

    @property
    def footer_words(self) -> dict[str, str]:
        own = "outline" if self.app.core.projects.chosen else "this query"
        return {"scope": own if self.everything else "all quotes"}

    def compose(self) -> ComposeResult:
        yield self._list
        yield KeyFooter()

    @reporting
    async def on_mount(self) -> None:
        if self._search_id and (outcome := await self.library.run(history.outcome_of, self._search_id)):
            self._query = outcome.typed
            of_query = await self.library.run(quotes.count, self._query)
            self.everything = not (self.project or of_query)
        await self.reload()

    async def reload(self, at: Part | None = None) -> None:
        project, of_query = self.project, self.is_of_one_query
        parts: Sequence[Part]
        if project:
            parts = await self.library.run(outline.parts, project.id)
        else:
            parts = await self.library.run(quotes.listed, self._query if of_query else None)
        parts = await self.app.core.quotes.described(parts)
        kept = [part for part in parts if isinstance(part, Quote)]
        rows: list[Part | Note] = [Note(), *(parts if project or of_query else _by_query(kept))]
        self._list.project = project.name if project else ""
        self._show([*rows, *([] if kept else self._nothing_yet())], at)
        title = project.name if project else f"Quotes for {self._query}" if of_query else "All quotes"
        self._list.border_title = Content(title)
        self._list.border_subtitle = Content(counted(len(kept), "quote"))

    def marked(self) -> tuple[Items, str]:
        chosen = tuple(row.id for row in self._list.chosen if isinstance(row, Quote))
        return Items(quotes=chosen), counted(len(chosen), "quote")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_row = self._list.current is not None
        allowed = dict.fromkeys(("export", "delete"), has_row) | {
            "copy": self.quote is not None,
            "file": any(isinstance(row, Quote) for row in self._list.chosen),
            "changes": self.quote is not None,
            "shift": bool(self.project) and has_row,
            "heading": bool(self.project),
            "scope": bool(self._query or self.app.core.projects.chosen),
        }
        return allowed.get(action, super().check_action(action, parameters))

    @reporting
    async def action_scope(self) -> None:
        self.everything = not self.everything
        await self.reload(self.quote)

    @in_turn
    async def action_export(self) -> None:
        await export_quotes(self.app, self._list.own_rows, self._list.project)

    @reporting
    async def action_shift(self, step: int) -> None:
        """Each chosen row changes places with the next one that is not chosen."""
        chosen, rows = set(map(self._list.identity, self._list.chosen)), list(self._list.rows)
        places = [at for at, row in enumerate(rows) if isinstance(row, Quote | Heading)][::-step]
        before = self._list.own_rows[::-step]
        after = before[:]
        for at in range(1, len(after)):
            if self._list.identity(after[at]) in chosen and self._list.identity(after[at - 1]) not in chosen:
                after[at - 1], after[at] = after[at], after[at - 1]
        moved = [new for old, new in zip(before, after, strict=True) if old is not new][::-step]
        if moved and self.project:
            await self.library.run(outline.arrange, self.project.id, moved)
            for place, row in zip(places, after, strict=True):
                rows[place] = row
            self._show(rows, self._list.current)  # type: ignore[arg-type]

    @in_turn
    async def action_heading(self) -> None:
        project, below = self.project, self._list.current
        text = await self._ask_heading()
        if project and text:
            place = await self.library.run(outline.place_of, project.id, below) if below else None
            await self.library.run(outline.put, project.id, Heading(text), place)
            await self.reload(below)

    async def delete_row(self) -> None:
        heading, project = self._list.current, self.project
        if not (isinstance(heading, Heading) and project):
            await super().delete_row()
            return
        place = await self.library.run(outline.remove, project.id, heading)
        self.app.did("", partial(_put_back, self.app, project.id, heading, place))
        self.app.say(f"Heading deleted. {self.app.key_for('kept.undo', 'u')} undoes.")
        await self.reload()

    def on_row_list_highlighted(self) -> None:
        self.refresh_bindings()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row, Heading):
            self._reword(event.row)
        else:
            self._open(event.row)

    @in_turn
    async def action_changes(self) -> None:
        if quote := self.quote:
            await show_changes(self.app, await self.app.core.pages.version(quote.address, None), quote)

    @in_turn
    async def _open(self, quote: Quote) -> None:
        as_stored = replace(quote, work=None, projects=(), standing=None)
        if place := await place_to_read(self.app, as_stored, quote.standing):
            self.action_leave(place)

    @in_turn
    async def _reword(self, heading: Heading) -> None:
        if text := await self._ask_heading(heading.text):
            await self.library.run(outline.reword, heading, text)
            await self.reload(heading)

    async def _ask_heading(self, before: str = "") -> str:
        typed = await self.app.push_screen_wait(Ask("Heading", value=before))
        return re.sub("^#+ ", "", one_line(typed or ""))

    def _show(self, rows: Sequence[Part | Note], at: Part | None) -> None:
        wanted = self._list.identity(at) if at else None
        found = (
            n
            for n, row in enumerate(rows)
            if not isinstance(row, Note) and self._list.identity(row) == wanted
        )
        self._list.set_rows(rows, next(found, self._list.index))
        self._list.select(self._list.index)
        self.refresh_bindings()

    def _nothing_yet(self) -> list[Note]:
        key = self.app.key_for
        lines = [NOTHING_YET.format(key("reader.quote", "a"), key("reader.select", "v"))]
        if self.project:
            lines += "", EARLIER_ONES.format(key("quotes.scope", "tab"), key("kept.file", "F"))
        return [Note(Content.styled(line, MUTED)) for line in lines]


def _by_query(kept: Sequence[Quote]) -> list[Part | Note]:
    """The latest query comes first, and each one's quotes stay in the order that they were kept."""
    groups: dict[str, list[Quote]] = {quote.query: [] for quote in reversed(kept)}
    for quote in kept:
        groups[quote.query].append(quote)
    rows: list[Part | Note] = []
    for query, group in groups.items():
        rows += Note(Content.styled(query or "With no query", "bold $secondary")), Note(), *group
    return rows


@in_turn
async def _put_back(app: SeekreadApp, project: int, heading: Heading, place: int | None) -> None:
    await app.core.library.run(outline.put, project, heading, place)
    app.say("The heading is back.")
    app.screen.post_message(QuotesChanged(None))
