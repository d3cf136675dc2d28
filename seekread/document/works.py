"""A work: a page's reference from all that is known of it, with its address and the day that it was read."""

import re
from collections.abc import Sequence
from datetime import date
from difflib import SequenceMatcher
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from seekread.addresses import is_web, site_of
from seekread.document.model import Document
from seekread.document.reference import Name, Reference, doi_in, letters_of, names_of
from seekread_providers.errors import UsageError
from seekread_providers.text import one_line

FIELDS = {
    "title": "Title",
    "authors": "Authors",
    "issued": "Date",
    "venue": "Venue",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "publisher": "Publisher",
    "doi": "DOI",
    "type": "Type",
}
"""Those that a user can correct, with their titles."""
TYPES = (
    *("article-journal", "article", "paper-conference", "chapter", "book", "thesis", "report"),
    *("article-newspaper", "post-weblog", "webpage", "dataset", "software", "document"),
)
_FIRST_PAGE_CHARS = 6000
_SHORTEST_TITLE, _LONGEST_TITLE = 8, 199
_REWORDED = 0.85
_NAMED_IN_BRIEF = 3


class Evidence(Struct, frozen=True, omit_defaults=True):
    """What each source says of one page. They are kept apart, so that new extraction undoes no correction."""

    stated: Reference = Reference()
    """By the document, about itself."""
    apparent: Reference = Reference()
    """The title, byline, site and date that any page has."""
    inherited: Reference = Reference()
    """From the result or the landing page that led to it."""
    looked_up: Reference = Reference()
    corrections: dict[str, str] = {}
    """What the user typed for a field. Nothing at all clears it."""
    is_pdf: bool = False

    def with_document(self, document: Document) -> "Evidence":
        day, is_pdf = document.published, document.media == "pdf"
        apparent = Reference(
            type="webpage" if is_web(document.url) and not is_pdf else "document",
            title=document.title,
            # A PDF's own Author field is too often one co-author, or the maker of the computer.
            authors=(Name(literal=document.author),) if document.author and not is_pdf else (),
            venue="" if document.site == site_of(document.url) else document.site,
            issued=(day.year, day.month, day.day) if day else (),
        )
        return replace(self, stated=document.reference, apparent=apparent, is_pdf=is_pdf)

    @property
    def reference(self) -> Reference:
        # A publisher's tags outrank an index's record of them, but what is read off a PDF does not.
        has_tags = self.stated.type and not self.is_pdf
        known = self.looked_up | (self.stated | self.inherited if has_tags else self.inherited | self.stated)
        # A paper's venue is not the site that happens to hold it.
        known |= replace(self.apparent, venue="") if known.type or known.doi else self.apparent
        corrected = {name: parse_field(name, typed) for name, typed in self.corrections.items()}
        known = replace(known, **corrected)
        # Citation styles print no volume for a bare document, so the one that the user gave would be lost.
        is_article = known.type == "document" and known.venue and known.volume and "type" not in corrected
        return replace(known, type="article-journal") if is_article else known


class Work(Struct, frozen=True):
    reference: Reference
    url: str
    accessed: date
    key: str = ""
    """What a manuscript cites it by."""
    name: str = ""
    """What the library keeps its reference under."""

    @property
    def missing(self) -> list[str]:
        """What any citation style needs and this lacks."""
        known = {"author": self.reference.authors, "year": self.reference.issued}
        return [name for name, value in known.items() if not value]


def pooled(pages: Sequence[Evidence]) -> Evidence:
    """Of several pages of one work. A correction to any of them holds for the work."""
    first, *others = sorted(pages, key=lambda each: each.is_pdf)
    for other in others:
        first = Evidence(
            first.stated | other.stated,
            first.apparent | other.apparent,
            first.inherited | other.inherited,
            first.looked_up | other.looked_up,
            other.corrections | first.corrections,
            first.is_pdf,
        )
    return first


