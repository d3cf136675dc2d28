"""The fragment that leads a browser to some words: https://wicg.github.io/scroll-to-text-fragment/."""

import re
from collections.abc import Sequence
from urllib.parse import quote as percent_encode

from seekread.document.model import Block
from seekread.patterns import on_first_use

FRAGMENT_WORDS = 5
"""How many words at each end of a long quote its link names, at the least."""

_GAP = "\0"
# What seekread writes for raised or lowered text, a note's number, a task's box and a folded quotation.
_OUR_SIGNS = on_first_use(r"[\^_]\([^()]{0,200}\)|[\^_₀-₉]|\[(?:[ x…]|\w{1,12})\]")
# From Thai onwards words have no spaces, and a browser finds their edges by itself.
_SPACED = r"[^\s\u0e00-\u0eff\u2e80-\uffff]"
_WORD_AT_A_GAP = rf"(?<!{_SPACED})(?={_SPACED}*?{_GAP}){_SPACED}++"  # slow to compile, so done on first use
# Neither end of a directive may cross a line or a cell, and a style sheet may have drawn the quotation marks.
_BREAK = on_first_use(f"[{_GAP}\t\n“”]")


def text_fragment(blocks: Sequence[Block], first: int, last: int, start: int, end: int) -> str:
    """For the text from `start` in the first block to `end` in the last; "" if none of it can be matched."""
    runs = [
        words
        for index in range(first, last + 1)
        for run in _shown(blocks[index], start if index == first else 0, end if index == last else None)
        if any(map(str.isalnum, run)) and (words := run.split())
    ]
    if not runs:
        return ""
    # A browser goes to the first match, so the start must be words that nothing above it has.
    above = "\n".join([*(block.text for block in blocks[:first]), blocks[first].text[:start]]).lower()
    starts = (
        (at, length)
        for at, words in enumerate(runs[:FRAGMENT_WORDS])
        for length in range(
            FRAGMENT_WORDS, min(len(words), 8 * FRAGMENT_WORDS) + FRAGMENT_WORDS, FRAGMENT_WORDS
        )
        if " ".join(words[:length]).lower() not in above
    )
    at, length = next(starts, (0, 8 * FRAGMENT_WORDS))
    whole = at == len(runs) - 1 and len(runs[at]) <= length + FRAGMENT_WORDS
    ends = [runs[at]] if whole else [runs[at][:length], runs[-1][-FRAGMENT_WORDS:]]
    return ":~:text=" + ",".join(percent_encode(" ".join(each), safe="").replace("-", "%2D") for each in ends)


def _shown(block: Block, start: int, end: int | None) -> list[str]:
    """The runs of whole words that a browser shows just as the block has them."""
    text, end = block.text, len(block.text) if end is None else end
    letters = list(text)
    if block.kind != "code":
        letters = list(_OUR_SIGNS.sub(lambda sign: _GAP * len(sign[0]), text))
    for span in sorted(block.spans, key=lambda span: span.kind != "code"):
        if span.kind in ("code", "math", "image"):
            words = text[span.start : span.end]
            letters[span.start : span.end] = words if span.kind == "code" else _GAP * len(words)
    # A word that was chosen in part cannot be matched either.
    before, after = (_GAP * (edge > 0 and _is_in_a_word(text[edge - 1 : edge + 1])) for edge in (start, end))
    return _BREAK.split(re.sub(_WORD_AT_A_GAP, _GAP, before + "".join(letters[start:end]) + after))


def _is_in_a_word(either_side: str) -> bool:
    return len(either_side) == 2 and either_side.isalnum()
