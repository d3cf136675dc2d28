"""From bytes to a Document."""

from msgspec.structs import replace

from seekread.document import abstracts
from seekread.document.model import Document, Source, View
from seekread.errors import PageError
from seekread.extract import limits, walls
from seekread.extract.formats import sniff, table
from seekread_providers.text import clean, one_line


def extract(source: Source, view: View = "main") -> Document:
    """The source as a Document with some text in it. Raises PageError or Refresh, whatever the bytes."""
    document = _with_bylines(_read(source, view), source.bylines)
    if not any(block.text for block in document.blocks):
        raise PageError("empty", "There is no text here.")
    if source.published and not document.published:
        document = replace(document, published=source.published, published_from=source.via or "supplier")
    document = replace(
        document,
        title=document.title or one_line(source.title) or sniff.file_name(source.url) or document.site,
        notes=(*map(one_line, source.notes), *document.notes),
        fragment=one_line(source.fragment),
        reference=source.reference | document.reference,
    )
    return abstracts.noted(document) if document.reference.doi or document.pdf_url else document


def _read(source: Source, view: View) -> Document:
    if len(source.body) > limits.most_bytes(source.body):
        raise limits.too_large()
    format, text, language, markup = sniff.recognise(source)
    document = format.read(table.Material(source, clean(source.url), view, text, language, markup))
    # A hosted extractor may relay the wall that it met.
    return walls.check(document) if source.via and format in (table.TEXT, table.MARKDOWN) else document


def _with_bylines(document: Document, ids: frozenset[str]) -> Document:
    """HTML has no element for a byline, so a route names its own by their ids."""
    if not ids:
        return document
    blocks = (
        each if ids.isdisjoint(each.anchors) else replace(each, kind="byline") for each in document.blocks
    )
    return replace(document, blocks=tuple(blocks))
