"""Asking for a saved page again with nobody watching: by our own reader, and accepting nothing."""

import asyncio
import os

from msgspec.structs import replace

from seekread.addresses import host_of, is_file, looks_private, path_of
from seekread.document import changes
from seekread.document.model import Document, Page, Source, View
from seekread.errors import NotAllowed, PageError
from seekread.library import likeness
from seekread.pages import open_copies, recognition
from seekread.pages.copies import Copies, Copy
from seekread.pages.fetch import Unchanged, Validators
from seekread.pages.guard import Permit
from seekread.pages.live import Fetched, Live, PageRequest
from seekread.pages.routes import route_to
from seekread.settings.parsing import OWN_WAYS

UNLIKE = "The site sent something unlike the saved page, such as a login."


class RecheckedPage:
    """What a site now sends for a page."""

    def __init__(self, live: Live, page: Page, source: Source, version: str = "", doubt: str = "") -> None:
        self._live, self._page, self._source = live, page, source
        self._views = {page.document.view: page.document}
        self.version = version
        """The library's name for this very text, where the site confirmed it."""
        self.doubt = doubt
        """Why words that it lacks may be on the page all the same."""

    async def view(self, view: View) -> Document:
        if view not in self._views and self._page.document.media == "html":
            self._views[view] = (
                await self._live.extract(self._page.address, self._source, view)
            ).page.document
        return self._views.get(view, self._page.document)


class Rechecker:
    def __init__(self, live: Live, copies: Copies) -> None:
        self._live, self._copies = live, copies

    async def ask(self, address: str, *, users_own: bool) -> RecheckedPage:
        """The page as it is now. An edit is saved as a new version, and anything doubtful is not kept.

        With `users_own`, the user has read it themselves, so a host that was private then may be so still.
        """
        copy = await self._copies.find(address)
        source = await self._copies.stored_source(copy) if copy else None
        if source and source.signed_in:
            raise NotAllowed("The page was read with a password or a token, which is not kept.")
        if is_file(address) and not await asyncio.to_thread(os.path.isdir, path_of(address).parent):
            raise PageError("refused", "The file's folder is not there. It may be on a drive that is away.")
        host = host_of(address)
        was_private = looks_private(host) or bool(source and source.private and host_of(source.url) == host)
        wanted = PageRequest(address, address, Permit(host if users_own and was_private else ""))
        if copy and source:
            return await self._against(copy, source, wanted)
        fetched = await self._live.get(wanted)
        doubt = "The page lacks the words, and the library has no copy by which to tell it from a login."
        return RecheckedPage(self._live, fetched.page, fetched.source, doubt="" if fetched.file else doubt)

    async def _against(self, copy: Copy, source: Source, wanted: PageRequest) -> RecheckedPage:
        file, via = copy.about.file, copy.about.via
        saved = await self._copies.open(copy, "main")
        wanted = replace(wanted, validators=copy.validators, file=file, folder=file.folder if file else "")
        if via in (open_copies.VIA, recognition.VIA):  # the bytes came from the site itself
            wanted = replace(wanted, validators=Validators(source.url, source.etag, source.last_modified))
        if via == open_copies.VIA:
            wanted = replace(wanted, url=saved.document.url, permit=Permit())
        try:
            fetched = await self._live.get(wanted)
        except Unchanged:
            await self._copies.confirm(copy, for_agent=False)
            return RecheckedPage(self._live, saved, source, copy.about.version)
        except PageError as error:
            if via in OWN_WAYS and error.problem in ("scanned", "needs_javascript"):
                step = "recognise a scan's text" if via == "ocr" else "run a page's scripts"
                raise PageError(error.problem, f"An update does not {step}.") from None
            raise
        if fetched.source.body == source.body and via:
            return RecheckedPage(self._live, saved, source, copy.about.version)
        fetched = await self._copies.compared(replace(fetched, unasked=True), copy)
        doubt = UNLIKE if fetched.page.unaccepted else ""
        if via == open_copies.VIA:
            fetched = open_copies.marked(fetched)
        elif via and not route_to(wanted.address):
            doubt = f"The page was read through {via}, and seekread's own reader does not find the words."
        if not doubt and await asyncio.to_thread(_worth_keeping, saved.document, fetched):
            await self._copies.keep(fetched)
        return RecheckedPage(self._live, fetched.page, fetched.source, doubt=doubt)


def _worth_keeping(saved: Document, fetched: Fetched) -> bool:
    """A page with a clock on it would otherwise leave a version every night."""
    sent = fetched.page.document
    same = likeness.wording(saved) == likeness.wording(sent)
    return bool(same or fetched.file or changes.compare(saved, sent).changes)
