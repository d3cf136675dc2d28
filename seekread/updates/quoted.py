"""Checking whether quoted pages still have their quotes' words."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from seekread.addresses import page_key
from seekread.document.model import Block, Document
from seekread.document.parts import marked_text, part_of
from seekread.errors import PageError, Throttled
from seekread.library import likeness, quotes
from seekread.library.quotes import Quote
from seekread.library.standings import QuoteStatus, Verdict
from seekread.pages.reader import Pages
from seekread.pages.rechecking import RecheckedPage
from seekread.passages.wording import Wording, find_words, nearest_wording
from seekread.updates.turns import Turns
from seekread_providers.errors import SeekreadError

AT_ONE_SITE = 3
AT_ONCE = 32
_MOST_BLOCKS = 20
"""Of a long quote, only so many are looked for one by one."""


class Inspection:
    """One run's checking."""

    def __init__(self, pages: Pages) -> None:
        self._pages = pages
        self._sites: dict[str, Turns] = defaultdict(lambda: Turns(AT_ONE_SITE))
        self._overall = asyncio.Semaphore(AT_ONCE)

    async def check(self, kept: Sequence[Quote]) -> dict[int, Verdict]:
        """By its id, how each of one page's quotes stands. It takes one request."""
        address = kept[0].address
        site = self._sites[page_key(address).partition("/")[0]]

        def for_all(status: QuoteStatus, reason: str) -> dict[int, Verdict]:
            return {quote.id: _verdict(status, reason=reason) for quote in kept}

        async with site.turn, self._overall:
            if not address or site.refusal:
                return for_all("unchecked", site.refusal or "It was quoted from standard input.")
            try:
                users_own = not all(quote.by_agent for quote in kept)
                reply = await self._pages.rechecker.ask(address, users_own=users_own)
                site.answered()
                return {quote.id: await self._judge(quote, reply) for quote in kept}
            except SeekreadError as error:
                site.answered(error.message if isinstance(error, Throttled) else "")
                is_gone = isinstance(error, PageError) and error.problem == "gone"
                return for_all("gone" if is_gone else "unchecked", error.message)

    async def _judge(self, quote: Quote, reply: RecheckedPage) -> Verdict:
        if reply.version and reply.version == quote.version:
            return _verdict("present")
        document = await reply.view(quote.view)
        if await asyncio.to_thread(_holds, quote, document):
            return _verdict("present")
        then = await self._as_quoted(quote)
        if await asyncio.to_thread(_holds_part_of_a_word, quote, document, then):
            return _verdict("present")
        near = await asyncio.to_thread(_nearest, quote, document, then)
        # A newer extractor may leave them out of the very page that they were quoted from.
        was_shown = then is not None and await asyncio.to_thread(_holds, quote, then)
        if not near or reply.doubt or not was_shown:
            with suppress(PageError):  # the words may only have left what is taken for the main text
                if await asyncio.to_thread(_holds, quote, await reply.view("whole")):
                    return _verdict("present")
        if reply.doubt:
            return _verdict("unchecked", reason=reply.doubt)
        if not near:
            return _verdict("gone", reason="The page is there, but has nothing like these words.")
        return _verdict("changed", now=near)

    async def _as_quoted(self, quote: Quote) -> Document | None:
        with suppress(PageError):
            if quote.version and (
                page := await self._pages.version(quote.address, quote.version, quote.view)
            ):
                return page.document
        return None


def _verdict(status: QuoteStatus, now: str = "", reason: str = "") -> Verdict:
    return Verdict(status, datetime.now(UTC), now, reason)


def _holds(quote: Quote, document: Document) -> bool:
    """As whole words, since `5` is not in `50`. Those that the page has struck out are no longer its own."""
    found = find_words(document.blocks, "\n\n".join(block.text for block in quote.blocks))
    return found is not None and _struck(_blocks_of(found, document.blocks)) == _struck(quote.blocks)


def _holds_part_of_a_word(quote: Quote, document: Document, then: Document | None) -> bool:
    """A selection with the mouse may itself have ended within a word."""
    return bool(then and quotes.locate(quote, document) and not _holds(quote, then))


def _nearest(quote: Quote, document: Document, then: Document | None) -> str:
    """What stands in the quote's place. Wording that the page already had elsewhere is not that."""
    place = then and quotes.locate(quote, then)
    own = then.blocks[place[0] : place[1] + 1] if then and place else ()
    elsewhere = {block.text for block in then.blocks} - {block.text for block in own} if then and own else ()
    blocks = [block for block in document.blocks if block.text not in elsewhere]
    beside = quotes.letters(own).replace(quotes.letters(quote.blocks), "\n")
    parts: list[Block] = []
    for quoted in quote.blocks[:_MOST_BLOCKS]:
        near = find_words(blocks, quoted.text) or nearest_wording(blocks, quoted.text)
        if near and "".join(near.text.split()) not in beside:
            parts += _blocks_of(near, blocks)
    return "\n\n".join(dict.fromkeys(map(marked_text, parts)))


def _blocks_of(found: Wording, blocks: Sequence[Block]) -> list[Block]:
    parts, start, left = [], found.start, len(found.text)
    for block in blocks[found.first_block : found.last_block + 1]:
        parts.append(part_of(block, start, start + left))
        start, left = 0, left - len(parts[-1].text) - len("\n\n")
    return parts


def _struck(blocks: Sequence[Block]) -> str:
    return "".join("".join(words.split()) for block in blocks for words in likeness.struck_words(block))
