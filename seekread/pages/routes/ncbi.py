"""A paper in PubMed or PubMed Central, by EFetch: https://www.ncbi.nlm.nih.gov/books/NBK25499/"""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from html import escape
from itertools import takewhile
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from seekread.document.abstracts import ONLY_ABSTRACT
from seekread.document.model import Source
from seekread.document.reference import Name, Reference
from seekread.errors import PageError
from seekread.pages.routes import jats
from seekread.pages.routes.route import HTML, Api, Route, pages
from seekread.query import identifiers
from seekread_providers import medline
from seekread_providers.dates import read_date
from seekread_providers.errors import SeekreadError
from seekread_providers.medline import text_of
from seekread_providers.text import one_line

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

T = TypeVar("T")

# The day of the issue is what is cited. Others, such as PMC's own release, are no date of publication.
_CITED_DATES = ("ppub", "collection", "epub-ppub", "pub", "epub", "")


async def read_pubmed(page: re.Match[str], api: Api) -> Source:
    """The full text if PubMed Central may give it, and otherwise the abstract."""
    citation, source = await _fetch(api, "pubmed", page["id"], _record)
    if not citation.pmc.isdecimal():
        return source
    try:
        full = await _fetch(api, "pmc", citation.pmc, _article)
    except SeekreadError as error:
        return replace(source, notes=(*source.notes, f"Its full text was not read. {error.message}"))
    return (
        source if ONLY_ABSTRACT in full.notes else replace(full, reference=full.reference | source.reference)
    )


async def read_pmc(page: re.Match[str], api: Api) -> Source:
    return await _fetch(api, "pmc", page["id"], _article)


async def _fetch(api: Api, database: str, number: str, read: Callable[[bytes, str], T]) -> T:
    reply = await api.get(f"{medline.EFETCH}?db={database}&id={number}&retmode=xml&tool={medline.TOOL}")
    try:
        return await asyncio.to_thread(read, reply.body, number)
    except RecursionError:
        raise _unreadable() from None


def _unreadable() -> PageError:
    return PageError("unreadable", "NCBI did not send the paper.")


def _record(body: bytes, number: str) -> tuple[medline.PubMedRecord, Source]:
    if not (citations := medline.read_records(body)):
        raise _unreadable()
    citation = citations[0]
    reference = Reference(
        type="chapter" if citation.is_book else "article-journal",
        title=one_line(citation.title),
        authors=tuple(_name(each.family, each.given, each.suffix) for each in citation.authors),
        venue=one_line(citation.venue),
        issued=(citation.year,) if citation.year else (),
        volume=one_line(citation.volume),
        issue=one_line(citation.issue),
        pages=one_line(citation.pages),
        doi=one_line(citation.doi),
        retracted=citation.retracted,
    )
    abstract = "".join(
        (f"<h3>{escape(label)}</h3>" if (label := part.get("Label")) else "")
        + f"<p>{jats.inner_html(part)}</p>"
        for part in citation.abstract
    )
    source = _source(citation.url, "PubMed", reference, abstract and f"<h2>Abstract</h2>{abstract}")
    note = ONLY_ABSTRACT if abstract else "PubMed has only this paper's details, and no text."
    return citation, replace(source, published=citation.published, notes=(note,))


def _article(body: bytes, number: str) -> Source:
    tree = medline.parse_xml(body, "pmc-articleset")
    article = None if tree is None else tree.find("article")
    if article is None or (meta := article.find("front/article-meta")) is None:
        raise _unreadable()
    parts = (
        *meta.findall("abstract"),
        *(part for tag in ("body", "floats-group", "back") for part in article.findall(tag)),
    )
    source = _source(
        identifiers.pmc_url(number),
        "PubMed Central",
        _reference(article, meta),
        "".join(map(jats.to_html, parts)),
    )
    # A publisher may withhold the body from programs, and an old article's is only a scan.
    whole = article.find("body//p") is not None
    days = (read_date("-".join(map(str, _parts(each)))) for each in _dates(meta))
    published = min(filter(None, days), default=None)
    return replace(source, published=published, notes=() if whole else (ONLY_ABSTRACT,))


def _reference(article: Element, meta: Element) -> Reference:
    def first(*paths: str, within: Element = meta) -> str:
        return one_line(next(filter(None, (text_of(within.find(path)) for path in paths)), ""))

    authors = (
        _name(*(first(f".//{part}", within=each) for part in ("surname", "given-names", "suffix")))
        if (group := each.find("collab")) is None
        else _name(group.text or text_of(group))
        for each in meta.findall("contrib-group/contrib[@contrib-type='author']")
    )
    return Reference(
        type="article-journal",
        title=first("title-group/article-title"),
        authors=tuple(filter(str, authors)),
        venue=first("front/journal-meta//journal-title", within=article),
        issued=next(filter(None, map(_parts, _dates(meta))), ()),
        volume=first("volume"),
        issue=first("issue"),
        pages="-".join(dict.fromkeys(filter(None, (first("fpage", "elocation-id"), first("lpage"))))),
        publisher=first("front/journal-meta//publisher-name", within=article),
        doi=first("article-id[@pub-id-type='doi']"),
        retracted=meta.find("related-article[@related-article-type='retraction-forward']") is not None,
    )


def _dates(meta: Element) -> list[Element]:
    kinds = [(each.get("pub-type") or each.get("date-type") or "", each) for each in meta.findall("pub-date")]
    return [each for cited in _CITED_DATES for kind, each in kinds if kind == cited]


def _parts(day: Element) -> tuple[int, ...]:
    parts = (day.findtext(name, "").strip() for name in ("year", "month", "day"))
    return tuple(map(int, takewhile(re.compile(r"[0-9]{1,4}").fullmatch, parts)))


def _name(family: str, given: str = "", suffix: str = "") -> Name:
    return Name(*map(one_line, (family, given, suffix))) if given else Name(literal=one_line(family))


def _source(url: str, via: str, reference: Reference, text: str) -> Source:
    names = escape(", ".join(map(str, reference.authors)))
    details = escape(
        " · ".join(filter(None, (reference.venue, *map(str, reference.issued[:1]), reference.doi)))
    )
    head = "".join(
        f'<meta name="citation_author" content="{escape(str(name))}">' for name in reference.authors
    )
    markup = f"{head}<h1>{escape(reference.title)}</h1><p>{names}</p><p>{details}</p>{text}"
    return Source(
        url, markup.encode(), HTML, trimmed=True, via=via, title=reference.title, reference=reference
    )


_PACE = (medline.INTERVAL, medline.BURST)
PUBMED = Route("ncbi", pages(identifiers.PUBMED_PAGE), read_pubmed, pace=_PACE, without=ONLY_ABSTRACT)
PMC = Route("ncbi", pages(identifiers.PMC_PAGE), read_pmc, pace=_PACE)
