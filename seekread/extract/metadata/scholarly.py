"""The reference that a scholarly page gives for itself, in Highwire, PRISM and Dublin Core tags."""

import re
from collections import defaultdict
from html import unescape

from selectolax.lexbor import LexborHTMLParser

from seekread.document.reference import Name, Reference, arxiv_doi, doi_in, names_of, without_markup
from seekread.extract.metadata.dates import parse_date
from seekread.extract.metadata.head import Head
from seekread.patterns import on_first_use
from seekread_providers.text import one_line

# The tag that names the venue also says what kind of work it is.
_VENUES = {
    "citation_journal_title": "article-journal",
    "citation_conference_title": "paper-conference",
    "citation_conference": "paper-conference",
    "citation_inbook_title": "chapter",
    "citation_book_title": "chapter",
    "prism.publicationname": "article-journal",
}
_INSTITUTIONS = {
    "citation_dissertation_institution": "thesis",
    "citation_technical_report_institution": "report",
}
_DATES = (
    *("citation_publication_date", "citation_date", "citation_cover_date", "prism.publicationdate"),
    *("citation_year", "dc.date.issued", "dcterms.issued", "dc.date", "citation_online_date"),
)
_YEAR_AND_MONTH = on_first_use(r"(\d{4})[/-](0?[1-9]|1[0-2])")
_YEAR = on_first_use(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


def scholarly_reference(tree: LexborHTMLParser, head: Head) -> Reference:
    """Empty for any other page: many have Dublin Core tags that name only a user account or the site."""
    signs = head.meta("citation_title", "citation_doi", "prism.publicationname")
    if not any(signs) and not any(map(doi_in, head.meta("dc.identifier"))):
        return Reference()
    tags = _tags(tree)

    def first(*names: str) -> str:
        return next((tags[name][0] for name in names if name in tags), "")

    kind = next((kind for name, kind in (_VENUES | _INSTITUTIONS).items() if name in tags), "article")
    ends = first("citation_firstpage", "prism.startingpage"), first("citation_lastpage", "prism.endingpage")
    identifiers = (first("citation_doi", "prism.doi"), *tags.get("dc.identifier", ()))
    arxiv = re.sub(r"v\d+$", "", first("citation_arxiv_id"))
    return Reference(
        type=kind,
        title=without_markup(first("citation_title", "dc.title")),
        authors=_authors(tags),
        venue=first(*_VENUES),
        issued=next(filter(None, (_issued(first(name)) for name in _DATES)), ()),
        volume=first("citation_volume", "prism.volume"),
        issue=first("citation_issue", "prism.number"),
        pages="-".join(dict.fromkeys(filter(None, ends))) if ends[0] else "",
        publisher=first(*_INSTITUTIONS, "citation_publisher", "dc.publisher") or (arxiv and "arXiv"),
        doi=next(filter(None, map(doi_in, identifiers)), arxiv and arxiv_doi(arxiv)),
    )


def _tags(tree: LexborHTMLParser) -> dict[str, list[str]]:
    tags = defaultdict(list)
    for node in tree.tags("meta"):
        name = (node.attrs.get("name") or node.attrs.get("property") or "").lower()
        # Publishers often escape a value twice.
        if content := one_line(unescape(node.attrs.get("content") or "")):
            tags[name.removeprefix("bepress_")].append(content)
    return dict(tags)


def _authors(tags: dict[str, list[str]]) -> tuple[Name, ...]:
    for name in (
        "citation_author",
        "citation_authors",
        "dc.creator",
        "dc.creator.personalname",
        "dc.contributor",
    ):
        if written := tags.get(name):
            # Only the plural tag parts its names by commas, and then only if it has no semicolon.
            by_commas = name == "citation_authors" and ";" not in written[0] and written[0].count(",") > 1
            names = [one for value in written for one in value.split("," if by_commas else ";")]
            half = len(names) // 2  # some pages carry all of their tags twice
            return names_of(names[:half] if names[:half] == names[half:] else names)
    return ()


def _issued(written: str) -> tuple[int, ...]:
    """As much as is certain: of `11/01/2013`, only the year."""
    if day := parse_date(written):
        return day.year, day.month, day.day
    if month := _YEAR_AND_MONTH.fullmatch(written):
        return int(month[1]), int(month[2])
    return (int(year[0]),) if (year := _YEAR.search(written)) else ()
