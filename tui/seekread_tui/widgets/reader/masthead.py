"""The lines above a page's text, kept in step with what the reader pane holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.content import Content
from textual.widgets import Static

from seekread.document.model import Page
from seekread.document.reference import Reference
from seekread_tui.background import latest
from seekread_tui.widgets.chrome import waiting
from seekread_tui.widgets.reader import accepting, further, heading
from seekread_tui.widgets.typography import MEASURE

if TYPE_CHECKING:
    from seekread_tui.widgets.reader.pane import ReaderPane

_DOING = {"browser": "Running its scripts", "ocr": "Recognising", "open-copy": "Looking for an open copy"}


class Masthead(Static):
    def __init__(self, pane: ReaderPane) -> None:
        super().__init__()
        self._pane, self._reference = pane, Reference()
        self._alerts: list[str] = []

    def introduce(self, page: Page, alert: str) -> None:
        self._reference, self._alerts = page.document.reference, [alert]
        self.describe()

    def alert(self, text: str) -> None:
        self._alerts.append(text)
        self.describe()

    def describe(self) -> None:
        pane = self._pane
        opening, room = pane.opening, max(pane.size.width - 5, 2)
        width = room if pane.view.full_width else min(room, MEASURE)
        if pane.page:
            query = opening.search.outcome.query if opening and opening.search and opening.row else None
            view_key = pane.app.key_for("reader.view", "w")
            lines = heading.of_page(pane.page, self._reference, query, self._alerts, width, view_key)
            for hint in filter(None, (further.full_text_hint(pane), accepting.hint(pane, pane.page))):
                lines += Content.styled(hint, "$accent").wrap(max(width, 2))
        else:
            since, via = pane.fetching_since, opening and opening.via
            what = _DOING.get(via, f"Reading through {via}") if via else "Reading"
            what = (via == "ocr" and pane.app.core.pages.recogniser.progress) or what
            row = opening.row if opening else None
            state = heading.provenance(row, pane.best) if since is None else waiting(what, since)
            lines = heading.of_row(opening.url, row, state, width) if opening else []
            lines = lines[:1] if pane.failed else lines
        margin = 0 if pane.failed else (room - width) // 2  # a page is centred, and a failure's rows are not
        lines = [line.pad_left(margin) for line in lines]
        self.update(Content("\n").join(lines), layout=len(lines) != self.size.height)

    @latest
    async def identify(self) -> None:
        pane = self._pane
        if (page := pane.page) and (opening := pane.opening):
            work = await pane.app.core.references.of(page, row=opening.row, referrer=opening.referrer)
            if page is pane.page and work.reference.type != "webpage":
                self._reference = work.reference
                self.describe()