def show_field(reference: Reference, name: str) -> str:
    """As `parse_field` takes it."""
    if name == "authors":
        return "; ".join(map(_as_typed, reference.authors))
    if name == "issued":
        return "-".join(f"{part:02}" for part in reference.issued)
    return str(getattr(reference, name))


def parse_field(name: str, typed: str) -> Any:
    typed = one_line(typed)
    if name == "authors":
        parts = filter(None, (part.strip() for part in typed.split(";")))
        return tuple(
            Name(literal=part[1:-1]) if part[0] + part[-1] == "{}" else Name.of(part) for part in parts
        )
    if name == "issued":
        return _parse_date(typed) if typed else ()
    if name == "doi" and typed and not doi_in(typed):
        raise UsageError(f"“{typed}” is not a DOI.", "One starts like 10.1000/.")
    if name == "type" and typed not in TYPES:
        raise UsageError(f"“{typed}” is not a type.", f"Choose from {', '.join(TYPES)}.")
    return doi_in(typed) if name == "doi" else typed


def authors_in_brief(reference: Reference) -> str:
    names = [str(name) for name in reference.authors]
    if len(names) > _NAMED_IN_BRIEF:
        return f"{names[0]} et al."
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def in_words(reference: Reference) -> str:
    parts = (authors_in_brief(reference), reference.title, reference.venue, show_field(reference, "issued"))
    return " ".join(f"{part.rstrip('.')}." for part in (*parts, "Retracted" * reference.retracted) if part)


def of_result(title: str, metadata: dict[str, Any]) -> Reference:
    """What a scholarly backend's row says. Any other row's title is only a search engine's."""

    def text(name: str) -> str:
        return one_line(str(value)) if isinstance(value := metadata.get(name), str | int) else ""

    doi, authors = doi_in(text("doi")), metadata.get("authors")
    if not (doi or text("year").isdecimal()):
        return Reference()
    is_preprint = not text("venue") or "rxiv" in text("venue").lower()
    return Reference(
        type="article" if is_preprint else "article-journal",
        title=one_line(title),
        authors=names_of(map(str, authors)) if isinstance(authors, list | tuple) else (),
        venue=text("venue"),
        issued=(int(text("year")),) if text("year").isdecimal() else (),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("pages"),
        doi=doi,
        retracted=metadata.get("retracted") is True,
    )


def bears_title(document: Document, title: str) -> bool:
    """Whether this is the document's own title, or stands on its first page above any list of references."""
    wanted = letters_of(title)
    if not wanted or wanted in (letters_of(document.title), letters_of(document.reference.title)):
        return bool(wanted)
    opening = ""
    for block in document.blocks:
        ends = block.kind == "heading" and letters_of(block.text).endswith(("references", "bibliography"))
        if ends or len(opening) > _FIRST_PAGE_CHARS or block.page > 2:  # a repository may add a cover
            break
        opening += letters_of(block.text)
    return len(wanted) >= _SHORTEST_TITLE and wanted in opening


def is_the_paper(document: Document, paper: Reference) -> bool:
    """Its address may lead to a journal's home page or to a login. A preprint's title may be reworded."""
    if paper.doi and paper.doi.lower() == document.reference.doi.lower():
        return True
    wanted, own = (letters_of(title)[:_LONGEST_TITLE] for title in (paper.title, document.title))
    return bears_title(document, paper.title) or SequenceMatcher(None, wanted, own).ratio() > _REWORDED


def _as_typed(name: Name) -> str:
    if name.literal:
        return name.literal if Name.of(name.literal) == name else f"{{{name.literal}}}"
    return ", ".join(filter(None, (name.family, name.given, name.suffix)))


def _parse_date(typed: str) -> tuple[int, ...]:
    parts = tuple(map(int, re.split("[-/]", typed))) if re.fullmatch(r"\d{4}([-/]\d\d?){0,2}", typed) else ()
    try:
        date(*(*(parts or (0,)), 1, 1)[:3])
    except ValueError:
        raise UsageError(f"“{typed}” is not a date.", "Write 2024, 2024-03 or 2024-03-15.") from None
    return parts
