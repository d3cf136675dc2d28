"""Why a page was not read, and what can be done about it, as rows to choose from."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from textual.content import Content

from seekread.addresses import is_web, site_of
from seekread.errors import FakeAddress, PrivateAddress
from seekread.pages import offers
from seekread.query import papers
from seekread_providers.errors import SeekreadError, UsageError
from seekread_tui.background import in_turn
from seekread_tui.dialogs.missing_setting import offer_to_set
from seekread_tui.keyboard import actions
from seekread_tui.widgets.chrome import trouble
from seekread_tui.widgets.reader import further
from seekread_tui.widgets.reader.opening import Opening
from seekread_tui.widgets.rows import Note, Offer
from seekread_tui.widgets.typography import MUTED

if TYPE_CHECKING:
    from seekread_tui.widgets.reader.pane import ReaderPane


def explained(pane: ReaderPane, error: SeekreadError, opening: Opening) -> list[Note | Offer]:
    needs_tesseract = offers.is_a_scan(error, opening.via) and not offers.can_recognise()
    advice = "To recognise its text, install tesseract and try again." if needs_tesseract else error.advice
    advice = "" if offers.scripts_may_help(error, opening.url, opening.via) else advice  # the rows say more
    return [*trouble(error.message, advice), Note(), *_next_steps(pane, error, opening)]


def snippet_of(opening: Opening) -> list[Note]:
    """What the search said of the page, which is all that there is to read."""
    if not (row := opening.row) or not row.snippet:
        return []
    what = "Only the abstract" if papers.reference_of(row) else "Only the snippet"
    parts = (
        Content.styled(row.title, "bold"),
        Content.styled(f"{what}, from {row.backends[0]}", MUTED),
        Content(row.snippet),
    )
    return [Note(), *(Note(part) for part in parts if part)]


async def other_sources(pane: ReaderPane, error: SeekreadError, opening: Opening) -> list[Offer]:
    """Third parties that might have the page. None is offered a private or forbidden address."""
    url = opening.url
    if offers.is_final(error) or not is_web(url):
        return []
    rows = []
    if doi := offers.doi_to_look_for(error, url, opening.via, opening.row):
        looking = partial(pane.fetch, further.open_copy(opening, doi))
        rows.append(Offer("Look for an open copy", looking, "tells OpenAlex the DOI"))
    if not offers.looks_public(url):
        return rows
    for backend in await pane.app.core.services.ready_extractors():
        through = partial(pane.fetch, replace(opening, via=backend.name, archived=False))
        rows.append(
            Offer(f"Read it through {backend.name}", through, "a paid request" if backend.paid else "free")
        )
    if not opening.archived and offers.an_archive_may_help(error):
        archived = partial(pane.fetch, replace(opening, archived=True, via=None))
        rows.append(Offer("Look for an archived copy", archived, "tells archive.org the address"))
    return rows


def _next_steps(pane: ReaderPane, error: SeekreadError, opening: Opening) -> Iterator[Offer]:
    """The first does no harm, since a second Enter lands on it."""
    if error.setting:
        yield offer_to_set(pane.app, error.setting, partial(pane.fetch, opening))
    if offers.is_final(error):
        yield actions.offer(pane, "Go back", "back")
    elif offers.is_a_scan(error, opening.via) and offers.can_recognise():
        recognising = partial(pane.fetch, replace(opening, via="ocr", archived=False))
        yield Offer("Recognise its text", recognising, "with tesseract, on this machine")
    else:
        yield actions.offer(pane, "Try again", "reload")
    if isinstance(error, FakeAddress):
        yield Offer(
            "I use such a proxy: allow that range for names", partial(_allow_fake_range, pane, opening)
        )
    elif isinstance(error, PrivateAddress):
        yield Offer(f"Always allow {error.host}, and read it", partial(_allow, pane, error.host, opening))
    if offers.scripts_may_help(error, opening.url, opening.via):
        yield actions.offer(pane, "Run its scripts, and read it here", "run_scripts", "without your logins")
    if (row := opening.row) and (copies := papers.listed_copies(row)) and opening.url == row.url:
        copy = Opening(copies[0], search=opening.search, row=row)
        yield Offer(f"Try the open copy at {site_of(copy.url)}", partial(pane.fetch, copy))
    if not isinstance(error, UsageError):
        yield actions.offer(pane, "Open in the browser", "browser")


@in_turn
async def _allow(pane: ReaderPane, host: str, opening: Opening) -> None:
    await pane.app.core.current.change(pane.app.core.settings_file.add, "reader.private_hosts", host)
    pane.fetch(opening)


@in_turn
async def _allow_fake_range(pane: ReaderPane, opening: Opening) -> None:
    await pane.app.core.current.change(pane.app.core.settings_file.set, "reader.fake_ip", True)
    pane.fetch(opening)
