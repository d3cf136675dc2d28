"""Part of a block, and a block's text with what the page struck out still told apart."""

from collections.abc import Iterable

from msgspec.structs import replace

from seekread.document.model import Block, Span

STRIKE_MARK = "~~"


def part_of(block: Block, start: int, end: int) -> Block:
    """`text[start:end]`, with its styles and its page."""
    spans = tuple(
        Span(max(span.start, start) - start, min(span.end, end) - start, span.kind, span.target)
        for span in block.spans
        if span.start < end and span.end > start
    )
    turns = tuple(turn - start for turn in block.page_turns if start < turn < end)
    return replace(
        block, text=block.text[start:end], spans=spans, page=block.page_at(start), page_turns=turns
    )


def marked_text(block: Block, start: int = 0, end: int | None = None) -> str:
    """The text, or this part of it, for a place that has no styles: `is ~~not~~ approved`."""
    if not block.spans or "strike" not in [span.kind for span in block.spans]:
        return block.text[start:end]
    part = part_of(block, start, len(block.text) if end is None else end)
    pieces, position = list[str](), 0
    for span in struck(part.text, part.spans):
        pieces += part.text[position : span.start], part.text[span.start : span.end]
        position = span.end
    return STRIKE_MARK.join([*pieces, part.text[position:]])


def struck(text: str, spans: Iterable[Span]) -> list[Span]:
    """What is struck out, in order, as spans that neither touch nor overlap."""
    found: list[Span] = []
    for start, end in sorted((span.start, span.end) for span in spans if span.kind == "strike"):
        if found and start <= found[-1].end:
            earlier = found.pop()
            start, end = earlier.start, max(end, earlier.end)
        found.append(Span(start, end, "strike"))
    return [span for span in (trimmed(text, span) for span in found) if span.start < span.end]


def trimmed(text: str, span: Span) -> Span:
    """Without the white space at its ends, beside which a mark means nothing."""
    words = text[span.start : span.end]
    start = span.start + len(words) - len(words.lstrip())
    return Span(start, span.start + len(words.rstrip()), span.kind, span.target)
