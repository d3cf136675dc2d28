"""A page's title, author, site and date."""

import re
from itertools import chain

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from seekread.addresses import site_of
from seekread.document import posts
from seekread.document.model import Document
from seekread.document.reference import Name, Reference
from seekread.extract.html.choose.threads import opens_with_reply
from seekread.extract.metadata.authors import authors_of, joined
from seekread.extract.metadata.dates import parse_date
from seekread.extract.metadata.head import Head
from seekread.extract.metadata.names import SiteNames
from seekread.extract.metadata.nearby import Surroundings, language_of
from seekread.extract.metadata.published import SHOWN, find_published
from seekread.extract.metadata.scholarly import scholarly_reference
from seekread.extract.metadata.titles import title_of

_LONGEST_SITE = 60
_FOREIGN = re.compile(r"(?!en|und)[a-z]{2,3}(?![a-z])")


def describe(url: str, tree: LexborHTMLParser, head: Head) -> Document:
    """A Document with everything but its blocks."""
    host = site_of(url)
    declared = chain(head.meta("og:site_name"), head.linked("publisher"), head.meta("application-name"))
    site = next((name for name in declared if 0 < len(name) <= _LONGEST_SITE and "//" not in name), host)
    # A saved page, or a copy in an archive, still says where it came from.
    site_names = SiteNames([site], [host, site_of(head.canonical)])
    title, heading = title_of(url, tree, head, site_names)
    around = Surroundings(heading)
    authors = authors_of(url, tree, head, around, site_names)
    published, published_from = find_published(url, tree, head, around)
    reference = scholarly_reference(tree, head) | Reference(
        authors=tuple(Name(literal=name) for name in authors),
        language=foreign[0] if (foreign := _FOREIGN.match(language_of(tree))) else "",
    )
    return Document(url, (), title, joined(authors), site, published, published_from, reference=reference)


def with_thread_starter(document: Document, tree: LexborHTMLParser) -> Document:
    """A thread names many people, and whoever its markup marks first may only have replied."""
    opening = document.blocks[:1]
    if not (opening and opening[0].kind == "byline"):
        return document
    first, _, facts = opening[0].text.partition(posts.SEPARATOR)
    is_credited = bool(document.author) and first.startswith(document.author)  # a rank may follow the name
    if opens_with_reply(tree, document.url):
        return _by(document, "") if is_credited else document
    if document.published_from in ("", *SHOWN) and (day := parse_date(facts)):
        document = replace(document, published=day, published_from="byline")
    return document if is_credited else _by(document, first)


def _by(document: Document, author: str) -> Document:
    names = (Name(literal=author),) if author else ()
    return replace(document, author=author, reference=replace(document.reference, authors=names))
