"""What is said about a page above its text, and about a result before its page arrives."""

from urllib.parse import unquote

from textual.content import Content

from seekread import addresses
from seekread.document import works
from seekread.document.model import Block, Document, Page
from seekread.document.reference import Reference
from seekread.query.findings import Finding
from seekread.query.outcome import Row
from seekread.search.rules import out_of_range
from seekread.search.summary import describe_extras, describe_paper, describe_place
from seekread.wording import ago, counted
from seekread_providers.contract import Query
from seekread_providers.text import one_line
from seekread_tui.widgets.page_view import Status
from seekread_tui.widgets.typography import DOT, MUTED, spread

_VIEWS = {"readability": "readability view", "whole": "whole page"}
_MODES = {"select": "selecting", "label": "type a label"}
_PLURALS = {"match": "matches", "passage": "passages"}
_FEW_WORDS, _FEW_CODE_BLOCKS = 1 / 3, 3 / 4
"""Below these shares of the whole page, the main text may have missed something."""
_MENUS_WORDS = 200
"""The menus of even a plain site have this many."""


def address(url: str) -> Content:
    url = addresses.without_credentials(url)
    shown = str(addresses.path_of(url)) if addresses.is_file(url) else unquote(url.removeprefix("https://"))
    return Content.styled(one_line(shown), "$secondary")


def _dated_address(url: str, dated: str, width: int) -> Content:
    shown = address(url)
    if shown.cell_length + 2 + len(dated) > width:
        dated = dated.removeprefix("published ")
        dated = dated.partition(" (")[0] if len(dated) > width // 2 else dated
    return spread(shown, Content.styled(dated, MUTED), width)


def of_page(
    page: Page, reference: Reference, query: Query | None, alerts: list[str], width: int, view_key: str
) -> list[Content]:
    document = page.document
    dated = f"published {document.published} ({document.published_from})" if document.published else "no date"
    site = "" if document.site in document.url else document.site
    who = ", ".join(dict.fromkeys(filter(None, (document.author, site))))
    if reference.type not in ("", "webpage", "document") or reference.doi:
        who = ", ".join(filter(None, (works.authors_in_brief(reference), reference.venue))) or who
        dated = f"published {works.show_field(reference, 'issued')}" if reference.issued else dated
    alerts = ["This paper has been retracted." * reference.retracted, *alerts]
    age = f"saved {ago(page.retrieved)}" if page.saved and not addresses.is_file(page.address) else ""
    how = " · ".join(filter(None, (_extent(document, view_key), page.via and f"via {page.via}")))
    # A long list of authors is cut short, rather than what follows it.
    author = Content(who).truncate(max(width - len(f" · {how}  {age}".rstrip()), width // 3), ellipsis=True)
    if query and (outside := out_of_range(document.published, query)):
        alerts = [f"By its own date, this page is {outside} for the query.", *alerts]
    return [
        _dated_address(document.url or page.address, dated, width),
        spread(
            DOT.join([part for part in (author, Content.styled(how, MUTED)) if part]),
            Content.styled(age, MUTED),
            width,
        ),
        *(
            Content.styled("  " if at else "! ", "$warning") + line
            for alert in filter(None, (page.warning, *alerts, *document.notes))
            for at, line in enumerate(Content.styled(alert, "$warning").wrap(max(width - 2, 2)))
        ),
    ]


def _extent(document: Document, view_key: str) -> str:
    """How long the text is. The rest of the page is mentioned only where much of it was left out."""
    kept = document.coverage
    if document.media == "pdf" and document.blocks:
        pages = max(block.page + len(block.page_turns) for block in document.blocks[-200:])
        return f"PDF, {counted(pages, 'page')}"
    if kept is None or document.media != "html":
        return document.media
    if document.view != "main":
        return f"{_VIEWS[document.view]}: {counted(kept.words, 'word')}"
    if kept.words < kept.of_words * _FEW_WORDS and kept.of_words - kept.words > _MENUS_WORDS:
        return f"{kept.words:,} of {counted(kept.of_words, 'word')}; {view_key} shows more"
    if kept.code_blocks < kept.of_code_blocks * _FEW_CODE_BLOCKS:
        code = counted(kept.of_code_blocks, "code block")
        return f"{kept.code_blocks} of {code}; {view_key} shows more"
    return counted(kept.words, "word")


def provenance(row: Row | None, best: Finding | None) -> Content:
    """Whose words a preview shows."""
    found = f"found by {' and '.join(row.backends)}" if row else "not read"
    return Content.styled(f"{found} · the page's best passage" if best else found, MUTED)


def of_row(url: str, row: Row | None, state: Content, width: int) -> list[Content]:
    dated = ""
    if row:
        origin = "the page" if row.dated_by_page else row.backends[0]
        dated = f"published {row.published} ({origin})" if row.published else "no date"
        dated = f"updated {row.updated} ({origin})" if row.updated and not row.published else dated
    return [_dated_address(url, dated, width), state]


def of_position(position: Status) -> str:
    percent, match, matches, page, mode, what = position
    parts = (
        _MODES.get(mode),
        f"{what} {match} of {matches}" if match else matches and counted(matches, what, _PLURALS[what]),
        mode == "find" and not matches and "no match",
        page and f"page {page}",
        f"{percent}%",
    )
    return " · ".join(str(part) for part in parts if part)


def preview(row: Row | None, best: Finding | None = None) -> Document:
    """The page's best passage or, until that is known, what the backend said of it."""
    if row is None:
        return Document("", ())
    blocks = (
        Block("heading", row.title, level=2),
        Block("caption", " · ".join(filter(None, (describe_paper(row), *describe_extras(row))))),
        *((Block("heading", describe_place(best), level=4), *best.blocks) if best else ()),
        Block("paragraph", "" if best else row.snippet),
    )
    return Document("", tuple(block for block in blocks if block.text))
