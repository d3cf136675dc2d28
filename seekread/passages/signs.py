"""What a piece of a page shows, in its words and its place, of whether it answers a query."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from seekread.document import posts
from seekread.document.model import QUOTE, Block, Document
from seekread.passages.letters import Range, fold
from seekread.passages.locate import ELLIPSIS, locate
from seekread.passages.passage import Passage
from seekread.passages.pieces import PASSAGE_CHARS, Piece, heading_of, pieces_of
from seekread.passages.split import around, short_sentences
from seekread.passages.terms import joined_text, occurrences, terms_of

# Questions are full of these, so they tell little even in a page where they are rare.
_LIGHT_WORDS = frozenset(
    """after again all also always another back before being best between both come different doing done each
    even every find get give go good happen happens having here just keep kind know let like long look make
    many may mean more most much must need now off once one only other out over own put same say see several
    show some something still such take thing things those through too try two type up used very want way
    whether while whole without work""".split()  # noqa: SIM905
)
_LIGHT = 0.5
_ASKS_FOR_NUMBER = re.compile(
    r"\b(?:when|how (?:many|much|long|old|far|big|large|often)|what (?:year|size|percent\w*|date)"
    r"|max(?:imum)?|min(?:imum)?|limit)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\[\w])\d")
_VOTES = re.compile(r"· ([\d,]{1,9}) (?:vote|point)")
_NEIGHBOURS = 8
"""The most characters between two words that count as side by side."""
_SHORTEST_EXCERPT = 30
_FEW_TERMS = 3
_K1, _B = 1.2, 0.75


class Signs(NamedTuple):
    """A share is a part of the terms' total weight. A term weighs by its rarity in the page."""

    bm25: float
    sentence: float
    """The share in its best sentence."""
    beyond_title: float
    """Its share of the terms that the page's title lacks."""
    many: float
    """How many terms it has beyond the first few. It takes a long query, such as a pasted statement."""
    pairs: float
    """The fraction of the query's neighbouring terms that it has side by side."""
    headings: float
    """The fraction of the terms in its headings."""
    subject: float
    """It is the first piece under a heading that has all the terms."""
    name: float
    """The share in the name that it defines."""
    covered: float
    """The share in it, its headings and its name together."""
    previous: float
    """The share in the piece before it, which may introduce it."""
    number: float
    """It has one, and the query asks for one."""
    lead: float
    """For the page's first full paragraph, the fraction of the terms in the title."""
    length: float
    position: float
    opens: float
    opens_definition: float
    back_matter: float
    code: float
    row: float
    links: float
    """The fraction of it that is links, as in a menu; all of it, if it only repeats a heading."""
    asks: float
    """It ends in a question mark."""
    question: float
    """It is in a thread's first post, and there are replies."""
    repeats: float
    """A post quotes it from elsewhere."""
    accepted: float
    votes: float
    snippet: float
    """The search service showed it."""


class _Hit(NamedTuple):
    start: int
    end: int
    term: int


