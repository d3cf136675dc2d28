"""A page as the pieces that can answer, each with what its place in the page says about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby

from msgspec import Struct

from seekread.document.model import DEFINITION, ITEM, Block, Document
from seekread.passages.letters import Range
from seekread.passages.split import short_sentences
from seekread.passages.terms import kept_for_recent_pages

PASSAGE_CHARS = 600
_LONG_BLOCK = 4 * PASSAGE_CHARS
"""A longer block, such as a file of code, is ranked in parts."""
_LABEL_CHARS = 80
_ARGUMENTS = re.compile(r"(?<=\w)\(.*", re.DOTALL)
_CALLOUTS = frozenset(("note", "tip", "hint", "warning", "caution", "important", "danger"))
"""Some manuals write these as lesser headings, though their section goes on after them."""
_BOLD_LEVEL = 7
_FIELD = re.compile(r"(?:\w+ ){0,2}\w+:\s")
_BACK_MATTER = re.compile(
    r"[\W\d]*(?:(?:foot|end)notes|references|see also|external links|further reading|bibliography|citations"
    r"|acknowledge?ments?|(?:table of )?contents|related (?:articles|posts|topics|links))\W*",
    re.IGNORECASE,
)


class Piece(Struct, frozen=True, gc=False):
    """A block, or part of a long one. Other blocks are named by their numbers."""

    block: int
    start: int
    end: int
    headings: tuple[int, ...]
    """The two nearest above it, outermost first, without the page's title."""
    names: tuple[int, ...]
    """The terms that it defines."""
    opens: bool
    """It is the first under its heading, term or byline."""
    byline: int | None
    post: int
    """In a thread, from 1."""
    back_matter: tuple[int, ...]
    """Under a heading such as References: that one, and any between it and the piece."""
    echoes: bool
    """It only repeats a heading, as a list of contents does."""

    @property
    def section(self) -> object:
        """The same for all the pieces under one heading, name or byline."""
        return self.headings, self.names[:1], self.post


@kept_for_recent_pages
def pieces_of(blocks: Sequence[Block]) -> list[Piece]:
    pieces: list[Piece] = []
    path: list[int] = []
    headings: tuple[int, ...] = ()
    back_matter: tuple[int, ...] = ()
    defined: dict[int, tuple[int, ...]] = {}
    byline, post, opens = None, 0, True
    titles = {block.text for block in blocks if block.kind == "heading"}
    for index, block in enumerate(blocks):
        depth = block.within.count(DEFINITION)
        level = _heading_level(blocks, index)
        above = [at for at in path if (blocks[at].level or _BOLD_LEVEL) < level] if level else path
        if level and not (path and above == path and block.text.rstrip(":").lower() in _CALLOUTS):
            path = [*above, index] if index else []
            headings, defined = tuple(path[-2:]), {}
            back_matter = tuple(dropwhile(lambda at: not _BACK_MATTER.fullmatch(blocks[at].text), path))
        elif block.kind == "byline":
            byline, post = index, post + 1
            path, headings, back_matter = [], (), ()
        elif block.kind == "term" and _is_defined(blocks, index):
            together = defined.get(depth + 1, ()) if blocks[index - 1].kind == "term" else ()
            if depth and block.text.endswith(":"):  # such as "Parameters:", a part of the outer definition
                defined[depth + 1] = (*defined.get(depth, ()), index)
                continue
            defined[depth + 1] = (*together[:3], index)
        else:
            names = defined.get(depth, ())
            place = byline, post, back_matter, block.text in titles
            for start, end in _parts(block):
                pieces.append(Piece(index, start, end, headings, names, opens, *place))
                opens = opens and _is_preamble(block)
            continue
        opens = True
    return pieces


def in_context(document: Document, piece: Piece, text: str) -> str:
    """The text under a line of its title, headings and name, which is how a model reads it."""
    blocks = document.blocks
    names = (_ARGUMENTS.sub("", blocks[name].text) for name in piece.names[:1])
    labels = (document.title, *(blocks[heading].text for heading in piece.headings), *names)
    line = " > ".join(label[:_LABEL_CHARS] for label in labels if label).replace("\n", " ")
    return f"{line}:\n{text}"


def heading_of(blocks: Sequence[Block], piece: Piece) -> str:
    """The name that it defines, without a long list of arguments, or else its nearest heading."""
    above = piece.names[:1] or piece.headings[-1:]
    text = " ".join(blocks[above[0]].text.split()) if above else ""
    return _ARGUMENTS.sub("(…)", text) if piece.names and len(text) > _LABEL_CHARS else text


def _heading_level(blocks: Sequence[Block], index: int) -> int:
    """Or 0, if it starts no section. A short bold line over plain text is a heading in all but markup."""
    block = blocks[index]
    if index + 1 == len(blocks):
        return 0
    if block.kind == "heading":
        return block.level
    following = blocks[index + 1]
    heads = _is_bold_line(block) and following.kind == "paragraph" and not _is_bold_line(following)
    return _BOLD_LEVEL if heads and index and not block.within.strip(ITEM) else 0


def _is_bold_line(block: Block) -> bool:
    if block.kind != "paragraph" or not block.spans or len(block.text) > 2 * _LABEL_CHARS:
        return False
    bold = sum(span.end - span.start for span in block.spans if span.kind == "strong")
    return bold > 0.7 * len(block.text) and block.text[-1] not in ".!:"


def _is_preamble(block: Block) -> bool:
    """A line such as "Default: 30", which may stand before a section's first words."""
    return len(block.text) < _LABEL_CHARS and bool(_FIELD.match(block.text))


def _is_defined(blocks: Sequence[Block], term: int) -> bool:
    """A term that nothing follows has to stand for itself."""
    return term + 1 < len(blocks) and (
        blocks[term + 1].kind == "term" or DEFINITION in blocks[term + 1].within
    )


def _parts(block: Block) -> Iterator[Range]:
    if len(block.text) > _LONG_BLOCK:
        sentences = short_sentences(block, PASSAGE_CHARS)
        for _, run in groupby(sentences, lambda sentence: sentence[0] // (_LONG_BLOCK // 2)):
            ranges = list(run)
            yield ranges[0][0], ranges[-1][1]
    elif block.text.strip():
        yield 0, len(block.text)
