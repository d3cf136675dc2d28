"""Running a search: every backend at once, merged as each answers, and kept in history."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from seekread.errors import LibraryError, LooksSecret, NotAllowed
from seekread.library import history
from seekread.library.sightings import Attention
from seekread.query import operators
from seekread.query.outcome import Outcome, Report, Row
from seekread.query.pasted import LooksPersonal, without_personal_parts
from seekread.search import novelty
from seekread.search.backend_run import BackendRun, stopped
from seekread.search.means import Means
from seekread.search.merging import mark_new, merge
from seekread.search.rules import apply_rules
from seekread.search.stand_ins import StandIns
from seekread.secrets import looks_secret
from seekread.services import total
from seekread.settings.parsing import readable
from seekread_providers.contract import DEFAULT_RESULTS, Query
from seekread_providers.errors import UsageError
from seekread_providers.text import one_line

if TYPE_CHECKING:
    from seekread.keys import Keys
    from seekread.library import Library
    from seekread.pages.guard import Asker
    from seekread.pages.reader import Pages
    from seekread.ranker.ranker import Ranker
    from seekread.services import Services
    from seekread.settings.current import CurrentSettings

PAGES_FOR_PASSAGES = 8


class Search:
    """One search, from before it is sent until long after. `outcome` is always what is known now."""

    def __init__(self, outcome: Outcome, search_id: int | None = None, asked: datetime | None = None) -> None:
        self.outcome = outcome
        self.kept = outcome
        """As it was last given to history."""
        self.id = search_id
        """Its place in history, once it has one."""
        self.asked = asked or datetime.now(UTC)
        self.warning = ""
        """Why it could not be saved."""

    @property
    def top_rows(self) -> list[Row]:
        """The results that are read for their passages."""
        return self.outcome.shown[:PAGES_FOR_PASSAGES]

    @property
    def passage_words(self) -> str:
        """What the passages across the results are ranked for."""
        return next(map(self.words_for, self.top_rows), self.outcome.query.text)

    def words_for(self, row: Row) -> str:
        """The query's words, as the library mended them if it found this row through a typing slip."""
        mended = row.metadata.get("words") if operators.LIBRARY in row.backends else None
        return str(mended or self.outcome.query.text)

    @property
    def has_passages(self) -> bool:
        """Whether they were gathered to the end, from the results that are now at the top."""
        found = self.outcome.findings
        return bool(found and not found.awaited and set(found.pages) == {row.url for row in self.top_rows})


