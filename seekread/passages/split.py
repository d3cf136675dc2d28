"""Where the sentences of a block begin and end, for quoting or showing less than all of it."""

import re
from collections.abc import Iterator, Sequence

from seekread.document.model import Block
from seekread.passages.letters import Range
from seekread.patterns import on_first_use

_CLOSERS = "\"'”’»)\\]"
_BREAK = on_first_use(
    rf"(?<![.!?…])[.!?…।؟]+[{_CLOSERS}]*(?:\[\w{{1,4}}\])*(?=\s+(?P<next>\S))|[。！？]+[」』）{_CLOSERS}]*|\n"
)
_ABBREVIATION = on_first_use(
    r"(?:^|[\s(.])(?:[A-Z]|e\.g|i\.e|vs|cf|al|approx|pp?|Mrs?|Ms|Dr|Prof|St|Jr|Sr|Fig|Eq|No|Vol|Sec)$"
)


def sentences(block: Block) -> list[Range]:
    """The ranges of a block's sentences: for code its lines, and for a table's row the whole row."""
    text = block.text
    if block.kind == "code":
        return [line.span() for line in re.finditer("[^\n]+", text) if not line[0].isspace()]
    if block.kind == "row":
        return [(0, len(text))] if text.strip() else []
    ranges: list[Range] = []
    start = 0
    for end in [*(match.end() for match in _BREAK.finditer(text) if _ends_sentence(match)), len(text)]:
        sentence = text[start:end]
        if sentence.strip():
            ranges.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
        start = end
    return ranges


def _ends_sentence(match: re.Match[str]) -> bool:
    if not match["next"]:
        return True
    before = match.string[max(0, match.start() - 8) : match.start()]
    return not match["next"].islower() and not (match[0] == "." and _ABBREVIATION.search(before))


def short_sentences(block: Block, most: int) -> Iterator[Range]:
    """The sentences, with any that is longer than `most` cut, at spaces where it has them."""
    for start, end in sentences(block):
        while end - start > most:
            space = block.text.rfind(" ", start + most // 2, start + most)
            yield start, space if space > 0 else start + most
            start = space + 1 if space > 0 else start + most
        yield start, end


def around(ranges: Sequence[Range], middle: int, most: int) -> Range:
    """One of the ranges, and as many of its neighbours as fit. What follows it is taken first."""
    first = last = middle
    while True:
        reach = first, last
        if last + 1 < len(ranges) and ranges[last + 1][1] - ranges[first][0] <= most:
            last += 1
        if first and ranges[last][1] - ranges[first - 1][0] <= most:
            first -= 1
        if reach == (first, last):
            return ranges[first][0], ranges[last][1]