class Matching:
    """One query's words in one page."""

    def __init__(self, document: Document, query: str, snippet: str = "") -> None:
        self.document, self.query, self.terms = document, query, terms_of(query)
        self.pieces = pieces_of(document.blocks)
        self._joined = joined = joined_text(document.blocks)
        self._wants_number = bool(_ASKS_FOR_NUMBER.search(query))
        self._starts = [joined.starts[piece.block] + piece.start for piece in self.pieces]
        self._hits: dict[int, list[_Hit]] = defaultdict(list)
        self._labels: dict[int, set[int]] = defaultdict(set)
        self.holding = [self._find(number, term) for number, term in enumerate(self.terms)]
        """For each term, how many pieces have it."""
        self._weights = term_weights(self.terms, self.holding, len(self.pieces))
        self._total = sum(self._weights) or 1.0
        title = fold(document.title)
        self._in_title = {number for number, term in enumerate(self.terms) if occurrences(title, term)}
        self._beyond_title = 1 - self._share(self._in_title)
        self._usual_length = len(joined.text) / (len(self.pieces) or 1)
        self._lead = next((at for at, piece in enumerate(self.pieces) if self._is_full(piece)), None)
        self._shown = self._source_of(snippet)

    def matched(self) -> list[int]:
        """The pieces that have a term, or that come first under a heading or a name that has one."""
        return [
            at
            for at, piece in enumerate(self.pieces)
            if at in self._hits
            or (piece.opens and self._labelled((*piece.headings[-1:], *piece.names)))
            or (piece.block - 1 in self._labels and piece.block - 1 in piece.names and not piece.start)
        ]

    def found_in(self, at: int) -> set[int]:
        """The numbers of the terms in a piece."""
        return {hit.term for hit in self._hits.get(at, ())}

    def found_near(self, at: int) -> set[int]:
        """The same, with those in its name, its headings and the page's title."""
        piece = self.pieces[at]
        return self.found_in(at) | self._labelled((*piece.headings, *piece.names)) | self._in_title

    def signs(self, at: int) -> Signs:
        piece, blocks = self.pieces[at], self.document.blocks
        block, length = blocks[piece.block], piece.end - piece.start
        found, hits = self.found_in(at), sorted(self._hits.get(at, ()))
        in_headings, in_name = self._labelled(piece.headings), self._labelled(piece.names)
        terms = len(self.terms) or 1
        is_first = not at or self.pieces[at - 1].headings != piece.headings
        # A manual may have a section on footnotes, and a question may be about it.
        back_matter = bool(piece.back_matter) and not self._labelled(piece.back_matter)
        needs_number = self._wants_number and not back_matter
        byline = "" if piece.byline is None else blocks[piece.byline].text
        question = piece.post == 1 and self.pieces[-1].post > 1
        votes = _VOTES.search(byline) if byline and not question else None
        return Signs(
            bm25=self._bm25(hits, length) if hits else 0,
            sentence=max(self._sentence_shares(at)[1]) if len(found) > 1 else self._share(found),
            beyond_title=self._share(found - self._in_title) / max(self._beyond_title, 1e-6),
            many=max(0, len(found) - _FEW_TERMS),
            pairs=_pairs(hits) / (terms - 1) if len(found) > 1 else 0,
            headings=len(in_headings) / terms,
            subject=is_first and len(self._labelled(piece.headings[-1:])) == terms,
            name=self._share(in_name),
            covered=self._share(found | in_headings | in_name),
            previous=0 if piece.opens else self._share(self.found_in(at - 1)),
            number=needs_number and bool(_NUMBER.search(block.text, piece.start, piece.end)),
            lead=len(self._in_title) / terms if at == self._lead else 0,
            length=math.log(min(length, 1000) / 200),
            position=math.log1p(self._starts[at] / 500),
            opens=piece.opens,
            opens_definition=piece.opens and bool(piece.names),
            back_matter=back_matter,
            code=block.kind == "code",
            row=block.kind == "row",
            links=piece.echoes or (_linked(block) if length == len(block.text) else 0),
            asks=block.text[piece.end - 1] in "?？؟",
            question=question,
            repeats=bool(byline)
            and block.within.count(QUOTE) > blocks[piece.byline or 0].within.count(QUOTE),
            accepted=posts.is_accepted(byline),
            votes=math.log1p(int(votes[1].replace(",", "") or 0)) if votes else 0,
            snippet=at == self._shown and not question,
        )

    def passage(self, at: int, score: float = 0) -> Passage:
        """The piece or, if it is long, the lines around its best sentence."""
        piece, blocks = self.pieces[at], self.document.blocks
        start, end = piece.start, piece.end
        if end - start > PASSAGE_CHARS:
            sentences, shares = self._sentence_shares(at)
            start, end = around(sentences, shares.index(max(shares)), PASSAGE_CHARS)
        text = blocks[piece.block].text[start:end]
        return Passage(piece.block, start, end, text, heading_of(blocks, piece), score, piece.byline)

    def _find(self, number: int, term: str) -> int:
        """Note where the term is, and return in how many pieces."""
        places = set()
        for start, end in occurrences(self._joined.text, term):
            block, at = self._joined.block_of(start), bisect_right(self._starts, start) - 1
            if at >= 0 and self.pieces[at].block == block:
                offset = self._joined.starts[block]
                self._hits[at].append(_Hit(start - offset, end - offset, number))
                places.add(at)
            else:
                self._labels[block].add(number)
                places.add(at + 1)
        return len(places)

    def _labelled(self, blocks: Iterable[int]) -> set[int]:
        return {term for block in blocks for term in self._labels.get(block, ())}

    def _share(self, terms: Iterable[int]) -> float:
        return sum(map(self._weights.__getitem__, terms)) / self._total

    def _bm25(self, hits: list[_Hit], length: int) -> float:
        damping = _K1 * (1 - _B + _B * length / self._usual_length)
        counts = Counter(hit.term for hit in hits).items()
        return sum(self._weights[term] * n * (_K1 + 1) / (n + damping) for term, n in counts) / self._total

    def _sentence_shares(self, at: int) -> tuple[list[Range], list[float]]:
        piece = self.pieces[at]
        block = self.document.blocks[piece.block]
        part = Block(block.kind, block.text[piece.start : piece.end])
        sentences = [(piece.start + a, piece.start + b) for a, b in short_sentences(part, PASSAGE_CHARS)]
        terms: list[set[int]] = [set() for _ in sentences]
        for hit in self._hits.get(at, ()):
            terms[max(0, bisect_right(sentences, (hit.start, math.inf)) - 1)].add(hit.term)
        return sentences, list(map(self._share, terms))

    def _is_full(self, piece: Piece) -> bool:
        block = self.document.blocks[piece.block]
        return block.kind == "paragraph" and not block.within and len(block.text) > 150

    def _source_of(self, snippet: str) -> int | None:
        excerpt = max(ELLIPSIS.split(snippet), key=len)
        if len(excerpt) < _SHORTEST_EXCERPT or not (place := locate(self.document.blocks, excerpt)):
            return None
        at = bisect_right(self._starts, self._joined.starts[place[0]] + place[1]) - 1
        return at if at >= 0 and self.pieces[at].block == place[0] else None


def term_weights(terms: Sequence[str], holding: Sequence[int], pieces: int) -> list[float]:
    """BM25's weight of each term, by how many of the pieces hold it. One that none holds has no weight."""
    return [
        math.log((pieces + 2) / (count + 0.5)) * (_LIGHT if term in _LIGHT_WORDS else 1) if count else 0
        for term, count in zip(terms, holding, strict=True)
    ]


def _pairs(hits: list[_Hit]) -> int:
    return len({a.term for a, b in pairwise(hits) if b.term == a.term + 1 and b.start - a.end <= _NEIGHBOURS})


def _linked(block: Block) -> float:
    return min(1, sum(span.end - span.start for span in block.spans if span.kind == "link") / len(block.text))
