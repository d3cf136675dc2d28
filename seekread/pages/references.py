"""Every page's and quote's reference: gathered offline, completed from its DOI on request, and corrected."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from sqlite3 import Connection
from typing import Any
from urllib.parse import quote as percent_encode

from msgspec import DecodeError, json
from msgspec.structs import replace

from seekread.addresses import without_credentials
from seekread.document import bibtex, csl, works
from seekread.document.model import Page
from seekread.document.reference import Reference
from seekread.document.works import Evidence, Work
from seekread.errors import LibraryError, PageError
from seekread.library import Library, citing, references
from seekread.library import pages as saved
from seekread.library.excerpts import lasting_address
from seekread.library.quotes import Quote, locate
from seekread.pages.reader import Pages
from seekread.query.outcome import Row
from seekread.query.periods import is_relative, parse_period
from seekread.wording import day_of
from seekread_providers.errors import SeekreadError, UsageError

CSL_JSON = "application/vnd.citationstyles.csl+json"


class References:
    def __init__(self, library: Library, pages: Pages) -> None:
        self._library, self._pages = library, pages

    async def of(self, page: Page, *, row: Row | None = None, referrer: Page | None = None) -> Work:
        """The page as a work. What the result or the landing page that led to it says is kept for later."""
        inherited = works.of_result(row.title, row.metadata) if row else Reference()
        if inherited and not works.is_the_paper(page.document, inherited):
            inherited = Reference(retracted=inherited.retracted)  # that warning is worth a doubt
        if referrer and page.document.media == "pdf":
            # A paper's page links to other papers too, so the PDF must bear its title.
            landing = (await self.of(referrer)).reference
            if landing.type != "webpage" and works.bears_title(page.document, landing.title):
                inherited = landing | inherited
        name, evidence = page.address, Evidence(inherited=inherited)
        with suppress(LibraryError):  # saving the page says what is wrong
            if inherited:
                await self._pages.until_saved(page)
            if page.address:
                name, evidence = await self._library.run(_evidence, page, inherited)
        return work_of(page, name, evidence)

    async def look_up(self, page: Page) -> Work:
        """Ask the DOI's registration agency, which learns what is being read."""
        work = await self.of(page)
        known = work.reference
        if not known.doi:
            raise PageError("unsupported", "This page names no DOI.", "Add one to its reference in the app.")
        found = await self._registered(known.doi)
        if not works.bears_title(page.document, found.title):
            raise PageError(
                "unreadable",
                f"The DOI {known.doi} belongs to another work, “{found.title}”,"
                " so the reference was not changed.",
                "Correct the DOI in the app.",
            )
        evidence = await self._library.run(
            references.revise,
            work.name,
            lambda old: replace(old.with_document(page.document), looked_up=found),
        )
        return work_of(page, work.name, evidence)

    async def correct(self, name: str, field: str, typed: str) -> None:
        """The value outlasts whatever is later read from the page or looked up."""
        if field == "issued" and not is_relative(typed):
            with suppress(UsageError):  # the field has advice of its own
                typed = str(parse_period(typed))
        works.parse_field(field, typed)
        await self._library.run(
            references.revise, name, lambda old: replace(old, corrections=old.corrections | {field: typed})
        )

    async def attach(self, quotes: Sequence[Quote], *, keyed: bool = False) -> list[Quote]:
        """The quotes, each with its `work`. With `keyed`, a work is given its lasting key."""
        known = await self._library.run(references.evidence_of_each, [quote.work_name for quote in quotes])
        for quote in quotes:
            if not known[quote.work_name].apparent:
                known[quote.work_name] = await self._from_stored_source(quote, known[quote.work_name])
        # A paper's abstract and its PDF are one work.
        alike: dict[str, list[Quote]] = {}
        identities = {
            name: each.reference.doi.lower() or references.key_of(name) for name, each in known.items()
        }
        for quote in quotes:
            alike.setdefault(identities[quote.work_name], []).append(quote)
        found = {identity: _quoted_work(same, known) for identity, same in alike.items()}
        if keyed:
            keys = await self._keys(
                [({quote.work_name for quote in alike[each]}, found[each]) for each in found]
            )
            found = {each: replace(found[each], key=key) for each, key in zip(found, keys, strict=True)}
        return [replace(quote, work=found[identities[quote.work_name]]) for quote in quotes]

    async def _keys(self, named: Sequence[tuple[set[str], Work]]) -> list[str]:
        """For each work, the key that any of its names was given first, or else a new one."""
        given = await self._library.run(references.keys)
        if new := [
            (min(names), work)
            for names, work in named
            if given.keys().isdisjoint(map(references.key_of, names))
        ]:
            try:
                given = await self._library.run(references.give_keys, new)
            except LibraryError:  # a library that cannot be written can still be exported
                given = references.with_new_keys(given, new)
        age = {page: place for place, page in enumerate(given)}
        return [
            given[min(age.keys() & map(references.key_of, names), key=age.__getitem__)] for names, _ in named
        ]

    async def _from_stored_source(self, quote: Quote, evidence: Evidence) -> Evidence:
        """For a quote that was kept before references were, or whose page had no address."""
        document = citing.document_of(quote)
        with suppress(SeekreadError):
            page = await self._pages.version(quote.address, quote.version or None)
            # In a library from before versions were kept, a login may have taken the page's place.
            if page and (await asyncio.to_thread(locate, quote, page.document)) is not None:
                document = replace(document, site=page.document.site, reference=page.document.reference)
            if quote.address:
                await self._library.run(references.remember, quote.work_name, document)
        return evidence.with_document(document)

    async def _registered(self, doi: str) -> Reference:
        try:
            reply = await self._pages.ask_service("doi", f"/{percent_encode(doi, safe='/')}", CSL_JSON)
            item = json.decode(reply.body, type=dict[str, Any])
        except PageError as error:
            if error.problem != "gone":
                raise
            raise PageError("gone", f"The DOI {doi} is not registered.", "Correct it in the app.") from None
        except (DecodeError, UnicodeError, RecursionError):
            # An agency that has no such service sends the landing page instead.
            raise PageError("unreadable", f"The agency that registered {doi} gives no reference.") from None
        return csl.from_item(item)


def _evidence(db: Connection, page: Page, inherited: Reference) -> tuple[str, Evidence]:
    name = references.name_for(db, page)
    # The page may have been forgotten while it was open.
    if not (inherited and saved.about(db, page.address)):
        known = references.evidence_of(db, name)
        return name, replace(known, inherited=inherited | known.inherited)
    return name, references.revise(
        db, name, lambda old: replace(old.with_document(page.document), inherited=inherited | old.inherited)
    )


def _quoted_work(quotes: Sequence[Quote], known: dict[str, Evidence]) -> Work:
    names = list(dict.fromkeys(quote.work_name for quote in quotes))
    reference = works.pooled([known[name] for name in names]).reference
    accessed = max(day_of(quote.retrieved) for quote in quotes)
    return Work(reference, without_credentials(quotes[0].url), accessed, name=names[0])


def work_of(page: Page, name: str = "", evidence: Evidence | None = None) -> Work:
    """By what the page says of itself, and any evidence that the library keeps under the name."""
    reference = (evidence or Evidence()).with_document(page.document).reference
    work = Work(reference, lasting_address(page), day_of(page.retrieved), name=name or page.address)
    return replace(work, key=bibtex.new_key(work))
