"""A page as it is now: from its file, a hosted extractor, its official route or its own site."""

from __future__ import annotations

import asyncio
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from seekread.addresses import (
    address_of,
    app_route,
    host_of,
    is_file,
    is_remote_file,
    path_of,
    without_credentials,
)
from seekread.document.model import Document, Page, Source, View
from seekread.errors import NotAllowed, PageError
from seekread.extract.pool import Pool
from seekread.library.pages import FileState
from seekread.pages import files, open_copies
from seekread.pages.fetch import MAX_REDIRECTS, Fetcher, Request, Unchanged, Validators, too_many_redirects
from seekread.pages.guard import Guard, Permit
from seekread.pages.recognition import Recogniser
from seekread.query import identifiers
from seekread.secrets import has_token
from seekread.tasks import Errands
from seekread_providers.errors import UsageError

if TYPE_CHECKING:
    from seekread.pages.browser.rendering import Renderer
    from seekread.pages.hosted import BatchSlot
    from seekread.pages.routes import Routes
    from seekread.query.papers import OpenPaper
    from seekread.settings.current import CurrentSettings


class PageRequest(Struct, frozen=True):
    """A page to get, and what is already known of it."""

    address: str
    url: str
    """Where to ask next, with any credentials that were typed."""
    permit: Permit
    view: View = "main"
    slot: BatchSlot | None = None
    validators: Validators | None = None
    file: FileState | None = None
    folder: str = ""
    """The URL of the folder that a file is, or was, added with."""
    ahead: bool = False
    way: str = ""
    """The one of `OWN_WAYS` that the user asked to have it read with."""
    paper: OpenPaper | None = None


class Fetched(Struct, frozen=True):
    """A page, with what the library keeps beside it."""

    page: Page
    source: Source
    file: FileState | None = None
    for_agent: bool = False
    unasked: bool = False
    """A background check got it, so it is kept only if the library still has the page."""


def may_link(from_file: str, to_file: str, folder: str) -> bool:
    """Whether a file's link stays within its own folder, or the one that it was added with."""
    folders = [path_of(from_file).parent, *([path_of(folder)] if folder else [])]
    return any(map(path_of(to_file).is_relative_to, folders))


def leads_within(page: Page, url: str) -> bool:
    """Whether the link names a place in this very page, and not another route of an app."""
    if page.via == "browser" and app_route(url):
        return False
    return "#" in url and page.address == url.partition("#")[0]


def outside_folder() -> NotAllowed:
    return NotAllowed("That file is outside the page's own folder.", "To read it, give its path yourself.")


