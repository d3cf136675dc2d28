"""Quoting from the reader, or from the list of passages."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from seekread.document.model import Page
from seekread.errors import LibraryError
from seekread_tui.background import in_turn
from seekread_tui.dialogs.ask import Ask
from seekread_tui.widgets import quote_undo
from seekread_tui.widgets.page_view import PageView
from seekread_tui.widgets.reader.opening import Opening

if TYPE_CHECKING:
    from seekread_tui.widgets.passages.pane import PassagesPane
    from seekread_tui.widgets.reader.pane import ReaderPane


@in_turn
async def keep(pane: ReaderPane | PassagesPane, event: PageView.Keep, page: Page, opening: Opening) -> None:
    if event.action != "note":
        await _keep(pane, event, page, opening, "")
        return
    asking = Ask("Quote with a note", placeholder="Your note")
    while (note := await pane.app.push_screen_wait(asking)) is not None:
        try:
            await _keep(pane, event, page, opening, note)
            return
        except LibraryError as error:  # what was typed is not lost
            asking = Ask("Quote with a note", str(error), value=note)


async def _keep(
    pane: ReaderPane | PassagesPane, event: PageView.Keep, page: Page, opening: Opening, note: str
) -> None:
    from seekread.library import citing, excerpts  # which a first page does not wait for

    app = pane.app
    typed = opening.search.outcome.typed if opening.search else ""
    quote = await asyncio.to_thread(
        excerpts.make,
        page,
        event.first_block,
        event.last_block,
        event.text,
        typed,
        opening.search_id,
        note,
        start=event.start,
    )
    work = await app.core.references.of(page, row=opening.row, referrer=opening.referrer)
    if event.action == "cite":
        app.copy(await asyncio.to_thread(citing.cited, replace(quote, work=work)))
        return
    kept = await app.core.quotes.keep(page, quote)
    pane.quotes_changed()
    if kept.is_new:
        how = "kept for this run" if app.core.launch.private else "saved with its link and date"
        app.did(f"Quote {kept.number} {how}.", partial(quote_undo.take_back, app, kept))
    else:
        app.say("The note was added to the quote." if note else "These words are already a quote.")