class Searcher:
    def __init__(
        self,
        current: CurrentSettings,
        library: Library,
        services: Services,
        keys: Keys,
        pages: Callable[[], Pages],
        ranker: Callable[[], Ranker],
    ) -> None:
        self._current, self._library, self._keys = current, library, keys
        self._means = Means(current, library, services, pages, ranker)
        self.stand_ins = StandIns(current, services)

    @property
    def open_to_agents(self) -> bool:
        current = self._current
        return (
            current.settings.search.enabled and not current.launch.offline and bool(self._agents_backends())
        )

    def prepare(self, typed: str, *, confirmed: bool = False) -> Search:
        """Read the query, and refuse it now if it cannot be asked. Nothing is sent or saved yet."""
        settings = self._current.settings
        bangs = None if self._current.launch.agent else settings.bangs
        if not confirmed:
            self._check_sendable(typed, bangs)
        query, backends = operators.parse(readable(typed), bangs)
        if not query.text:
            raise UsageError("There is nothing to search for.", "Type some words beside any operators.")
        usual = settings.search
        query = replace(
            query,
            depth=query.depth or usual.depth,
            country=query.country or usual.country,
            language=query.language or usual.language,
        )
        if self._current.launch.agent and not (backends := self._agents_backends()):
            raise NotAllowed("The user's only backend is their library, which agents cannot search.")
        reports = tuple(map(Report, backends or settings.backends))
        limit = query.count or usual.results or DEFAULT_RESULTS
        return Search(Outcome(one_line(typed), query, reports, limit=limit))

    def as_it_was_asked(self, outcome: Outcome) -> str:
        """Its query, with bangs for its backends if the text alone would now go to others."""
        settings = self._current.settings
        asked = [report.backend for report in outcome.reports]
        now = operators.parse(outcome.typed, settings.bangs).backends or settings.backends
        if set(now) == set(asked):
            return outcome.typed
        return operators.rewrite(outcome.typed, operators.BANG, *asked)

    async def run(
        self,
        search: Search,
        changed: Callable[[], None] = lambda: None,
        *,
        earlier: Sequence[Row] = (),
        attention: Attention | None = Attention.LOOKED_AT,
    ) -> None:
        """Ask, calling `changed` as the outcome grows. When cancelled, what has arrived is kept.

        Failures are in the outcome's reports. Its rows are about to get this `attention`, and are new unless
        they have had it before or are among `earlier`. With None nobody is watching, and nothing is kept.
        """
        start = search.outcome
        familiar: list[Row] | None = None

        async def recall() -> None:
            nonlocal familiar
            with suppress(LibraryError):  # saving the search will say what is wrong
                if attention and not self._current.launch.agent:
                    familiar = await self._library.run(novelty.familiar, start.typed, attention)

        def gather() -> None:
            rows = merge((run.report.backend, found) for run in runs for found in run.lists)
            if earlier or familiar is not None:
                rows = mark_new(rows, [*earlier, *(familiar or ())])
            search.outcome = replace(
                start,
                reports=tuple(run.report for run in runs),
                rows=apply_rules(rows, start.query, self._current.settings),
                answer=next((run.answer for run in runs if run.answer), None),
                findings=search.outcome.findings,
            )
            changed()

        runs = [BackendRun(self._means, report.backend, start.query, gather) for report in start.reports]
        if attention is None:
            await asyncio.gather(*(run.run() for run in runs))
            return
        recalling = asyncio.create_task(recall())
        try:
            await self._ask(search, runs, gather)
            await recalling
            gather()
        finally:
            recalling.cancel()
            # A query's first answer is no news.
            self._note_shown(search, Attention.LOOKED_AT if familiar is None else attention)

    async def more(self, search: Search, changed: Callable[[], None] = lambda: None) -> None:
        """Show the rows that are waiting or, with none, ask each backend that has one for its next page."""
        start = search.outcome

        def gather() -> None:
            lists = ((run.report.backend, found) for run in runs for found in run.lists)
            rows = apply_rules(merge(lists, after=start.rows), start.query, self._current.settings)
            latest = {run.report.backend: run.report for run in runs}
            reports = tuple(_continued(report, latest.get(report.backend)) for report in start.reports)
            search.outcome = replace(
                search.outcome, rows=rows, reports=reports, limit=max(start.limit, len(rows))
            )
            changed()

        runs = [
            BackendRun(self._means, report.backend, replace(start.query, cursor=report.more), gather)
            for report in start.reports
            if report.more and not start.waiting
        ]
        try:
            await self._ask(search, runs, gather)
        finally:
            self._note_shown(search, Attention.LOOKED_AT)

    async def gather_passages(self, search: Search, changed: Callable[[], None] = lambda: None) -> None:
        """Read the top results together, calling `changed` as the outcome's findings grow.

        It makes no paid request. When cancelled, what has arrived is kept.
        """
        from seekread.search.gathering import Gathering

        def show() -> None:
            search.outcome = replace(search.outcome, findings=gathering.findings)
            changed()

        asker: Asker = "agent" if self._current.launch.agent else "link"
        gathering = Gathering(self._means, search.passage_words, search.top_rows, asker)
        try:
            show()
            await gathering.run(show)
        finally:
            for number, page in gathering.pages.items():
                if published := page.document.published:
                    self.correct_date(search, gathering.rows[number].url, published)
                if asker == "agent":  # the user can see all that an agent read
                    self._means.pages().note_visit(page, search.id)
            await asyncio.shield(self.save(search))  # Esc may come just as the list is complete

    async def trial(self, name: str, query: Query) -> Report:
        """Ask one backend, keeping nothing in history."""
        run = BackendRun(self._means, name, query, changed=lambda: None)
        await run.run()
        return run.report

    def _note_shown(self, search: Search, attention: Attention) -> None:
        if search.id and not self._current.launch.agent:
            self._library.soon(novelty.note_shown, search.id, attention)

    def _check_sendable(self, typed: str, bangs: Mapping[str, str] | None) -> None:
        rest = without_personal_parts(typed)
        # It comes before the limit on length, which a traceback may pass though its error does not.
        asked = operators.parse(readable(rest), bangs).backends or self._current.settings.backends
        stays_here = bangs is not None and tuple(asked) == (operators.LIBRARY,)
        sent = typed if stays_here else rest
        if looks_secret(sent) or self._keys.any_within(sent):
            raise LooksSecret("The query seems to hold a key or password, so it was neither sent nor saved.")
        if sent != typed:
            raise LooksPersonal(rest)

    def _agents_backends(self) -> tuple[str, ...]:
        """The user chooses them. The library is the user's alone, even when it is their usual backend."""
        return tuple(name for name in self._current.settings.backends if name != operators.LIBRARY)

    async def _ask(self, search: Search, runs: Sequence[BackendRun], gather: Callable[[], None]) -> None:
        # Saving runs beside the requests, so a busy library delays nothing.
        recording = asyncio.create_task(self.save(search))
        try:
            gather()
            await asyncio.gather(*(run.run() for run in runs))
        finally:
            for run in runs:
                run.stop()
            gather()
            await asyncio.shield(recording)
            await self.save(search)

    async def save(self, search: Search) -> None:
        library, outcome = self._library, search.outcome
        try:
            if search.id is None:
                search.id = await library.run(
                    history.record, outcome, self._current.launch.agent, self._current.project
                )
            else:
                await library.run(history.update, search.id, outcome, search.kept)
            search.kept = outcome
        except LibraryError as error:
            search.warning = f"This search was not saved. {error}"

    async def restore(self, search_id: int, *, looking: bool = False) -> Search | None:
        """An earlier search as it was left, with no request. With `looking`, its list is what was wanted."""
        restored = await self._library.run(history.restore, search_id)
        if restored is None:
            return None
        outcome = replace(restored.outcome, reports=tuple(map(stopped, restored.outcome.reports)))
        search = Search(
            await self._library.run(novelty.with_waiting_marks, outcome), search_id, restored.asked
        )
        if looking:
            self._note_shown(search, Attention.LOOKED_AT)
        self.apply_rules(search)
        return search

    def correct_date(self, search: Search, url: str, published: date) -> bool:
        """Give a row its page's own date. False if it had that already."""
        before = search.outcome.rows
        rows = tuple(
            replace(row, published=published, dated_by_page=True) if row.url == url else row for row in before
        )
        search.outcome = replace(search.outcome, rows=rows)
        return rows != before

    def apply_rules(self, search: Search) -> None:
        """Follow a change in the user's site lists."""
        outcome = search.outcome
        search.outcome = replace(
            outcome, rows=apply_rules(outcome.rows, outcome.query, self._current.settings)
        )


def _continued(report: Report, page: Report | None) -> Report:
    if page is None:
        return report
    return replace(
        report,
        done=page.done,
        failure=page.failure,
        more=report.more if page.failure else page.more,
        cost=total(report.cost, page.cost),
        cut=False,
        notes=tuple(dict.fromkeys((*report.notes, *page.notes))),
    )
