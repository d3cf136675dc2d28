"""A Document as Markdown or plain text, whole or cut to a size."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from seekread.addresses import without_credentials
from seekread.document.escaping import escape, escape_address
from seekread.document.model import ITEM, Block, Document
from seekread.document.parts import marked_text, part_of
from seekread_providers.errors import UsageError

__all__ = [
    "Cut",
    "cut",
    "escape",
    "escape_address",
    "estimate_tokens",
    "markdown_of",
    "to_markdown",
    "to_text",
    "tokens_of",
]

# UTF-8 bytes rather than characters, since other scripts take more tokens a character.
_BYTES_PER_TOKEN = 4


def to_text(blocks: Iterable[Block]) -> str:
    """Plain text: items keep their markers, code its indentation, a row its tabs and struck words `~~`."""
    parts: list[str] = []
    for block in blocks:
        if not block.text:
            continue
        text = marked_text(block)
        if block.kind == "row":
            text = text.replace("\n", " ")
        elif block.within and block.kind != "code" and (depth := block.within.count(ITEM)):
            lead = "  " * (depth - 1) + f"{block.marker or ' '} "
            text = lead + text.replace("\n", "\n" + " " * len(lead))
        parts += "\n" if block.kind == "row" and not block.first_row else "\n\n", text
    return "".join(parts[1:])


def markdown_of(blocks: Iterable[Block], *, strictly: bool = False) -> str:
    """CommonMark with tables and strikethrough, with no newline at its end. `strictly` is for pandoc too."""
    from seekread.document.markdown import convert

    return convert(blocks, strictly=strictly)


def to_markdown(document: Document) -> str:
    """The document under its title, address, author, date and notes, with a newline at its end."""
    published = document.published and f"Published {document.published} ({document.published_from})"
    address = document.url and f"<{escape_address(without_credentials(document.url))}>"
    facts = " · ".join(escape(fact) for fact in (document.author, document.site, published) if fact)
    parts = (
        document.title and f"# {escape(document.title)}",
        "  \n".join(filter(None, (address, facts))),
        *(f"> Note: {escape(note)}" for note in document.notes),
        markdown_of(_without_title(document)),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _without_title(document: Document) -> Iterator[Block]:
    title = document.title.casefold().split()
    for index, block in enumerate(document.blocks):
        if index > 3 or block.kind != "heading" or block.text.casefold().split() != title:
            yield block


def estimate_tokens(text: str) -> int:
    """Roughly what the text costs a language model."""
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)


class Cut(NamedTuple):
    document: Document
    next_start: int | None
    """The `start` that continues the text, or None at its end."""


def cut(document: Document, max_tokens: int | None, start: int = 0) -> Cut:
    """About `max_tokens` of the text from character `start`, with a note when that is not all of it.

    It ends where a block does, unless that would leave most of the room unused. Link targets count.
    """
    total = sum(len(block.text) + 1 for block in document.blocks)
    if start and not 0 < start < total:
        raise UsageError(f"The text has {total:,} characters, so it cannot start at {start:,}.")
    kept: list[Block] = []
    room, end = max_tokens, start
    for block in _from(document.blocks, start):
        if room is not None:
            cost = _cost(block)
            if cost > room:
                # A heading is little use without the start of what it heads.
                only_headings = all(earlier.kind == "heading" for earlier in kept)
                if not kept or (room > 1 and (only_headings or 2 * room > (max_tokens or 0))):
                    length = _fitting_length(block, room)
                    kept.append(part_of(block, 0, length))
                    end += length + (length >= len(block.text))
                break
            room -= cost
        kept.append(block)
        end += len(block.text) + 1
    if not start and end >= total:
        return Cut(document, None)
    next_start = end if end < total else None
    note = f"Cut: this is the text from {start / total:.0%} to {min(end / total, 1):.0%} of the way through."
    if next_start:
        note += f" It continues from start {next_start}."
    return Cut(replace(document, blocks=tuple(kept), outline=(), notes=(*document.notes, note)), next_start)


def _from(blocks: Iterable[Block], start: int) -> Iterator[Block]:
    for block in blocks:
        if start <= 0:
            yield block
        elif start < len(block.text):
            yield part_of(block, start, len(block.text))
        start -= len(block.text) + 1


def tokens_of(blocks: Iterable[Block]) -> int:
    """How much of the room in a `cut` these blocks take."""
    return sum(map(_cost, blocks))


def _cost(block: Block) -> int:
    return 1 + estimate_tokens(block.text + "".join(span.target for span in block.spans))


def _fitting_length(block: Block, tokens: int) -> int:
    """How much of the block fits, ending with a line, a sentence or a word where there is one."""
    length = max(1, min(len(block.text), tokens * _BYTES_PER_TOKEN))
    while length > 1 and _cost(part_of(block, 0, length)) > tokens:
        length = length * 9 // 10
    for boundary in ("\n", ". ", " "):
        if (found := block.text.rfind(boundary, length // 2, length)) > 0:
            return found + len(boundary)
    return length
