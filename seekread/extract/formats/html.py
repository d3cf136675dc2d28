"""A web page as a Document: its metadata, its blocks, and whether it is a wall or only forwards."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from msgspec.structs import replace

from seekread.addresses import is_web
from seekread.document.model import Document, View
from seekread.errors import PageError
from seekread.extract import walls
from seekread.extract.html import views
from seekread.extract.html.embedded import embedded_markup
from seekread.extract.metadata import forwarding
from seekread.extract.metadata.continuation import next_page
from seekread.extract.metadata.describe import describe, with_thread_starter
from seekread.extract.metadata.head import Head
from seekread.patterns import on_first_use

_FROM_DATA = "The page shows its text only by script, so this is taken from the data that it carries."
_NEXT_TO_EMPTY = 200
_FORWARDING = on_first_use(r"redirect|weitergeleitet|redirig|перенаправ|跳转|リダイレクト", re.IGNORECASE)
_BARE_NOTICE = 120
# XML lets any element close itself; an HTML parser would put the rest of the page inside it.
_SELF_CLOSED = on_first_use(r"<(?!br\b)([a-z][a-z\d]*+)([^<>]*+)(?<=/)>")


class Refresh(Exception):
    """The page only sends its reader on to `url`, an http(s) address, or a file: one from a file."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


def read_html(url: str, markup: bytes, view: View, trimmed: bool, refresh: str = "") -> Document:
    """The markup is in UTF-8. `refresh` is the header of that name."""
    tree, data = views.parse_page(markup, readings=view == "whole")
    head = Head(tree, data)
    document = replace(describe(url, tree, head), view=view, pdf_url=_pdf_url(url, head))
    onward = "" if trimmed else next_page(url, head.canonical, tree)
    blocks, coverage = views.blocks_of(tree, url, "whole" if trimmed else view, title=document.title)
    length = sum([len(block.text) for block in blocks])
    for instruction in (refresh, head.refresh):
        if target := forwarding.refresh_target(url, instruction, length):
            raise Refresh(target)
    if trimmed:
        return replace(document, blocks=blocks)
    notes = (f"The text continues on another page: {onward}",) if onward else ()
    document = with_thread_starter(replace(document, blocks=blocks, coverage=coverage, notes=notes), tree)
    if length < forwarding.PLACEHOLDER:
        return _read_placeholder(document, length, markup, head)
    return walls.check(document, markup, head)


def read_xhtml(url: str, text: str, view: View, trimmed: bool) -> Document:
    return read_html(url, with_elements_closed(text).encode(), view, trimmed)


def _read_placeholder(document: Document, length: int, markup: bytes, head: Head) -> Document:
    """So little text may stand in for a wall, another address, or what a script would draw."""
    shell = None
    try:
        document = walls.check(document, markup, head)
    except PageError as wall:
        if wall.problem != "needs_javascript":
            raise
        shell = wall
    url, whole = document.url, views.parse_with_scripts(markup)
    if target := forwarding.script_target(url, whole, length) or forwarding.frame_target(url, whole):
        raise Refresh(target)
    is_empty = (shell or length < _NEXT_TO_EMPTY) and not walls.is_locked(head)
    if is_empty and (carried := embedded_markup(whole, head)):
        blocks = views.blocks_of(views.parse(carried), url, "whole")[0]
        if sum(len(block.text) for block in blocks) > (0 if shell else 3 * length):
            return replace(document, blocks=blocks, coverage=None, notes=(*document.notes, _FROM_DATA))
    said = " ".join(block.text for block in document.blocks)
    if length < _BARE_NOTICE and _FORWARDING.search(said) and forwarding.may_forward(whole):
        raise walls.wall("needs_javascript")
    if shell:
        raise shell
    return document


def with_elements_closed(xhtml: str) -> str:
    return _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)


def _pdf_url(url: str, head: Head) -> str:
    with suppress(ValueError):
        named = next(filter(None, head.meta("citation_pdf_url", "bepress_citation_pdf_url")), "")
        if named and is_web(target := urljoin(url, named)):
            return target
    return ""
