"""Every format that seekread reads: how it is named, how it is recognised, and what reads it.

A new format is a row here and a module beside this one. Each reader is imported when it is first needed.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from seekread.document.model import Document, Source, View
from seekread.extract.limits import may_be_pdf
from seekread_providers.text import one_line

_HEADER_BYTES = 8192
_ZIP_END = re.compile(rb"PK\x05\x06")
"""A download that was cut short lacks it."""


class Material(Struct, frozen=True):
    """What a format's reader is given."""

    source: Source
    url: str
    """The source's address, as clean text."""
    view: View
    text: str = ""
    """Decoded, unless the format has a signature or is HTML."""
    language: str = ""
    markup: bytes = b""
    """HTML, in UTF-8."""


class Format(Struct, frozen=True):
    title: str
    read: Callable[[Material], Document]
    suffixes: tuple[str, ...]
    subtypes: tuple[str, ...] = ()
    """Of a Content-Type, without any `x-`."""
    signature: Callable[[bytes, bool], bool] | None = None
    """Of a binary format: whether these bytes are one, given whether their name or type says so."""
    in_folders: bool = True
    """Adding a folder takes its files of this format."""


def _read_html(material: Material) -> Document:
    from seekread.extract.formats.html import read_html

    source = material.source
    return read_html(material.url, material.markup, material.view, source.trimmed, source.refresh)


def _read_xhtml(material: Material) -> Document:
    from seekread.extract.formats.html import read_xhtml

    return read_xhtml(material.url, material.text, material.view, material.source.trimmed)


def _read_markdown(material: Material) -> Document:
    from seekread.extract.formats.markdown import read_markdown

    return read_markdown(material.url, material.text, one_line(material.source.title))


def _read_text(material: Material) -> Document:
    from seekread.extract.formats.plain import read_text

    return read_text(material.url, material.text)


def _read_code(material: Material) -> Document:
    from seekread.extract.formats.plain import read_code

    return read_code(material.url, material.text, material.language)


def _read_pdf(material: Material) -> Document:
    from seekread.extract.formats.pdf.read import read_pdf

    return read_pdf(material.url, material.source.body)


def _read_mhtml(material: Material) -> Document:
    from seekread.extract.formats.mhtml import page_in

    return _read_html(replace(material, markup=page_in(material.source.body).encode()))


def _read_epub(material: Material) -> Document:
    from seekread.extract.formats.epub import read_epub

    return read_epub(material.url, material.source.body)


def _read_docx(material: Material) -> Document:
    from seekread.extract.formats.docx.read import read_docx

    return read_docx(material.url, material.source.body)


def _read_notebook(material: Material) -> Document:
    from seekread.extract.formats.notebook import read_notebook

    return read_notebook(material.url, material.text)


def _is_mhtml(body: bytes, labelled: bool) -> bool:
    start = body[:_HEADER_BYTES].removeprefix(BOM_UTF8).lstrip()
    headers = re.match(rb"(?:(?:[\w-]+:|[ \t]).*\n)+", start)
    kind = rb"(?im)^content-type: *" + (b"" if labelled else b"multipart/related")
    return bool(headers and re.search(kind, headers[0]))


def _is_zip_with(part: bytes) -> Callable[[bytes, bool], bool]:
    """A zip file lists its parts at its end, and the name tells what it is even if the file's does not."""

    def is_one(body: bytes, labelled: bool) -> bool:
        return body.startswith(b"PK\x03\x04") and bool(
            re.search(rb"(?s)PK\x01\x02.{42}" + part, body) or (labelled and not _ZIP_END.search(body))
        )

    return is_one


def _is_pdf(body: bytes, labelled: bool) -> bool:
    # Readers accept a kilobyte of junk before the header, but a text that mentions the header is no PDF.
    return may_be_pdf(body) and (labelled or re.match(rb"\s*%PDF-\d", body) is not None)


HTML = Format("HTML", _read_html, ("html", "htm", "shtml"), ("html",))
XHTML = Format("HTML", _read_xhtml, ("xhtml", "xht"), ("xhtml+xml",))
MARKDOWN = Format("Markdown", _read_markdown, ("md", "markdown", "mdown", "mkd", "mdx"), ("markdown",))
TEXT = Format("text", _read_text, ("txt", "text", "rst"))
# `sniff` knows many more by their language, but most of those, such as `rs` and `pl`, also end host names.
CODE = Format("source code, JSON", _read_code, ("json", "xml", "csv", "log", "py"), in_folders=False)
PDF = Format("PDF", _read_pdf, ("pdf",), ("pdf",), _is_pdf)
MHTML = Format("HTML", _read_mhtml, ("mhtml", "mht"), (), _is_mhtml)
EPUB = Format("EPUB", _read_epub, ("epub",), ("epub+zip",), _is_zip_with(rb"META-INF[/\\]container\.xml"))
DOCX = Format(
    "DOCX",
    _read_docx,
    ("docx", "docm"),
    ("vnd.openxmlformats-officedocument.wordprocessingml.document",),
    _is_zip_with(rb"word[/\\]document\d*\.xml"),
)
NOTEBOOK = Format("Jupyter", _read_notebook, ("ipynb",), ("ipynb+json",))

FORMATS = (HTML, XHTML, MHTML, MARKDOWN, TEXT, CODE, EPUB, DOCX, NOTEBOOK, PDF)
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def titles(last_joined_by: str, *, in_folders: bool = False) -> str:
    """The formats in words, such as "HTML, text or PDF"."""
    *others, last = dict.fromkeys(format.title for format in FORMATS if format.in_folders or not in_folders)
    return f"{', '.join(others)} {last_joined_by} {last}"
