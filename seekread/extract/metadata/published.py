"""When a page was first published, from the best evidence that it offers. With none, there is no date."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from seekread.extract.metadata.dates import Order, parse_date, real_day
from seekread.extract.metadata.head import Head
from seekread.extract.metadata.nearby import Surroundings, is_front_page, language_of, main_part
from seekread.extract.metadata.shown_dates import labelled, marked_up, near_heading

SHOWN = ("byline", "date element", "page text")
"""The origins of a date that was found among the page's text."""

_PUBLISHED_META = (
    "article:published_time", "citation_publication_date", "citation_date", "citation_online_date",
    "og:article:published_time", "og:published_time", "article:published", "article.published",
    "parsely-pub-date", "sailthru.date", "dc.date.issued", "dcterms.issued", "pubdate", "publishdate",
    "publish-date", "publish_date", "published_time", "published_date", "published-date", "publication_date",
    "cxenseparse:recs:publishtime", "originalpublicationdate", "published",
)  # fmt: skip
_VAGUE_META = (
    "datecreated",
    "dcterms.created",
    "dc.date.created",
    "date",
    "dc.date",
    "dcterms.date",
)
_URL_DATE = re.compile(r"[/_-]((?:19|20)\d\d)([/_-]?)(\d\d)\2(\d\d)(?=[/_.-]|$)")
_URL_MONTH = re.compile(r"/(?:19|20)\d\d/(?:0\d|1[0-2])/")
# Midnight exactly is a day with no time.
_UTC_HOUR = re.compile(r"[T ](?!00:00:00)(\d\d):\d\d[:.\d]* ?(?:Z|GMT|UTC|\+00:?00)$")


class _Evidence(NamedTuple):
    day: date
    origin: str
    other_day: date | None = None
    """Of a time in UTC near midnight: the day that it was in much of the world."""


def find_published(
    url: str, tree: LexborHTMLParser, head: Head, around: Surroundings
) -> tuple[date | None, str]:
    """The day, and where it was found."""
    evidence = _evidence(url, tree, head, around)
    best = next(evidence, None)
    if best and best.other_day:
        # The day by the publisher's own calendar is the one that readers see and cite.
        local = next((other for other in evidence if not other.other_day), best)
        best = local if local.day == best.other_day else best
    return (best.day, best.origin) if best else (None, "")


def _evidence(url: str, tree: LexborHTMLParser, head: Head, around: Surroundings) -> Iterator[_Evidence]:
    """Best first, and lazily, since most pages need only the first."""
    language = language_of(tree)
    # Much software writes en-US whoever uses it, but then it writes dates that way too.
    order: Order = "month" if language == "en-us" else "" if language in ("", "en") else "day"

    def declared(fields: Iterable[str], origin: str) -> Iterator[_Evidence]:
        for field in fields:
            if day := parse_date(field):
                hour = int(utc[1]) if (utc := _UTC_HOUR.search(field)) else 12
                shift = -1 if hour < 7 else 1 if hour > 20 else 0
                yield _Evidence(day, origin, day + timedelta(shift) if shift else None)

    yield from declared(head.linked("datePublished"), "structured data")
    yield from declared(head.meta(*_PUBLISHED_META), "meta tag")
    match = _URL_DATE.search(url) or _URL_DATE.search(head.canonical)
    if match and (day := real_day(int(match[1]), int(match[3]), int(match[4]))):
        yield _Evidence(day, "address")
    yield from declared(head.linked("dateCreated"), "structured data")
    yield from declared(head.meta("datepublished"), "meta tag")
    if is_front_page(url, tree, around.heading):
        return
    month = _URL_MONTH.search(url)

    def shown(days: Iterable[date], origin: str) -> Iterator[_Evidence]:
        return (_Evidence(day, origin) for day in days if not month or f"/{day:%Y/%m}/" == month[0])

    yield from shown(near_heading(around, order), "byline")
    yield from declared(head.meta(*_VAGUE_META), "meta tag")
    yield from shown(marked_up(main_part(tree, around.heading), order), "date element")
    yield from shown(labelled(tree, order), "page text")