class Live:
    def __init__(self, current: CurrentSettings, guard: Guard, pool: Pool) -> None:
        self._current = current
        self._guard = guard
        self._pool = pool
        self.recogniser = Recogniser()
        self.extracting = asyncio.Event()
        """Set once a first page has gone to the workers."""
        self._fetcher = Fetcher(guard)
        self._file_reads = Errands()

    async def get(self, wanted: PageRequest) -> Fetched:
        """The page, or Unchanged where the saved copy is current."""
        paper = await self._looked_for(wanted) if wanted.way == "open-copy" else wanted.paper
        if paper and not wanted.slot and wanted.way != "browser":
            return await open_copies.read_best(paper, wanted, self._get)
        return await self._get(wanted)

    async def _get(self, wanted: PageRequest) -> Fetched:
        self._pool.warm()
        if wanted.way == "browser" and is_file(wanted.url):
            raise UsageError("The browser reads only pages on the web.", "Read the file without it.")
        if wanted.slot and (source := await self._hosted(wanted, wanted.slot)):
            return await self.extract(wanted.address, source, wanted.view)
        state, fragment, asked = None, "", wanted.url
        for _ in range(MAX_REDIRECTS + 1):
            if is_file(wanted.url):
                source, found = await self._file_reads.run(partial(_from_file, wanted))
                state = state or found
            else:
                source = await self._from_web(wanted)
            source = _without_tokens(replace(source, fragment=source.fragment or fragment), asked)
            if wanted.way == "ocr":
                source = await self.recogniser.recognised(source)
            self.extracting.set()
            document = await self._pool.extract(source, wanted.view)
            if isinstance(document, Document):
                return Fetched(_page(wanted.address, document, source), source, state)
            wanted = _after_refresh(wanted, source, document.url)
            fragment = document.url.partition("#")[2] or source.fragment
        raise too_many_redirects()

    async def extract(self, address: str, source: Source, view: View) -> Fetched:
        """The page in bytes that are already here."""
        self.extracting.set()
        document = await self._pool.extract(source, view)
        if not isinstance(document, Document):
            raise PageError("redirects", f"The page only sends its reader on to {address_of(document.url)}.")
        return Fetched(_page(address, document, source), source)

    async def archived(self, address: str, view: View) -> Fetched:
        self._guard.check_online()
        self._guard.check_site(address, Permit())
        if not await asyncio.to_thread(self._guard.may_disclose, address):
            raise NotAllowed("A private address is never sent to the Wayback Machine.")
        self._guard.count_fetch()
        self._pool.warm()
        source = await self._routes.archived(address)
        return await self.extract(source.url, source, view)

    async def ask_service(self, setting: str, path: str, accept: str) -> Source:
        self._guard.count_fetch()
        return await self._routes.ask(setting, path, accept)

    async def aclose(self) -> None:
        await self._fetcher.aclose()

    @cached_property
    def _routes(self) -> Routes:
        from seekread.pages.routes import Routes  # a file or a saved page needs none

        return Routes(self._current, self._fetcher, self._document_of)

    @cached_property
    def _renderer(self) -> Renderer:
        from seekread.pages.browser.rendering import Renderer

        return Renderer(self._fetcher, self._pool)

    async def _document_of(self, source: Source) -> Document:
        return (await self.extract(source.url, source, "main")).page.document

    async def _looked_for(self, wanted: PageRequest) -> OpenPaper:
        if not (doi := identifiers.doi_at(wanted.address)):
            raise UsageError("An open copy is found by the paper's DOI.", "Give that, as doi:10.1000/x.")
        self._guard.count_fetch()
        return await self._routes.open_paper(doi)

    async def _hosted(self, wanted: PageRequest, slot: BatchSlot) -> Source | None:
        if not is_file(wanted.url):
            self._guard.check_online()
            self._guard.check_hop(wanted.url, wanted.permit)
        address = wanted.address
        has_credentials = address != wanted.url.partition("#")[0]
        if not has_credentials and await asyncio.to_thread(self._guard.may_disclose, address):
            self._guard.count_fetch()
            return await slot.take(address)
        slot.give_up()
        if slot.insisted:
            raise NotAllowed(
                "Files, private addresses and addresses with a password never go to a hosted extractor.",
                "Read it with seekread's own.",
            )
        return None

    async def _from_web(self, wanted: PageRequest) -> Source:
        self._guard.check_online()
        self._guard.check_hop(wanted.url, wanted.permit)
        self._guard.count_fetch()
        if wanted.way == "browser":
            return await self._renderer.get(Request(wanted.url, wanted.permit))
        if source := await self._routes.read(address_of(wanted.url), ahead=wanted.ahead):
            return source
        request = Request(wanted.url, wanted.permit, validators=wanted.validators, ahead=wanted.ahead)
        source = await self._routes.completed(await self._fetcher.get(request), request)
        from seekread.pages.routes import wayback  # loaded with the routes

        return wayback.labelled(source) if host_of(source.url) == wayback.HOST else source


def _without_tokens(source: Source, asked: str) -> Source:
    """A signed address soon expires, and until then lets anyone in. The one that led to it lasts."""
    if has_token(f"#{source.fragment}"):
        source = replace(source, fragment="")
    if is_file(source.url) or not (has_token(source.url) or has_token(address_of(asked))):
        return source
    url = without_credentials(address_of(asked)) if has_token(source.url) else source.url
    signed_in = source.signed_in or has_token(address_of(asked))
    return replace(source, url=url, etag="", last_modified="", signed_in=signed_in)


def _from_file(wanted: PageRequest) -> tuple[Source, FileState]:
    # The state is taken first, so that a change while reading shows as a change next time.
    status = files.status_of(wanted.url)
    state = FileState(status.st_mtime_ns, status.st_size, wanted.folder)
    if state == wanted.file:
        raise Unchanged
    return files.read_file(wanted.url, status.st_size), state


def _after_refresh(wanted: PageRequest, source: Source, url: str) -> PageRequest:
    remote = is_remote_file(url)
    url = address_of(url)
    if remote or (is_file(url) and not (is_file(source.url) and may_link(source.url, url, wanted.folder))):
        raise outside_folder()
    return replace(wanted, url=url, file=None)


def _page(address: str, document: Document, source: Source) -> Page:
    return Page(address, document, datetime.now(UTC), source.via)
