"""From a target to a Page: the one way in which the app, the commands and agents read."""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from seekread import addresses
from seekread.document import abstracts
from seekread.document.model import Page, Source, View
from seekread.errors import NotAllowed, PageError
from seekread.extract.pool import Pool, cores
from seekread.library import likeness
from seekread.pages import hosted
from seekread.pages.admission import Admission, own_way
from seekread.pages.copies import Copies
from seekread.pages.fetch import NotAhead
from seekread.pages.guard import Asker, Guard, Permit
from seekread.pages.live import Fetched, Live, PageRequest
from seekread.pages.prefetch import Prefetcher
from seekread.pages.renewal import Renewal, standing_in
from seekread.query import papers
from seekread.settings.parsing import OWN_WAYS
from seekread.tasks import cancel_all
from seekread_providers.contract import MAX_EXTRACT_URLS
from seekread_providers.errors import SeekreadError, UsageError
from seekread_providers.text import clean

if TYPE_CHECKING:
    from seekread.library import Library
    from seekread.pages.rechecking import Rechecker
    from seekread.query.outcome import Row
    from seekread.services import Services
    from seekread.settings.current import CurrentSettings

CHECK_AFTER = timedelta(hours=1)
GATHER_SECONDS = 0.1
_VIEWS: tuple[View, ...] = get_args(View)


