"""PubMed's records, as EFetch sends them: https://dtd.nlm.nih.gov/ncbi/pubmed/doc/out/250101/"""

from __future__ import annotations

import re
from datetime import date
from typing import TYPE_CHECKING

from msgspec import Struct

from seekread_providers.dates import read_date
from seekread_providers.rows import plain

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

BASE_URL = "https://eutils.ncbi.nlm.nih.gov"
EFETCH = "/entrez/eutils/efetch.fcgi"
TOOL = "seekread"
"""NCBI asks each program to name itself."""
INTERVAL, BURST = 1, 3
"""NCBI allows three requests a second without a key."""

_MARKS = {"sup": "^", "sub": "_"}


class Author(Struct, frozen=True):
    family: str
    given: str = ""
    """Empty for a group, whose whole name is `family`."""
    suffix: str = ""


class PubMedRecord(Struct, frozen=True):
    pmid: str
    title: str
    abstract: list[Element]
    """Its paragraphs, each with any `Label`."""
    authors: list[Author]
    venue: str
    year: int | None
    published: date | None
    volume: str
    issue: str
    pages: str
    doi: str
    pmc: str
    """The number of its full text in PubMed Central."""
    retracted: bool
    is_book: bool

    @property
    def url(self) -> str:
        return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"


def parse_xml(body: bytes, root: str) -> Element | None:
    """The tree, if the body is whole XML with that root."""
    from xml.etree import ElementTree

    try:
        tree = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError):
        return None
    return tree if tree.tag == root else None


def read_records(body: bytes) -> list[PubMedRecord] | None:
    """None if it is no set of records."""
    tree = parse_xml(body, "PubmedArticleSet")
    if tree is None:
        return None
    return [record for record in map(_record, tree) if record.pmid.isdecimal()]


def text_of(element: Element | None) -> str:
    """Plain text, in which `10<sup>6</sup>` stays apart from 106."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        inner, mark = "".join(child.itertext()), _MARKS.get(child.tag, "")
        parts += [mark, f"({inner})" if mark and " " in inner.strip() else inner, child.tail or ""]
    return plain("".join(parts))


def _record(record: Element) -> PubMedRecord:
    # Paths are anchored, since the works that a record cites have ids and dates of their own.
    def first(*paths: str) -> str:
        return next(filter(None, (text_of(record.find(path)) for path in paths)), "")

    def article_id(kind: str) -> str:
        return first(f"*/ArticleIdList/ArticleId[@IdType='{kind}']")

    issue, book = "*/Article/Journal/JournalIssue", "BookDocument/Book"
    year = re.match(
        r"\d{4}", first(f"{issue}/PubDate/Year", f"{issue}/PubDate/MedlineDate", f"{book}/PubDate/Year")
    )
    days = (_day(record.find(path)) for path in ("*/Article/ArticleDate", f"{issue}/PubDate"))
    authors = record.findall("*/Article/AuthorList/Author") or record.findall(
        "*/AuthorList[@Type='authors']/Author"
    )
    retractions = (
        "*/Article/PublicationTypeList/PublicationType[.='Retracted Publication']",
        "*/CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn']",
    )
    return PubMedRecord(
        pmid=first("*/PMID"),
        title=first(
            "*/Article/ArticleTitle", "*/ArticleTitle", "*/Article/VernacularTitle", f"{book}/BookTitle"
        ).removesuffix("."),
        abstract=record.findall("*/Article/Abstract/AbstractText")
        or record.findall("*/Abstract/AbstractText"),
        authors=[_author(each) for each in authors if each.get("ValidYN") != "N"],
        venue=first("*/Article/Journal/Title", f"{book}/BookTitle"),
        year=int(year[0]) if year else None,
        published=min(filter(None, days), default=None),
        volume=first(f"{issue}/Volume"),
        issue=first(f"{issue}/Issue"),
        pages=_in_full(first("*/Article/Pagination/MedlinePgn")),
        doi=article_id("doi") or first("*/Article/ELocationID[@EIdType='doi']"),
        pmc=article_id("pmc").removeprefix("PMC"),
        retracted=any(record.find(path) is not None for path in retractions),
        is_book=record.tag == "PubmedBookArticle",
    )


def _author(element: Element) -> Author:
    family, group, given, suffix = (
        text_of(element.find(name)) for name in ("LastName", "CollectiveName", "ForeName", "Suffix")
    )
    return Author(family or group, given, suffix)


def _day(element: Element | None) -> date | None:
    if element is None:
        return None
    year, month, day = (element.findtext(part, "") for part in ("Year", "Month", "Day"))
    return read_date(f"{year}-{month}-{day}" if month.isdecimal() else f"{day} {month} {year}")


def _in_full(pages: str) -> str:
    """MEDLINE writes 327-350 as 327-50."""
    ends = re.fullmatch(r"(\d+)-(\d+)", pages)
    return f"{ends[1]}-{ends[1][: -len(ends[2])]}{ends[2]}" if ends else pages
