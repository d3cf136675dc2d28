"""The library: history at first, and whatever matches once something is typed."""

from __future__ import annotations

import asyncio
from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content, Span
from textual.widgets import Static

from seekread.addresses import origin, where
from seekread.library import fulltext, history, pages, quotes, visits
from seekread.library.fulltext import Hit
from seekread.library.projects import Items, Project
from seekread.library.quotes import Quote
from seekread.library.snippets import Snippet
from seekread.query import operators
from seekread.search.summary import describe_likeness
from seekread.wording import ago, counted, day_of
from seekread_providers.errors import UsageError
from seekread_tui.background import in_turn, reporting
from seekread_tui.dialogs.ask import Choice, Choose
from seekread_tui.dialogs.exporting import export_quotes
from seekread_tui.dialogs.saving import save_page
from seekread_tui.screens.collection import Collection
from seekread_tui.widgets.field import Field
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.markable import MarkableList
from seekread_tui.widgets.rows import Note, RowList
from seekread_tui.widgets.typography import MEASURE, MUTED, spread, wrapped

HISTORY_ROWS, MATCHES = 1000, 40
KIND_WIDTH, WIDEST_ROW = 7, 112
NOTHING_YET = (
    "No history yet. Your searches, the pages you read and the quotes you keep are all found here, offline."
    " `seekread add FOLDER` puts your own files in too."
)


class HitList(MarkableList[Hit]):
    """History takes a line a row. Matches have their snippets, and room between them."""

    def identity(self, row: Hit) -> Hashable:
        place = row.place
        return row.kind, place.quote.id if place.quote else place.address or place.search_id

    def draw_row(self, row: Hit, width: int, selected: bool) -> list[Content]:
        width = min(width - KIND_WIDTH, WIDEST_ROW)
        address = row.place.address or ""
        title = _marked(row.snippet) if row.entry else Content(row.title or where(address))
        snippet = _marked(row.snippet, MUTED if row.kind == "page" else "")
        if row.kind == "page" and row.title and snippet.plain.startswith(f"{row.title}: "):
            title, snippet = _marked(row.snippet)[: len(row.title)], snippet[len(row.title) + 2 :]
        if selected or self.gap:
            title = title.stylize("bold")
        lines = [spread(title, Content.styled(_facts(row, width), MUTED), width)]
        if not row.entry:
            lines += wrapped(snippet, min(width, MEASURE), 2)
        kind = Content.styled(row.kind.ljust(KIND_WIDTH), "$accent" if row.kind == "quote" else MUTED)
        return [(Content(" " * KIND_WIDTH) if number else kind) + line for number, line in enumerate(lines)]


class _FindField(Field):
    BINDING_GROUP_TITLE = "Library"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "open", id="library.open", tooltip="Open the match"),
    ]


