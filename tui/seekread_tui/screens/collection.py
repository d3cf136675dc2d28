"""What the library and quotes screens share: their frame, and the keys that act on a quote."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from seekread.document.works import Work
from seekread.errors import LibraryError
from seekread.library import Library, citing, quotes
from seekread.library.bookmark import Bookmark
from seekread.library.projects import Items, Project
from seekread.library.quotes import Quote
from seekread_tui.background import in_turn, reporting
from seekread_tui.dialogs.ask import Ask
from seekread_tui.dialogs.projects import file_items
from seekread_tui.dialogs.reference import review
from seekread_tui.editor import edited
from seekread_tui.widgets import quote_undo
from seekread_tui.widgets.chrome import PANE_CSS
from seekread_tui.widgets.markable import MarkableList

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp


class _EditNote(Ask):
    def __init__(self, note: str, problem: str = "") -> None:
        super().__init__("Note", problem, value=note)
        self._field.select_on_focus = False  # or the first key would replace the note


class Collection(Screen[Bookmark | None]):
    """A list of what was kept. It closes with the Bookmark to open, or None."""

    app: SeekreadApp
    BINDING_GROUP_TITLE = "Quotes and library"
    DEFAULT_CSS = f"Collection RowList {{ {PANE_CSS} }}"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "copy", "copy", id="kept.copy", tooltip="Copy the words, query or address"),
        Binding("Y", "copy(True)", "cite", False, id="kept.cite", tooltip="Copy the quote with its citation"),
        Binding("e", "export", "export", id="kept.export", tooltip="Export what is listed"),
        Binding("A", "note", "note", id="kept.note", tooltip="Edit the quote's note"),
        Binding(
            "E", "long_note", "editor", False, id="kept.long_note", tooltip="Write the note in your editor"
        ),
        Binding("F", "file", "file", False, id="kept.file", tooltip="File in a project, or move to one"),
        Binding(
            "I", "reference", "reference", False, id="kept.reference", tooltip="See or correct the reference"
        ),
        Binding("d,delete", "delete", "delete", id="kept.delete", tooltip="Delete the row"),
        Binding("u", "undo", "undo", id="kept.undo", tooltip="Undo, such as deleting a quote"),
        Binding("escape,q", "leave", "back", id="kept.leave", tooltip="Go back"),
    ]

    everything = False
    """The list is not narrowed to the current project or query."""

    @property
    def project(self) -> Project | None:
        """The one whose work is listed."""
        return None if self.everything else self.app.core.projects.chosen

    @property
    def library(self) -> Library:
        return self.app.core.library

    @property
    def quote(self) -> Quote | None:
        """The quote at the cursor."""
        raise NotImplementedError

    @property
    def is_of_one_query(self) -> bool:
        """Whether deleting a quote here leaves it to any other query that it serves."""
        return False

    async def reload(self, at: Quote | None = None) -> None:
        """Show the library as it is now. The cursor goes to the quote, or stays where it is."""
        raise NotImplementedError

    def marked(self) -> tuple[Items, str]:
        """The marked rows or the one at the cursor, and what to call them."""
        raise NotImplementedError

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("note", "long_note", "reference") or self.quote is not None

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_citing = action == "copy" and bool(parameters)
        return self.quote is not None if is_citing else self.app.would_act(action, parameters)

    def action_leave(self, place: Bookmark | None = None) -> None:
        if self.is_active:  # a held key may arrive twice
            self.dismiss(place)

    @reporting
    async def action_copy(self, cited: bool = False) -> None:
        if quote := self.quote:
            self.app.copy(citing.cited(await self._with_work(quote)) if cited else quote.text)

    @reporting
    async def action_note(self) -> None:
        if (quote := await self._as_it_is_now()) and "\n" in quote.note:  # a field would join its lines
            await self.action_long_note()
        elif quote:
            self.app.push_screen(_EditNote(quote.note), lambda note: self._set_note(quote, note))

    @reporting
    async def action_long_note(self) -> None:
        if not (quote := await self._as_it_is_now()):
            return
        if (note := edited(self.app, quote.note)) is None:
            self.app.say("The editor gave up, so the note is as it was.")
        elif note.strip() != quote.note:
            await self._set_note(quote, note)
        else:
            self.app.say("The note is unchanged. An editor in its own window must wait, like `code --wait`.")

    @in_turn
    async def action_file(self) -> None:
        if await file_items(self.app, *self.marked(), shown_in=self.project):
            self.query_one(MarkableList).unmark()
            await self.reload()

    @in_turn
    async def action_reference(self) -> None:
        if quote := self.quote:

            async def work_now() -> Work:
                return citing.work_of(await self._with_work(quote))

            page = await self.app.core.pages.version(quote.address, quote.version or None)
            await review(self.app, page, work_now)
            await self.reload(quote)

    @reporting
    async def action_delete(self) -> None:
        # Marking moves the cursor on, so it is usually on a row that the user did not mean.
        if (rows := self.query_one(MarkableList)).chosen != [rows.current]:
            self.app.say("Rows are deleted one at a time. Unmark these first.")
        else:
            await self.delete_row()

    async def delete_row(self) -> None:
        if quote := self.quote:
            key = self.app.key_for("kept.undo", "u")
            await quote_undo.delete(
                self.app,
                quote,
                from_its_query=self.is_of_one_query,
                from_its_project=bool(self.project),
                undo_key=key,
            )
            await self.reload()

    def action_undo(self) -> None:
        self.app.action_undo()

    @reporting
    async def on_quotes_changed(self, event: quote_undo.QuotesChanged) -> None:
        await self.reload(event.back)

    async def _as_it_is_now(self) -> Quote | None:
        """The quote at the cursor. Another running copy may have added to its note since it was listed."""
        quote = self.quote
        return quote and (await self.library.run(quotes.get, quote.id) or quote)

    async def _with_work(self, quote: Quote) -> Quote:
        return (await self.app.core.references.attach([quote]))[0]

    @reporting
    async def _set_note(self, quote: Quote, note: str | None) -> None:
        if note is None:
            return
        was_deleted = not await self.library.run(quotes.get, quote.id)
        try:
            noted = await self.app.core.quotes.set_note(quote, note)
        except LibraryError as error:  # what was typed is not lost
            again = _EditNote(note, str(error))
            self.app.push_screen(again, lambda note: self._set_note(quote, note))
            return
        await self.reload(noted)
        done = "Note saved." if note.strip() else "Note removed."
        self.app.say(f"{done} Another copy had deleted the quote, and it is back." if was_deleted else done)
