"""Which passages answer a query: in one page, and across several."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from seekread.document.model import Document
from seekread.passages.passage import Passage
from seekread.passages.signs import Matching, Signs, term_weights
from seekread.passages.weights import Judgement, Merits, Senses, weigh, weights

_LATER_RESULT = 0.02
"""What a page loses for each place down the results, so that the search's own order settles ties."""


class Candidate(NamedTuple):
    piece: int
    score: float
    signs: Signs
    senses: Senses | None = None
    """If the embedder has read it."""
    judgement: Judgement = Judgement()


class RankedPage(NamedTuple):
    matching: Matching
    candidates: Sequence[Candidate]
    """Best first."""

    def passages(self, limit: int | None = None) -> list[Passage]:
        return [self.matching.passage(each.piece, each.score) for each in self.candidates[:limit]]


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def by_signs(matching: Matching, pieces: Iterable[int]) -> list[Candidate]:
    worths = weights().words
    return best_first(Candidate(at, weigh(signs := matching.signs(at), worths), signs) for at in pieces)


def rank_words(matching: Matching) -> RankedPage:
    return RankedPage(matching, by_signs(matching, matching.matched()))


def by_words(document: Document, query: str, snippet: str = "", limit: int | None = None) -> list[Passage]:
    """The passages that share words with the query, best first."""
    return rank_words(Matching(document, query, snippet)).passages(limit)


def filled(read: RankedPage, count: int) -> RankedPage:
    """Where the models read fewer pieces than are wanted, the best of the rest by words follow them."""
    first = read.candidates
    if len(first) >= count:
        return read
    taken = {candidate.piece for candidate in first}
    rest = by_signs(read.matching, (at for at in read.matching.matched() if at not in taken))
    drop = rest[0].score - first[-1].score + 1 if first and rest else 0
    return RankedPage(read.matching, [*first, *(each._replace(score=each.score - drop) for each in rest)])


def with_merits(pages: Mapping[int, RankedPage]) -> list[tuple[int, Candidate, Merits]]:
    """Each candidate with its page's number. A term is rare or common in all the pages together."""
    matchings = [page.matching for page in pages.values()]
    if not matchings:
        return []
    holding = [sum(counts) for counts in zip(*(each.holding for each in matchings), strict=True)]
    worths = term_weights(matchings[0].terms, holding, sum(len(each.pieces) for each in matchings))

    def merits_of(matching: Matching, candidate: Candidate) -> Merits:
        share, share_near = (
            sum(worths[term] for term in terms) / (sum(worths) or 1)
            for terms in (matching.found_in(candidate.piece), matching.found_near(candidate.piece))
        )
        senses, (read, logit, *_) = candidate.senses or Senses(), candidate.judgement
        on_topic = sum(map(bool, matching.holding)) / (sum(map(bool, holding)) or 1)
        return Merits(
            candidate.score, share, share_near, on_topic, senses.likeness, senses.closeness, read, logit
        )

    return [
        (number, candidate, merits_of(page.matching, candidate))
        for number, page in pages.items()
        for candidate in page.candidates
    ]


def by_meaning(pages: Mapping[int, RankedPage]) -> list[tuple[int, Candidate]]:
    """The candidates of pages that the models have read, in one order, each with its page's number."""
    ordered = sorted(with_merits(pages), key=lambda each: -_meant(each[0], each[2]))
    return [(number, candidate) for number, candidate, _ in ordered]


def _meant(number: int, merits: Merits) -> float:
    return weigh(merits, weights().across_by_meaning) - _LATER_RESULT * number


def across(pages: Mapping[int, RankedPage]) -> list[tuple[int, Passage]]:
    """The passages of several pages in one order, each with its page's place among the results."""
    worded: list[tuple[int, Passage]] = []
    meant: list[tuple[int, Passage]] = []
    places: list[tuple[float, list[tuple[int, Passage]]]] = []
    for number, candidate, merits in with_merits(pages):
        signs_only = merits._replace(in_page=weigh(candidate.signs, weights().words))
        place = weigh(signs_only, weights().across_by_words) - _LATER_RESULT * number
        listed, score = (meant, _meant(number, merits)) if candidate.senses else (worded, place)
        listed.append((number, pages[number].matching.passage(candidate.piece, score)))
        places.append((place, listed))
    for listed in (worded, meant):
        listed.sort(key=lambda each: -each[1].score)
    if not (worded and meant):
        return worded or meant
    # The models read only some of these pages. Words deal out the places, and the models order their own.
    ranked = []
    for place, listed in sorted(places, key=lambda each: -each[0]):
        number, passage = listed.pop(0)
        ranked.append((number, replace(passage, score=place)))
    return ranked
