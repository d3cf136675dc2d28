"""Ranking a page by meaning. Each step reads more closely than the one before, and so reads fewer pieces.

Every step raises ModelsFailed.
"""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import takewhile

from seekread.passages.language import is_english_page, may_be_english
from seekread.passages.pieces import PASSAGE_CHARS, in_context
from seekread.passages.ranking import Candidate, RankedPage, best_first, by_signs
from seekread.passages.signs import Matching
from seekread.passages.weights import Judgement, Senses, weigh, weights
from seekread.ranker.scorer import Scorer

SKETCHED, COMPARED, JUDGED = 400, 40, 8
"""How many pieces of one page each step reads."""

_MOST_PIECES = 5000
"""In a longer page, only the pieces that have one of the words are considered."""
_SKETCH = 18
"""What a sketch is worth beside the score by words."""
_LATER_SKETCH = 0.5
_OPENING_CHARS, _MOST_SEQUELS = 350, 3
_UNRELATED = 0.12
"""A piece with a lower cosine, and none of the words, has nothing to do with the query."""


def can_read(scorer: Scorer, matching: Matching) -> bool:
    """Whether the models are there, and know the language."""
    is_wanted = bool(matching.terms) and scorer.models.ready and may_be_english(matching.query)
    return is_wanted and is_english_page(matching.document.blocks)


async def rank_meaning(scorer: Scorer, matching: Matching) -> RankedPage:
    """Only the pieces that the models read."""
    page = await compared(scorer, await sketched(scorer, matching, SKETCHED), COMPARED)
    likeliest = [(0, candidate.piece) for candidate in page.candidates[:JUDGED]]
    return (await judged(scorer, matching.query, {0: page}, likeliest))[0]


async def sketched(scorer: Scorer, matching: Matching, most: int) -> RankedPage:
    """The likeliest pieces by their words and places, in a better order."""
    candidates, openings = await asyncio.to_thread(_considered, matching, most)
    sketches = await scorer.sketch(" ".join(matching.terms), openings)
    later = _later(matching, candidates, sketches)
    ordered = best_first(
        each._replace(score=each.score + _SKETCH * (sketch + _LATER_SKETCH * gain))
        for each, sketch, gain in zip(candidates, sketches, later, strict=True)
    )
    return RankedPage(matching, ordered)


async def compared(scorer: Scorer, page: RankedPage, most: int) -> RankedPage:
    """The first pieces of a page that was sketched, as the embedder orders them."""
    matching, candidates = page.matching, page.candidates[:most]
    cosines = await scorer.compare(matching.query, [_text(matching, each.piece) for each in candidates])
    later_wholes = _later(matching, candidates, [alike.whole for alike in cosines])
    later_tokens = _later(matching, candidates, [alike.tokens for alike in cosines])
    related = (
        _sensed(each, Senses(*(10 * value for value in (*alike, *gains))))
        for each, alike, *gains in zip(candidates, cosines, later_wholes, later_tokens, strict=True)
        if alike.whole > _UNRELATED or each.signs.covered
    )
    return RankedPage(matching, best_first(related))


async def judged(
    scorer: Scorer, query: str, pages: Mapping[int, RankedPage], chosen: Sequence[tuple[int, int]]
) -> dict[int, RankedPage]:
    """The pages, once the cross-encoder has read the chosen pieces. Each is named with its page's number."""
    texts = [_with_sequel(pages[number].matching, piece) for number, piece in chosen]
    logits = dict(zip(chosen, await scorer.judge(query, texts), strict=True))
    return {
        number: page._replace(
            candidates=best_first(_judged(each, logits.get((number, each.piece))) for each in page.candidates)
        )
        for number, page in pages.items()
    }


def _sensed(candidate: Candidate, senses: Senses) -> Candidate:
    score = weigh(candidate.signs, weights().signs) + weigh(senses, weights().senses)
    return candidate._replace(score=score, senses=senses)


def _judged(candidate: Candidate, logit: float | None) -> Candidate:
    if logit is None or not candidate.senses:
        return candidate
    judgement = Judgement(1, logit, weigh(candidate.signs, weights().words), candidate.senses.likeness)
    return candidate._replace(
        score=candidate.score + weigh(judgement, weights().judgement), judgement=judgement
    )


def _later(matching: Matching, candidates: Sequence[Candidate], scores: Sequence[float]) -> list[float]:
    """For a piece that opens a section or a definition, how much higher another part of that scores."""
    pieces = [matching.pieces[each.piece] for each in candidates]
    sections = [piece.section for piece in pieces]
    highest: dict[object, float] = {}
    for section, score in zip(sections, scores, strict=True):
        highest[section] = max(score, highest.get(section, score))
    return [
        highest[section] - score if piece.opens else 0
        for piece, section, score in zip(pieces, sections, scores, strict=True)
    ]


def _text(matching: Matching, piece: int) -> str:
    return in_context(matching.document, matching.pieces[piece], matching.passage(piece).text)


def _with_sequel(matching: Matching, at: int) -> str:
    """A short opening says little alone, so it is read with what follows it, as it will be on screen."""
    document, piece, text = matching.document, matching.pieces[at], matching.passage(at).text
    if piece.opens and len(text) < _OPENING_CHARS:
        following = matching.pieces[at + 1 : at + 1 + _MOST_SEQUELS]
        sequels = takewhile(lambda each: each.section == piece.section, following)
        text = " ".join([text, *(document.blocks[each.block].text for each in sequels)])[:_OPENING_CHARS]
    return in_context(document, piece, text)


def _considered(matching: Matching, most: int) -> tuple[list[Candidate], list[str]]:
    """The likeliest pieces by their words and places, and how each begins."""
    document, count = matching.document, len(matching.pieces)
    candidates = by_signs(matching, range(count) if count <= _MOST_PIECES else matching.matched())[:most]
    pieces = (matching.pieces[each.piece] for each in candidates)
    return candidates, [
        in_context(
            document, piece, document.blocks[piece.block].text[piece.start : piece.end][:PASSAGE_CHARS]
        )
        for piece in pieces
    ]
