"""Where in its page a request to read leads."""

import asyncio
from typing import NamedTuple

from seekread.document.model import Document, Page
from seekread.library import quotes
from seekread.library.likeness import follow
from seekread.passages.locate import block_at, locate
from seekread.passages.passage import Passage
from seekread.search import extracts
from seekread.search.lookahead import LookAhead
from seekread_tui.widgets.page_view import Anchor
from seekread_tui.widgets.reader.opening import Opening

Words = tuple[int, int, int]
"""A block, and a start and an end in it."""

_LONG_BLOCK = 600


class Landing(NamedTuple):
    place: Anchor | None = None
    highlight: Words | None = None
    passage: Words | None = None
    remark: str = ""


async def landing(opening: Opening, page: Page, lookahead: LookAhead) -> Landing:
    """The most particular place that is known: some words, a kept place, a fragment, or the best passage."""
    known, fragment = Landing(), opening.url.partition("#")[2] or page.document.fragment
    if opening.place or opening.quote or opening.cited or opening.finding or fragment:
        known = await asyncio.to_thread(_known_place, opening, page.document, fragment)
    by_a_link = opening.referrer and not opening.row  # a result's PDF has both
    if known.highlight or known.passage or not opening.query or by_a_link:
        return known
    if known.place and not (opening.place and _lacks_its_lines(known.place, page.document)):
        return known
    ranked = await lookahead.ranked_promptly(page, opening.query, opening.snippet)
    best = next((each for each in ranked if not known.place or each.block == known.place.block), None)
    return Landing(passage=_words(best), remark=known.remark) if best else known


async def passages(opening: Opening, page: Page, lookahead: LookAhead) -> list[Words]:
    return list(map(_words, await lookahead.ranked(page, opening.query, opening.snippet)))


def _known_place(opening: Opening, document: Document, fragment: str) -> Landing:
    blocks, remark = document.blocks, ""
    if opening.place and opening.there[:1] not in ((), blocks[opening.place.block :][:1]):
        return Landing(Anchor(follow(opening.there, 0, blocks)))
    if opening.place:
        return Landing(opening.place)
    if opening.quote:
        if found := quotes.locate(opening.quote, document):
            return Landing(Anchor(found[0]))
        remark = "The page no longer has the quoted words; the quote itself is kept."
    if opening.cited:
        if words := locate(document.blocks, opening.cited):
            return Landing(highlight=words)
        remark = "The words that the model cited are not on this page."
    if opening.finding:
        if words := extracts.place_of(opening.finding, document):
            return Landing(passage=words)
        remark = "The page no longer has the passage that was listed."
    block = block_at(document, fragment) if fragment else None
    return Landing(None if block is None else Anchor(block), remark=remark)


def _lacks_its_lines(place: Anchor, document: Document) -> bool:
    """The library names only a block, and a long one may go on for screens."""
    is_whole_block = place == Anchor(place.block) and place.block < len(document.blocks)
    return is_whole_block and len(document.blocks[place.block].text) > _LONG_BLOCK


def _words(passage: Passage) -> Words:
    return passage.block, passage.start, passage.end
