"""What is new for the pinned queries, and which quotes' sources have changed."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen

from seekread.library.bookmark import Bookmark
from seekread.library.sightings import Attention
from seekread.updates.digest import Checked, Digest
from seekread_providers.errors import SeekreadError
from seekread_tui.background import in_turn, latest
from seekread_tui.dialogs.changes import show_changes
from seekread_tui.dialogs.gone import place_to_read
from seekread_tui.widgets.chrome import PANE_CSS, trouble
from seekread_tui.widgets.footer import KeyFooter
from seekread_tui.widgets.news import News, NewsList
from seekread_tui.widgets.rows import Note, Offer, RowList
from seekread_tui.widgets.typography import MUTED

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

NOTHING_WATCHED = (
    "Nothing is watched yet. In the results, {} pins a query. Every quote's page is watched too."
)
_REDRAW_SECONDS = 0.25


class UpdatesScreen(Screen[Bookmark | None]):
    """It closes with the Bookmark to open, or None. Closing stops the checking, and loses nothing."""

    app: SeekreadApp
    BINDING_GROUP_TITLE = "Updates"
    DEFAULT_CSS = f"UpdatesScreen NewsList {{ {PANE_CSS} }}"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "dismiss_news(False)", "dismiss", id="updates.dismiss", tooltip="Dismiss the row"),
        Binding(
            "X", "dismiss_news(True)", "dismiss all", id="updates.dismiss_all", tooltip="Dismiss every row"
        ),
        Binding("r,U", "check", "again", id="updates.again", tooltip="Ask and check again"),
        Binding("escape,q", "leave", "back", id="updates.leave", tooltip="Go back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = NewsList()
        self._list.checking = True
        self._progress = ""
        self._failure: SeekreadError | None = None

    def compose(self) -> ComposeResult:
        yield from (self._list, KeyFooter())

    def on_mount(self) -> None:
        self._begin()

    @in_turn
    async def _begin(self) -> None:
        await self._show()
        # Coming back for the next piece of news is no reason to ask every site again.
        self._list.checking = not (self._list.own_rows and self.app.core.watch.has_just_run)
        if self._list.checking:
            self._check(spend=False)
        await self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"dismiss_news": bool(self._list.own_rows), "check": not self._list.checking}.get(action, True)

    def action_check(self, spend: bool = False) -> None:
        if not self._list.checking:
            self._list.checking = True
            self._check(spend=spend)

    def action_leave(self, place: Bookmark | None = None) -> None:
        if self.is_active:  # a held key may arrive twice
            self.dismiss(place)
            if self._list.checking:
                self.app.say(f"Checking was stopped. {self.app.key_for('app.updates', 'U')} starts it again.")

    @in_turn
    async def action_dismiss_news(self, everything: bool) -> None:
        await self._look_at(*(self._list.own_rows if everything else filter(None, [self._list.current])))

    @in_turn
    async def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        row: News = event.row
        if not isinstance(row, Checked):
            place: Bookmark | None = Bookmark(row.topic.search_id, row.sighting.row.url)
        elif await self._shows_change(row):
            await self._look_at(row)
            return
        else:
            place = await place_to_read(self.app, row.quote, row.standing)
        if place:
            await self._look_at(row)
            self.action_leave(place)

    async def _shows_change(self, row: Checked) -> bool:
        move, quote = row.standing.move, row.quote
        if not (move and move.status == "changed"):
            return False
        return await show_changes(self.app, await self.app.core.pages.version(quote.address, None), quote)

    async def _look_at(self, *rows: News) -> None:
        news = [row if isinstance(row, Checked) else row.sighting for row in rows]
        await self.app.core.watch.attend(news, Attention.LOOKED_AT)
        await self._show()

    @latest
    async def _check(self, *, spend: bool) -> None:
        def note(done: int, total: int) -> None:
            self._progress = f"{done} of {total}"

        run = asyncio.create_task(self.app.core.watch.run(note, spend=spend))
        try:
            while not run.done():
                await self._show()
                await asyncio.wait([run], timeout=_REDRAW_SECONDS)
        finally:
            run.cancel()
        self._failure = None
        try:
            run.result()
        except SeekreadError as error:
            self._failure = error
        await self._show(is_last=True)

    async def _show(self, *, is_last: bool = False) -> None:
        digest, project = await self.app.core.watch.digest(Attention.LOOKED_AT), self.app.core.projects.chosen
        self._list.checking &= not is_last
        self._list.show(digest, self._ending(digest))
        title = f"Updates for {project.name}" if project else "Updates"
        self._list.border_title = Content(f"{title}: {digest.headline}" if digest.news else title)
        self._list.border_subtitle = Content(
            f"checking {self._progress}".strip() if self._list.checking else ""
        )
        self.refresh_bindings()

    def _ending(self, digest: Digest) -> list[Note | Offer]:
        if self._list.checking:
            return [Note(Content.styled("Asking the pinned queries, and checking the quoted pages…", MUTED))]
        if self._failure:
            return [*trouble(self._failure.message, self._failure.advice)]
        if not (digest.topics or digest.quotes):
            key = self.app.key_for("results.pin", "asterisk")
            return [Note(Content.styled(NOTHING_WATCHED.format(key), MUTED))]
        rows: list[Note | Offer] = [Note(Content.styled(digest.extent, MUTED))]
        if skipped := digest.skipped:
            # The first row does no harm, since a second Enter lands on it.
            rows += Note(), Offer("Go back", self.action_leave)
            rows.append(
                Offer(f"Ask {', '.join(skipped)} too", partial(self.action_check, True), "may cost money")
            )
        return rows
