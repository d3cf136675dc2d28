"""The top right corner: what has been kept and spent, and anything unusual about this run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.content import Content
from textual.widgets import Static

from seekread.errors import LibraryError
from seekread.wording import counted
from seekread_providers.contract import Cost
from seekread_tui.background import latest
from seekread_tui.widgets.typography import DOT, MUTED

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

_SHARE = 0.42
_NAME_CELLS = 16
_MARGINS = 9
"""The cells of the top line that neither the query nor this can have."""


class Tally(Static):
    app: SeekreadApp
    DEFAULT_CSS = "Tally { width: auto; padding: 0 1 0 2; text-wrap: nowrap; }"

    _activity = ""
    _parts: Sequence[Content] = ()
    _spending = ""
    _query = ""

    def tell(self, activity: str) -> None:
        """Show long work, or what is left of it, where no key clears it."""
        self._activity = activity
        self.fit()

    def fit(self) -> None:
        """Leave out whole parts, from the end, until the query has most of the line."""
        parts = [part for part in (Content.styled(self._activity, "$warning"), *self._parts) if part]
        while (line := DOT.join(parts)).cell_length > self.app.size.width * _SHARE:
            parts.pop()
        fuller = DOT.join([*parts, Content.styled(self._spending, MUTED)])
        room = min(self.app.size.width * _SHARE, self.app.size.width - cell_len(self._query) - _MARGINS)
        line = fuller if self._spending and fuller.cell_length <= room else line
        if line != self.content:  # an update lays the whole screen out again
            self.update(line)

    @latest
    async def recount(self, query: str | None) -> None:
        # The first frame does not wait for these.
        from seekread.library import quotes, sightings, standings, usage
        from seekread.search.summary import describe_cost

        core = self.app.core
        if news := await core.projects.catch_up():
            self.app.say(news)
        profile = core.settings.profile
        modes = [
            "private" * core.launch.private,
            "offline" * core.launch.offline,
            profile and f"profile {profile}",
        ]
        parts = [Content.styled(mode, "bold $warning") for mode in modes if mode]
        if project := core.projects.chosen:
            parts.append(Content.styled(project.name, "bold $secondary").truncate(_NAME_CELLS, ellipsis=True))
        spending = ""
        with suppress(LibraryError):  # whatever fails to be saved says so itself
            counts = [
                await core.library.run(each.count_new, core.current.project)
                for each in (sightings, standings)
            ]
            if waiting := sum(counts):
                key = self.app.key_for("app.updates", "U")
                parts.append(Content.styled(f"{counted(waiting, 'update')} ({key})", "bold $success"))
            if kept := await core.library.run(quotes.count, None if project else query, core.current.project):
                parts.append(Content.styled(counted(kept, "quote"), "$accent"))
            today = await core.library.run(usage.today)
            if today.requests or today.cost.dollars:
                spent = describe_cost(Cost(today.cost.dollars, today.cost.credits))
                spending = f"{counted(today.requests, 'paid request')}{spent and f', {spent}'} today"
        self._parts, self._spending, self._query = parts, spending, query or ""
        self.fit()
