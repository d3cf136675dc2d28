"""The passages pane: gathering them, and what can be done with one."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from seekread.addresses import origin
from seekread.document.parts import marked_text
from seekread.errors import LibraryError
from seekread.passages.letters import fold
from seekread.passages.terms import terms_of
from seekread.query.findings import Finding, Findings, UnreadPage
from seekread.search import extracts
from seekread.search.summary import describe_reading
from seekread.wording import counted
from seekread_tui.background import background, in_turn, latest
from seekread_tui.keyboard.actions import key_of, numbered
from seekread_tui.widgets.chrome import PANE_CSS, TICK_SECONDS, waiting
from seekread_tui.widgets.page_view import PageView
from seekread_tui.widgets.page_view.view import KeepAction
from seekread_tui.widgets.passages import drawing
from seekread_tui.widgets.passages.drawing import ListedPassage
from seekread_tui.widgets.passages.models import ModelDownloader
from seekread_tui.widgets.reader import keeping
from seekread_tui.widgets.reader.opening import Opening
from seekread_tui.widgets.rows import Note, Offer, RowList
from seekread_tui.widgets.typography import MUTED

if TYPE_CHECKING:
    from seekread.search.searcher import Search
    from seekread_tui.app import SeekreadApp

_SETTLING_SECONDS = 3
"""Keys that were typed before any passage showed wait this long, at most, for the list to be complete."""


def _key(keys: str, name: str, action: str, description: str, tooltip: str, show: bool = True) -> Binding:
    return Binding(keys, action, description, show, id=f"passages.{name}", tooltip=tooltip)


class PassagesPane(RowList[ListedPassage | UnreadPage]):
    app: SeekreadApp
    DEFAULT_CSS = f"PassagesPane {{ display: none; width: 1fr; {PANE_CSS} }}"
    BINDING_GROUP_TITLE = "Passages"
    BINDINGS: ClassVar[list[BindingType]] = [
        _key("enter", "read", "choose", "read", "Read the passage in its page"),
        *numbered("read", "passages.read", "Read passage"),
        _key("a", "quote", "keep('quote')", "quote", "Quote the passage"),
        _key("A", "note", "keep('note')", "note", "Quote the passage with a note"),
        _key("y", "copy", "keep('copy')", "copy", "Copy the passage"),
        _key("Y", "cite", "keep('cite')", "cite", "Copy the passage with a citation", show=False),
        _key("J", "next_source", "source(1)", "source", "Go to the next page's best passage"),
        _key("K", "previous_source", "source(-1)", "source", "Go to the previous page's best passage"),
    ]

    gap = 1

    @dataclass
    class Read(Message):
        opening: Opening

    class Changed(Message):
        """Pages have been saved, or the quotes have changed."""

    class Abandoned(Message):
        """The search ended with no results to read."""

    @dataclass
    class Downloading(Message):
        """How the models' download stands."""

        text: str

    def __init__(self) -> None:
        super().__init__()
        self.search: Search | None = None
        self.search_changed = asyncio.Event()
        self.models = ModelDownloader(self)
        self.sought = ""
        self._terms: Sequence[str] = ()
        self._quoted: set[tuple[str, int]] = set()
        self._since: float | None = None
        """When the gathering that is under way began."""
        self._holding_until = 0.0
        self._steered = False
        """Until the user acts, the cursor stays on the best passage as the ranking changes."""

    @property
    def finding(self) -> Finding | None:
        return self.current.finding if isinstance(self.current, ListedPassage) else None

    @property
    def address(self) -> str:
        """Where a browser finds what is at the cursor."""
        row = self.current
        return row.finding.link if isinstance(row, ListedPassage) else row.url if row else ""

    @property
    def listed(self) -> dict[int, ListedPassage]:
        """The passages, by their index among all the rows."""
        return {index: row for index, row in enumerate(self.rows) if isinstance(row, ListedPassage)}

    @property
    def failed(self) -> bool:
        return self._since is None and not self.listed

    def awaited_by(self, binding_id: str) -> str:
        if self._since is None or self.sought or not binding_id.startswith(("passages.", "list.")):
            return ""
        if not self.listed:
            self._holding_until = time.monotonic() + _SETTLING_SECONDS
        return "the passages" if time.monotonic() < self._holding_until else ""

    def draw(self, row: ListedPassage | UnreadPage, width: int, selected: bool) -> list[Content]:
        if isinstance(row, UnreadPage):
            return drawing.draw_unread(row, width)
        quoted = _place(row.finding) in self._quoted
        return drawing.draw(row, self._terms, width, selected=selected, quoted=quoted)

    def show(self, search: Search) -> None:
        """List the search's passages, first gathering them if that has not been done."""
        is_new = search is not self.search
        self.models.begin_list(is_new=is_new)
        if is_new:
            self.stop()
            self.search, self.sought, self._steered = search, "", False
            self._quoted = set()
        if self._since is None and not search.has_passages:
            self.gather_again()
        self.rebuild()
        self.mark_quotes()

    def gather_again(self) -> None:
        if self.search:
            self._since, self._steered, self._holding_until = time.monotonic(), False, 0
            self._gather(self.search)

    def stop(self) -> bool:
        """Stop gathering. False if nothing was on its way."""
        stopped, self._since = self._since is not None, None
        if stopped:
            self.workers.cancel_group(self, "_gather")
            self.rebuild()
        return stopped

    def cancel(self) -> bool:
        """Stop finding, or else stop gathering. False if the way back is to the results."""
        if self.sought:
            self.find("")
            return True
        return self.stop() and bool(self.listed and self._findings and self._findings.awaited)

    def find(self, text: str) -> None:
        self.sought = text.strip()
        self.rebuild()

    def step(self, step: int) -> Opening | None:
        """Move to the best passage of the next or previous page, if there is one."""
        bests = {row.finding.url: index for index, row in reversed(self.listed.items())}.values()
        beyond = [index for index in bests if self.index is None or (index - self.index) * step > 0]
        if not beyond:
            return None
        self.select(min(beyond) if step > 0 else max(beyond))
        return self._opening()

    def rebuild(self) -> None:
        """Make the rows again. Once the user has acted, the cursor keeps its passage, however it ranks."""
        self._terms = terms_of(self.search.passage_words) if self.search else ()
        before = self.current if self._steered else None
        rows = list(self._rows(before.finding if isinstance(before, ListedPassage) else None))
        same = (index for index, row in enumerate(rows) if before and _identity(row) == _identity(before))
        first = (index for index, row in enumerate(rows) if isinstance(row, ListedPassage))
        index = next(same, next(first, None))
        if not self._steered:
            self.set_rows(rows)  # from the top
        self.set_rows(rows, index)
        if index is None and self._since is not None:
            self.deselect()
        self._label()

    def quotes_changed(self) -> None:
        self.post_message(self.Changed())

    @latest
    async def mark_quotes(self) -> None:
        with suppress(LibraryError):
            quoted = await self.app.core.quotes.among([row.finding for row in self.listed.values()])
            self._quoted = set(map(_place, quoted))
            self.redraw()

    @background
    async def download_models(self) -> None:
        await self.models.download()

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "read":
            return any((listed.number,) == parameters for listed in self.listed.values())
        if action in ("keep", "source"):
            return self.finding is not None
        return super().would_act(action, parameters)

    def action_read(self, number: int) -> None:
        if indexes := [index for index, row in self.listed.items() if row.number == number]:
            self.select(indexes[0])
            self.action_choose()
        else:
            self.app.say(f"There is no passage {number}.")

    def action_source(self, step: int) -> None:
        if not self.step(step):
            self.app.say(f"There is no passage from {'another' if step > 0 else 'an earlier'} page.")

    @in_turn
    async def action_keep(self, action: KeepAction) -> None:
        finding, opening = self.finding, self._opening()
        if not (finding and opening):
            self.app.say("Choose a passage first.")
            return
        self._steered = True
        if action == "copy":
            self.app.copy("\n\n".join(map(marked_text, finding.own_blocks)))
            return
        page = await self.app.core.pages.read(
            finding.url, asker="link", via="", prefer_saved=True, row=opening.row
        )
        if not (words := await asyncio.to_thread(extracts.place_of, finding, page.document)):
            self.app.say("The page no longer has these words.", error=True)
            return
        block, start, _ = words
        text = "\n\n".join(each.text for each in finding.own_blocks)
        keeping.keep(
            self, PageView.Keep(block, block + bool(finding.code), text, action, start), page, opening
        )

    def on_row_list_highlighted(self) -> None:
        self._steered = True

    def on_row_list_chosen(self) -> None:
        self._steered = True
        if opening := self._opening():
            self.post_message(self.Read(opening))

    @property
    def _findings(self) -> Findings | None:
        return self.search.outcome.findings if self.search else None

    def _opening(self) -> Opening | None:
        if not (self.search and self.current):
            return None
        url = self.current.url if isinstance(self.current, UnreadPage) else self.current.finding.url
        row = next((row for row in self.search.outcome.rows if row.url == url), None)
        return Opening(url, search=self.search, row=row, finding=self.finding)

    def _rows(self, chosen: Finding | None) -> Iterator[ListedPassage | UnreadPage | Note | Offer]:
        findings = self._findings or Findings(())
        passages = list(findings.passages)
        if chosen and _place(chosen) not in map(_place, passages):
            passages.append(chosen)
        sites = Counter(map(origin, findings.pages))
        listed = [
            ListedPassage(number, finding, sites[origin(finding.url)] > 1)
            for number, finding in enumerate(passages, 1)
            if fold(self.sought) in fold(f"{finding.url} {finding.heading} {finding.text}")
        ]
        yield from self.models.rows()
        yield from listed
        if not listed:
            yield from (Note(), Note(Content.styled(self._instead(findings), MUTED)), Note())
        yield from findings.unread
        if self._since is None and findings.awaited:
            yield Offer(f"Read {counted(len(findings.awaited), 'more page')}", self.gather_again, "stopped")
        elif self._since is None and findings.unread:
            yield Offer("Try again", self.gather_again)

    def _instead(self, findings: Findings) -> str:
        """What stands in place of an empty list."""
        if self.sought:
            return f"No passage has “{self.sought}”."
        if self._since is not None:
            return "Reading the top results together. Their best passages will be listed here."
        return "No passage has the query's words." if findings.pages_read else "No page was read."

    def _label(self) -> None:
        findings = self._findings
        title = f"Passages: {describe_reading(findings)}" if findings else "Passages"
        self.border_title = Content(f"{title} · with “{self.sought}”" if self.sought else title)
        if self._since is not None:
            self.border_subtitle = waiting(f"{key_of(self, 'back')} stops", self._since)
            return
        unread = findings.unread if findings else ()
        sites = list(dict.fromkeys(origin(page.url) for page in unread))
        missing = f"not read: {sites[0]}" if len(sites) == 1 else f"{len(unread)} not read: see the end"
        remarks = (missing * bool(unread), "ranked by words" * self.models.are_missing)
        self.border_subtitle = Content(" · ".join(filter(None, remarks)))

    @latest
    async def _gather(self, search: Search) -> None:
        ticking = self.set_interval(TICK_SECONDS, self._label)
        try:
            while not (search.outcome.done or search.outcome.answer):  # the top rows may yet change
                self.search_changed.clear()
                await self.search_changed.wait()
            if search.top_rows:
                await self.app.core.searcher.gather_passages(search, self.rebuild)
        finally:
            ticking.stop()
        self._since = None
        self.rebuild()
        self.models.tell_of_damage()
        self.quotes_changed()
        if not search.top_rows:
            self.post_message(self.Abandoned())


def _place(finding: Finding) -> tuple[str, int]:
    return finding.url, finding.block


def _identity(row: object) -> object:
    """What stays the same of a row while the ranking changes."""
    return _place(row.finding) if isinstance(row, ListedPassage) else row