class LibraryScreen(Collection):
    AUTO_FOCUS = "Field"
    BINDING_GROUP_TITLE = "Library"
    DEFAULT_CSS = """
    LibraryScreen {
        & > Horizontal { height: 1; padding: 0 1; }
        & #prompt { width: auto; color: $primary; text-style: bold; }
        & Field { width: 1fr; }
        &.-roomy > Horizontal { height: 3; border: round $border-blurred; }
        &.-roomy > Horizontal:focus-within { border: round $border; }
    }
    """
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-roomy")]  # noqa: RUF012 (Textual declares it per instance)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "pick(-1)", "pick", priority=True, id="library.up", tooltip="Previous match"),
        Binding("down", "pick(1)", "pick", priority=True, id="library.down", tooltip="Next match"),
        Binding("tab", "list", "list", id="library.list", tooltip="Go to the list"),
        Binding("tab,slash,s,i", "find", "find", id="library.find", tooltip="Go to the find field"),
        Binding("p", "pin", "pin", id="library.pin", tooltip="Pin the query, or unpin it"),
        Binding(
            "ctrl+o",
            "scope",
            "scope",
            id="library.scope",
            tooltip="Show everything, or only this project's work",
        ),
    ]

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self._field = _FindField(
            text, "Find words in your quotes, queries and saved pages", select_on_focus=False
        )
        self._list = HitList(classes="-driven")
        self._shown: str | None = None
        """The text that the list answers."""
        self._finding = asyncio.Lock()

    @property
    def quote(self) -> Quote | None:
        return self._list.current.place.quote if self._list.current else None

    @property
    def footer_words(self) -> dict[str, str]:
        return {"scope": "this project" if self.everything else "everything"}

    def compose(self) -> ComposeResult:
        yield Horizontal(Static("Library › ", id="prompt"), self._field)
        yield self._list
        yield KeyFooter()

    async def on_mount(self) -> None:
        self.app.core.ranker.warm()
        await self._catch_up()

    def on_input_changed(self) -> None:
        self.run_worker(self._catch_up)  # type: ignore[arg-type]

    async def on_input_submitted(self) -> None:
        await self._catch_up()
        self._list.action_choose()

    def on_row_list_highlighted(self) -> None:
        self.refresh_bindings()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        self.action_leave(event.row.place)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        hit, typing = self._list.current, self.focused is self._field
        allowed = dict.fromkeys(("copy", "export", "delete", "file"), hit is not None) | {
            "scope": bool(self.app.core.projects.chosen),
            "pick": typing,
            "list": typing,
            "find": not typing,
            "pin": bool(hit and hit.entry),
        }
        return allowed.get(action, super().check_action(action, parameters))

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("pick", "list"):
            return self._list.current is not None
        return super().would_act(action, parameters)

    async def reload(self, at: Quote | None = None) -> None:
        async with self._finding:
            await self._show(self._field.value, self._list.index)

    async def action_pick(self, step: int) -> None:
        await self._catch_up()
        self._list.action_move(step)

    def marked(self) -> tuple[Items, str]:
        hits = self._list.chosen
        items = Items(
            tuple(hit.entry.search_id for hit in hits if hit.entry),
            tuple(hit.place.address for hit in hits if hit.place.address and not hit.place.quote),
            tuple(hit.place.quote.id for hit in hits if hit.place.quote),
        )
        return items, f"the {hits[0].kind}" if len(hits) == 1 else counted(len(hits), "row")

    @reporting
    async def action_scope(self) -> None:
        self.everything = not self.everything
        await self.reload()

    def action_list(self) -> None:
        self.set_focus(self._list)

    def action_find(self) -> None:
        self.set_focus(self._field)

    @reporting
    async def action_pin(self) -> None:
        if (hit := self._list.current) and hit.entry:
            await self.library.run(history.pin, hit.entry.search_id, not hit.pinned)
            await self.reload()
            rows = enumerate(self._list.rows)
            self._list.select(
                next((n for n, row in rows if isinstance(row, Hit) and row.place == hit.place), None)
            )
            self.app.say(
                "Unpinned." if hit.pinned else "Pinned: it stays at the top, and updates ask it again."
            )

    async def action_copy(self, cited: bool = False) -> None:
        if (hit := self._list.current) and not self.quote:
            self.app.copy(hit.place.address or hit.title)
        await super().action_copy(cited)

    @in_turn
    async def action_export(self) -> None:
        if not (hit := self._list.current):
            return
        if self.quote:
            await export_quotes(self.app, [row.place.quote for row in self._list.own_rows if row.place.quote])
        elif hit.entry and (kept := await self.library.run(quotes.listed, hit.entry.typed)):
            await export_quotes(self.app, kept)
        elif hit.place.address and (saved := await self.library.run(pages.load, hit.place.address)):
            save_page(self.app, saved[0].document)
        else:
            self.app.say("That query has no quotes to export." if hit.entry else "That page is not saved.")

    async def delete_row(self) -> None:
        if (hit := self._list.current) and not self.quote:
            self._delete(hit)
        await super().delete_row()

    @in_turn
    async def _delete(self, hit: Hit) -> None:
        if not await self.app.push_screen_wait(_about_deleting(hit, self.project)):
            return
        if hit.entry:
            await self.library.run(history.delete, hit.entry.search_id)
        elif address := hit.place.address:
            await self.library.run(visits.delete_with_page, address)
        await self.reload()
        self.app.say(f"The {hit.kind} was deleted.")

    @reporting
    async def _catch_up(self) -> None:
        """Answer what is in the field now. Keys that came during one search cost only one more."""
        async with self._finding:
            if self._shown != self._field.value:
                await self._show(self._field.value, None)

    async def _show(self, text: str, index: int | None) -> None:
        rows: Sequence[Hit | Note]
        project = self.project
        within = project.id if project else None
        if text.strip():
            rows, title = await self._matches(text, within), "Matches"
        else:
            hits = await self.library.run(fulltext.browse, HISTORY_ROWS, within)
            rows, title = list(_by_day(hits)) or _message(NOTHING_YET), "History"
        saved, kept = await self.library.run(
            lambda db: (pages.count(db, within), quotes.count(db, project=within))
        )
        if project:
            key = self.app.key_for("library.scope", "ctrl+o")
            rows, title = (
                [*rows, *_message(f"{key} shows what is outside this project too.")],
                f"{title} in {project.name}",
            )
        self._shown = text
        self._list.gap = 1 if text.strip() else 0
        self._list.set_rows(rows, index)
        self._list.border_title = Content(title)
        self._list.border_subtitle = Content(f"{counted(saved, 'saved page')} · {counted(kept, 'quote')}")
        self.refresh_bindings()

    async def _matches(self, text: str, project: int | None) -> Sequence[Hit | Note]:
        try:
            query = operators.parse(text, self.app.core.settings.bangs).query
        except UsageError as error:
            return _message(str(error))
        query = replace(query, count=query.count or MATCHES)
        hits = await self.app.core.ranker.recall.find(
            query, unfinished=not text.endswith(" "), project=project
        )
        nothing = f"Nothing saved matches “{query.text}”." if query.text else "Add a word to look for."
        return [Note(), *hits] if hits else _message(nothing)


