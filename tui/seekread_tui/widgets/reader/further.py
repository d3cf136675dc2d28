"""Getting more than a page gave: what its scripts draw, or the full text behind an abstract."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from seekread.addresses import is_web
from seekread.document import abstracts
from seekread.document.model import Page
from seekread.pages import offers
from seekread.query import identifiers
from seekread_tui.keyboard import actions
from seekread_tui.widgets.reader.opening import Opening

if TYPE_CHECKING:
    from seekread_tui.widgets.reader.pane import ReaderPane


_WAYS = {"open-copy": "asks OpenAlex for an open copy", "ocr": "recognises the pages that have no text"}


def can_run_scripts(pane: ReaderPane) -> bool:
    if pane.page:
        return pane.page.document.media == "html" and is_web(pane.page.address)
    return bool(
        pane.error
        and pane.opening
        and offers.scripts_may_help(pane.error, pane.opening.url, pane.opening.via)
    )


def full_text(pane: ReaderPane) -> Opening | None:
    """A PDF's scanned pages; the PDF that the page or its result names; or any open copy of an abstract."""
    page, opening = pane.page, pane.opening
    if not (page and opening):
        return None
    if offers.has_scanned_pages(page.document):
        return replace(opening, via="ocr", archived=False)
    if url := offers.pdf_of(page.document, opening.row):
        return Opening(url, referrer=as_referrer(page), search=opening.search, row=opening.row)
    doi = offers.doi_of(page.document.url, opening.row) or page.document.reference.doi
    return open_copy(opening, doi) if doi and abstracts.is_noted(page.document) else None


def open_copy(opening: Opening, doi: str) -> Opening:
    return Opening(identifiers.doi_url(doi), search=opening.search, row=opening.row, via="open-copy")


def full_text_hint(pane: ReaderPane) -> str:
    if not (opening := full_text(pane)):
        return ""
    does = _WAYS.get(opening.via or "", "opens the paper's PDF")
    return f"{actions.key_of(pane, 'full_text')} {does}."


def as_referrer(page: Page) -> Page:
    """Only where a link came from is needed, and the trail should not hold every page's text."""
    return replace(page, document=replace(page.document, blocks=()))
