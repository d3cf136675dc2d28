"""Quitting a private run, whose quotes would end with it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from rich.text import Text

from seekread.library import briefs, export, quotes
from seekread.wording import counted
from seekread_tui.dialogs.ask import Choice, Choose

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp


async def leave(app: SeekreadApp) -> None:
    """Quit, unless the user stays or the export that they ask for fails."""
    kept = await app.core.library.run(quotes.listed)
    name = export.free_name("quotes")
    choices = [Choice(f"Export to {name}, and quit", True), Choice("Quit without exporting", False)]
    why = f"This run is private, so its {counted(len(kept), 'quote')} will not be kept."
    exporting = await app.push_screen_wait(Choose("Export the quotes?", choices, why)) if kept else False
    if exporting:
        brief = briefs.Brief(await app.core.quotes.described(kept))
        await asyncio.to_thread(lambda: export.write(name, briefs.to_markdown(brief)))
        app.exit(message=Text(f"Exported {counted(len(kept), 'quote')} to {name}"))
    elif exporting is not None:
        app.exit()