def _message(text: str) -> list[Hit | Note]:
    return [Note(), Note(Content.styled(text, MUTED))]


def _by_day(hits: Sequence[Hit]) -> Iterator[Hit | Note]:
    for heading, group in groupby(hits, _period):
        yield from (Note(), Note(Content.styled(heading, "bold $secondary")))
        yield from group


def _about_deleting(hit: Hit, project: Project | None) -> Choose[bool]:
    stays = (
        "The results of every day go. Its saved pages and quotes stay."
        if hit.entry
        else "Every version goes. Its quotes stay."
    )
    delete = f"Delete the {hit.kind}{' from every project' * bool(project)}"
    # The first row does no harm, since a second Enter lands on it.
    choices = [Choice("Keep it", False), Choice(delete, True, "cannot be undone")]
    name = Content(hit.title or where(hit.place.address or "")).truncate(50, ellipsis=True).plain
    return Choose(f"Delete “{name}”?", choices, stays)


def _period(hit: Hit) -> str:
    day = day_of(hit.when)
    age = (date.today() - day).days
    if hit.pinned:
        return "Pinned"
    if age < 2:
        return "Yesterday" if age == 1 else "Today"
    return f"{day:%A}" if age < 7 else f"{day:%B %Y}"


def _facts(hit: Hit, width: int) -> str:
    facts = [describe_likeness(hit.match, hit.day), "agent" * hit.agent]
    if hit.entry:
        facts += [*hit.entry.backends[: 2 * (width > MEASURE)], counted(hit.entry.results, "result")]
    else:
        # A downloaded paper's file name says less than its title, and is often as long.
        facts.append(Content(origin(hit.place.address or "")).truncate(width // 3, ellipsis=True).plain)
    if width > (MEASURE // 2 if hit.entry else MEASURE):
        facts.append(ago(hit.when))
    return " · ".join(filter(None, facts))


def _marked(snippet: Snippet, style: str = "") -> Content:
    matches = [Span(start, end, "bold not dim $accent") for start, end in snippet.matches]
    return Content(snippet.text, [Span(0, len(snippet.text), style), *matches] if style else matches)
