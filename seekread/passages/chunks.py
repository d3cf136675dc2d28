"""A page in runs of text that are short enough for one vector to stand for each."""

from collections.abc import Iterator
from typing import NamedTuple

from seekread.document.model import Block, Document
from seekread.passages.pieces import Piece, in_context, pieces_of
from seekread.passages.split import short_sentences

CHUNK_CHARS = 700
_ENOUGH_ALONE = 200
"""A definition starts a chunk of its own, unless the one before it is shorter than this."""


class Chunk(NamedTuple):
    block: int
    start: int
    text: str
    """With its title and headings."""


def chunks_of(document: Document) -> Iterator[Chunk]:
    """Code and references are left out, unless the page has nothing else."""
    blocks, pieces = document.blocks, pieces_of(document.blocks)
    prose = [piece for piece in pieces if blocks[piece.block].kind != "code" and not piece.back_matter]
    first: Piece | None = None
    offset, text = 0, ""
    for piece in prose or pieces:
        block = blocks[piece.block]
        part = Block(block.kind, block.text[piece.start : piece.end])
        for start, end in short_sentences(part, CHUNK_CHARS):
            # A block starts a chunk rather than straddle two, or follow the tail of another.
            coming = len(part.text) + (CHUNK_CHARS if offset else 0) if not start else end - start
            if first and (len(text) + coming > CHUNK_CHARS or _is_apart(first, piece, len(text))):
                yield Chunk(first.block, offset, in_context(document, first, text))
                first = None
            if not first:
                first, offset, text = piece, piece.start + start, ""
            text += f" {part.text[start:end]}"
    if first:
        yield Chunk(first.block, offset, in_context(document, first, text))


def _is_apart(first: Piece, piece: Piece, length: int) -> bool:
    is_other = first.section != piece.section
    return first.headings != piece.headings or (is_other and length >= _ENOUGH_ALONE)
