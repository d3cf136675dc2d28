"""Making a quote from a page: its words in their form, who wrote them, and a link that leads to them."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from seekread.addresses import app_route, without_credentials
from seekread.document import posts
from seekread.document.model import DEFINITION, Block, Document, Page
from seekread.document.parts import STRIKE_MARK, marked_text, part_of
from seekread.extract.metadata.dates import parse_date
from seekread.library.fragments import text_fragment
from seekread.library.quotes import Quote, letters
from seekread.passages.pieces import heading_of, pieces_of
from seekread.secrets import has_token
from seekread_providers.text import clean


class _Origin(NamedTuple):
    author: str
    published: date | None
    heading: str
    in_post: bool = True


def make(
    page: Page,
    first_block: int,
    last_block: int,
    text: str | None = None,
    query: str = "",
    search_id: int | None = None,
    note: str = "",
    *,
    start: int = 0,
) -> Quote:
    """Quote these blocks (both ends included), or only the `text` that was chosen within them.

    `start` is where that begins in the first block, for words that it holds twice.
    """
    document = page.document
    chosen = document.blocks[first_block : last_block + 1]
    text = "\n\n".join(block.text for block in chosen) if text is None else clean(text)
    edges = _edges(chosen, text, start)
    start, end = edges or (0, len(chosen[-1].text))
    blocks = (
        _form(chosen, start, end) if edges else tuple(Block("paragraph", each) for each in text.split("\n\n"))
    )
    if STRIKE_MARK not in text and any(marked_text(block) != block.text for block in blocks):
        text = "\n\n".join(map(marked_text, blocks))
    number = chosen[0].page_at(start)
    fragment = (
        f"page={number}" if number else text_fragment(document.blocks, first_block, last_block, start, end)
    )
    fragment = app_route(document.url).removeprefix("#") + fragment
    url, origin = lasting_address(page), _origin(page, first_block, last_block)
    return Quote(
        text=text,
        blocks=blocks,
        address=page.address,
        link=f"{url}#{fragment}" if url and fragment else url,
        title=document.title,
        retrieved=page.retrieved,
        kept=datetime.now(UTC),
        block=first_block,
        last_block=last_block,
        heading=origin.heading,
        page=number,
        author=origin.author,
        published=origin.published,
        in_post=origin.in_post,
        query=clean(query),
        search_id=search_id,
        note=clean(note).strip(),
        pages=_printed_pages(document, number, max(number, chosen[-1].page_at(end - 1))),
        recognised=document.recognised,
    )


def _printed_pages(document: Document, first: int, last: int) -> str:
    labels = dict(enumerate(document.page_labels, 1))
    pages = "–".join(dict.fromkeys(labels.get(number) or str(number) for number in (first, last)))
    return "" if pages == str(first) else pages


def lasting_address(page: Page) -> str:
    url = page.document.url
    return without_credentials(url if url and not has_token(url) else page.address).partition("#")[0]


def _origin(page: Page, first_block: int, last_block: int) -> _Origin:
    """In a thread, the author, the date and the heading are the post's own."""
    document, blocks = page.document, page.document.blocks
    bylines = [index for index, block in enumerate(blocks) if block.kind == "byline"]
    own = max((index for index in bylines if index <= first_block), default=-1)
    above = blocks[own + 1 : first_block + 1]
    rules = [
        index for index, block in enumerate(above) if (block.kind, block.level) == ("rule", posts.UNSIGNED)
    ]
    heading = _term_over(blocks, first_block) or next(
        (each.text for each in above[rules[-1] if rules else 0 :][::-1] if each.kind == "heading"), ""
    )
    if rules:
        return _Origin("", None, heading)
    if own < 0:
        return _Origin(document.author, document.published, heading, in_post=False)
    signed = [blocks[index].text.split(posts.SEPARATOR) for index in bylines if own <= index <= last_block]
    published = next(filter(None, map(parse_date, signed[0][1:])), None)
    authors = ", ".join(dict.fromkeys(byline[0] for byline in signed))
    return _Origin(authors, published or (document.published if own == bylines[0] else None), heading)


def _term_over(blocks: Sequence[Block], index: int) -> str:
    """The name that the block defines. Without it, a manual's "this function" could be any."""
    if DEFINITION not in blocks[index].within:
        return ""
    defining = (piece for piece in pieces_of(blocks) if piece.block == index and piece.names)
    return next((heading_of(blocks, piece) for piece in defining), "")


def _edges(chosen: Sequence[Block], text: str, start: int) -> tuple[int, int] | None:
    """Where the text starts in the first block and ends in the last, whatever became of its white space."""
    first, last = chosen[0].text, chosen[-1].text
    whole = letters(chosen)
    before_last = len(whole) - len(letters(chosen[-1:]))
    # List items may come with their markers, and struck words with theirs.
    markers = "|".join(re.escape(block.marker) for block in chosen if block.marker)
    bare = re.sub(rf"(?m)^(?:{markers}) ", "", text)
    for form in (text, bare, text.replace(STRIKE_MARK, ""), bare.replace(STRIKE_MARK, "")):
        wanted = "".join(form.split())
        if wanted == whole:
            return 0, len(last)
        at = whole.find(wanted, max(len("".join(first[:start].split())), before_last - len(wanted) + 1))
        if wanted and 0 <= at < len(letters(chosen[:1])):
            begins = _place_of_letter(first, at)
            indent = len(form) - len(form.lstrip(" \t"))  # of code, which is part of it
            begins = max(begins - indent, len(first[:begins].rstrip(" \t")))
            return begins, _place_of_letter(last, at + len(wanted) - 1 - before_last) + 1
    return None


def _place_of_letter(text: str, count: int) -> int:
    return next(islice(re.finditer(r"\S", text), count, None)).start()


def _form(chosen: Sequence[Block], start: int, end: int) -> tuple[Block, ...]:
    """Only the first and last block can have been chosen in part."""
    if len(chosen) == 1:
        alone = replace(chosen[0], within="", marker="")  # its list or quotation is not being quoted
        return (_plain(alone, start, end),)
    return _plain(chosen[0], start), *map(_plain, chosen[1:-1]), _plain(chosen[-1], 0, end)


def _plain(block: Block, start: int = 0, end: int | None = None) -> Block:
    """The block, or part of it, without the links that only make sense in its page."""
    part = part_of(block, start, len(block.text) if end is None else end)
    spans = tuple(span for span in part.spans if span.kind not in ("link", "image"))
    if part.text == block.text:
        return replace(block, spans=spans, anchors=())
    return Block("code" if block.kind == "code" else "paragraph", part.text, spans, language=block.language)