class Pages:
    def __init__(
        self, current: CurrentSettings, library: Library, pool: Pool, services: Callable[[], Services]
    ) -> None:
        self.on_warning: Callable[[str], None] = lambda message: None
        """Told when a page that `read` has already returned could not be saved."""
        self._current, self._services = current, services
        self._guard = Guard(current)
        self._pool = pool
        self._live = Live(current, self._guard, self._pool)
        self.recogniser = self._live.recogniser
        self.extracting = self._live.extracting
        self._copies = Copies(current, library, self._live)
        self._admission = Admission(self._guard, self._copies)
        self._renewal = Renewal(self._guard, self._live, self._copies, self._admission)
        self._prefetcher = Prefetcher()
        self._reading: Counter[str] = Counter()

    @cached_property
    def rechecker(self) -> Rechecker:
        from seekread.pages.rechecking import Rechecker

        return Rechecker(self._live, self._copies)

    async def read(
        self,
        target: str,
        *,
        asker: Asker,
        view: View = "main",
        via: str | None = None,
        referrer: Page | None = None,
        prefer_saved: bool = False,
        row: Row | None = None,
    ) -> Page:
        """The page, which is saved in the background.

        A saved copy is checked first, unless `prefer_saved` or offline, and stands in with a warning if the
        page fails. In place of the setting, `via` names a hosted extractor or one of `OWN_WAYS`, or is ""
        for our own extractor. With the `row` that led to it, a paper is read from its best open full text.
        """
        if not prefer_saved:
            self.warm()
        [slot] = await self._slots(via, 1)
        wanted = await self._admission.request_for(target, asker, referrer, view, slot, own_way(via, asker))
        if row and row.url == target:
            wanted = replace(wanted, paper=papers.open_paper(row))
        self._reading[wanted.address] += 1
        try:
            ahead = None if asker == "agent" else await self._loaded_ahead(wanted)
            found = ahead or await self._renewal.live_or_saved(wanted, asker, prefer_saved and not via)
        finally:
            self._reading -= Counter([wanted.address])
        page = self._opened(found) if isinstance(found, Fetched) else found
        # A paper's page may have no tags of its own to say that it is one.
        return (
            replace(page, document=abstracts.noted(page.document))
            if row and papers.reference_of(row)
            else page
        )

    async def read_many(
        self,
        many: Sequence[str | Source],
        *,
        asker: Asker,
        view: View = "main",
        via: str | None = None,
        folder: str = "",
    ) -> AsyncGenerator[Page | SeekreadError, None]:
        """Each target's page or failure, in order, saved before it is yielded. Close it with `aclosing`.

        `folder` is the URL of a folder that the files are being added with. A Source is never saved.
        """
        tasks: deque[asyncio.Task[Page | SeekreadError]] = deque()
        # Enough to keep every core busy while pages wait to be saved, and few enough to bound the memory.
        under_way = MAX_EXTRACT_URLS if via or self._current.settings.reader.via else max(30, 4 * cores())
        way = own_way(via, asker)
        self.warm()
        try:
            for start in range(0, len(many), MAX_EXTRACT_URLS):
                group = many[start : start + MAX_EXTRACT_URLS]
                for target, slot in zip(group, await self._slots(via, len(group)), strict=True):
                    reading = self._read_one(target, asker, view, slot, way, folder)
                    tasks.append(asyncio.create_task(reading))
                if len(tasks) > under_way:  # pages that are handed on together wake fewer threads
                    await asyncio.wait([tasks[-under_way - 1]], timeout=GATHER_SECONDS)
                while len(tasks) > under_way:
                    yield await tasks.popleft()
            while tasks:
                yield await tasks.popleft()
        finally:
            await cancel_all(tasks)
            self._pool.shrink()
            self._copies.trim()

    async def load_ahead(self, url: str) -> Page | None:
        """Get a result ready, where that costs nothing. It never fails, and goes on if it is cancelled."""
        wished = self._current.settings.reader.load_ahead and not self._current.launch.private
        if not (wished and self._fetching_is_free and addresses.is_web(url)):
            return None
        address = addresses.address_of(clean(url).strip())
        if address in self._reading or addresses.names_pdf(address):
            return None

        async def load() -> Fetched | None:
            if not await self._copies.about(address):
                with suppress(NotAhead, NotAllowed):
                    return await self._live.get(PageRequest(address, address, Permit(), ahead=True))
            return None

        await asyncio.wait([loading := self._prefetcher.start(address, load)])
        fetched = None if loading.cancelled() or loading.exception() else loading.result()
        return fetched.page if fetched else None

    async def saved_copy(self, url: str) -> Page | None:
        """A result as the library has it, if the site rules allow. It sends nothing, and never fails."""
        with suppress(SeekreadError):
            wanted = await self._admission.request_for(url, "link", None, "main", None)
            if copy := await self._copies.find(wanted.address):
                await self._admission.check_copy(copy, wanted, "link")
                return await self._copies.open(copy, "main")
        return None

    async def check(self, page: Page) -> Page | None:
        """Check a copy that is over an hour old, and return the newer page if its text differs.

        If the site no longer has the page, it is the same page with a warning. Nobody asked for this, so it
        spends no money, and any other failure is silent.
        """
        from seekread.pages.routes import route_to

        supplied = page.via and not route_to(page.address)
        if supplied or not self._fetching_is_free or datetime.now(UTC) - page.retrieved < CHECK_AFTER:
            return None
        try:
            copy = await self._copies.find(page.address)
            # The password that a page was saved with is not kept, and without it the site sends another page.
            source = await self._copies.stored_source(copy) if copy else None
            if copy is None or source is None or source.signed_in:
                return None
            wanted = await self._admission.request_for(page.address, "link", page, page.document.view, None)
            newer = await self._renewal.renewed(copy, wanted, for_agent=False)
        except SeekreadError as error:
            is_gone = isinstance(error, PageError) and error.problem == "gone"
            return standing_in(page, error) if is_gone and not page.warning else None
        newer = self._opened(replace(newer, unasked=True)) if isinstance(newer, Fetched) else newer
        return newer if await asyncio.to_thread(_text_differs, page, newer) else None

    async def view(self, page: Page, view: View) -> Page:
        """The page in another view, from its stored source. Only HTML has more than one."""
        return await self._copies.in_view(page, view)

    async def next_view(self, page: Page) -> Page:
        """The views in turn. Where the next finds no text, the whole page takes its place."""
        view = _VIEWS[(_VIEWS.index(page.document.view) + 1) % len(_VIEWS)]
        try:
            return await self.view(page, view)
        except PageError:
            if view == "whole":
                raise
            return await self.view(page, "whole")

    async def is_public_copy(self, address: str) -> bool:
        """Whether the library has the page, and anyone could have fetched it."""
        copy = await self._copies.find(address)
        return bool(copy and not await self._copies.is_users_own(copy))

    async def accept(self, page: Page) -> Page:
        """Make a text that is unlike the saved one the saved page. The one before stays as a version."""
        return await self._copies.accept(page)

    async def version(self, address: str, version: str | None, view: View = "main") -> Page | None:
        """One of the texts that the library has of a page, for the user: with None, the saved one."""
        copy = await self._copies.find(address, version)
        return await self._copies.open(copy, view) if copy else None

    async def archived(self, address: str) -> Page:
        """The Wayback Machine's copy, labelled with its date and kept under its own address."""
        return self._opened(
            await self._live.archived(addresses.address_of(addresses.without_credentials(address)), "main")
        )

    async def ask_service(self, setting: str, path: str, accept: str) -> Source:
        """A reply from one of the services under `routes`, within the rules and caps for pages."""
        return await self._live.ask_service(setting, path, accept)

    def file(self, page: Page) -> None:
        """File it under the current project, as opening it would."""
        self._copies.file(page.address)

    def note_visit(self, page: Page, search_id: int | None = None, block: int | None = None) -> None:
        """Record that the page was read, and where reading stopped. It returns at once."""
        if page.address:
            place = block if page.document.view == "main" else None  # the library holds no other view
            self._copies.note_visit(page, search_id, place)

    def check_open_to_agents(self) -> None:
        """With reading switched off the user still opens saved pages, but an agent opens none."""
        if not self._current.settings.reader.enabled:
            raise NotAllowed("The user has switched off the reading of pages.")

    async def until_saved(self, page: Page) -> None:
        """Wait for the saving that `read` left to the background."""
        await self._copies.written(page.address)

    async def dropped(self, addresses: Sequence[str]) -> list[str]:
        """Those of these pages, all lately saved, for which the library's limit has left no room."""
        return await self._copies.dropped(addresses)

    def warm(self) -> None:
        """Start the worker before it is needed."""
        self._pool.warm()

    async def aclose(self) -> None:
        await self._prefetcher.aclose()
        await self._copies.aclose()
        await self._live.aclose()

    @property
    def _fetching_is_free(self) -> bool:
        """Whether a page that nobody asked for would use up neither money nor a cap."""
        rules = self._current.settings.reader
        return self._guard.online and not rules.via and rules.max_requests is None

    async def _slots(self, via: str | None, reads: int) -> Sequence[hosted.BatchSlot | None]:
        name = self._current.settings.reader.via if via is None else via
        if not name or name in OWN_WAYS:
            return [None] * reads
        await hosted.check_extractor(name)
        batch = hosted.Batch(self._services(), name, reads)
        return [hosted.BatchSlot(batch, insisted=bool(via)) for _ in range(reads)]

    async def _read_one(
        self,
        target: str | Source,
        asker: Asker,
        view: View,
        slot: hosted.BatchSlot | None,
        way: str,
        folder: str,
    ) -> Page | SeekreadError:
        try:
            if isinstance(target, Source):
                if slot and slot.insisted:
                    raise NotAllowed("Standard input never goes to a hosted extractor.")
                if way:
                    raise UsageError(f"`--via {way}` does not read standard input.")
                return (await self._live.extract(target.url, target, view)).page
            wanted = replace(
                await self._admission.request_for(target, asker, None, view, slot, way), folder=folder
            )
            if self._current.launch.private and not folder:  # nothing will be there to read a copy
                return (await self._live.get(wanted)).page
            found = await self._renewal.live_or_saved(wanted, asker, prefer_saved=False)
            if isinstance(found, Fetched):
                problem = await self._copies.keep(found, among_many=True)
                return replace(found.page, warning=problem, unaccepted=False) if problem else found.page
            return found
        except SeekreadError as error:
            return error
        finally:
            if slot:
                slot.give_up()

    async def _loaded_ahead(self, wanted: PageRequest) -> Fetched | None:
        usable = wanted.view == "main" and not (wanted.slot or wanted.way or wanted.paper)
        loading = self._prefetcher.take(wanted.address) if usable else None
        fetched = await loading if loading else None
        if fetched:
            self._guard.check_site(fetched.source.url, wanted.permit)
        return fetched

    def _opened(self, fetched: Fetched) -> Page:
        self._copies.hold(fetched)
        self._copies.keep_later(fetched, self.on_warning)
        return fetched.page


def _text_differs(page: Page, other: Page) -> bool:
    return likeness.wording(page.document) != likeness.wording(other.document)
