"""A query's words, and where they and their other forms stand in a text."""

import re
import unicodedata
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, islice
from typing import TypeVar

from seekread.document.model import Block
from seekread.passages.letters import PUNCTUATION, Range, bare, fold, spans, standard
from seekread.patterns import on_first_use

T = TypeVar("T")

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about an and any are as at be been but by can could did do does for from had has have how i if
        in into is it its me my no not of on or our s should so t than that the their them then there these
        they this to us use using versus vs was we were what when where which who why will with would you
        your""",
    )
)
# Scripts whose words are matched whole. A class of tens of thousands of characters takes milliseconds to
# compile, so the others are told by name.
_LETTER = "[0-9a-z\xdf-\xf6\xf8-\u02af\u0370-\u052f]"
# Written without spaces between words or, as Korean is, with particles attached.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "HANGUL", "THAI", "LAO")
# `\w` leaves out the vowel signs of Thai and the Indic scripts.
_PART = r"[\w\u0900-\u0963\u0966-\u0eff]+"
_CONTRACTION = r"'(?:s|t|d|m|re|ve|ll)\b"
_QUERY_TERM = on_first_use(rf'"([^"]+)"|({_PART}(?:\.{_PART})*(?:\+\+|#)?)({_CONTRACTION})?')
_STRAIGHT = str.maketrans(PUNCTUATION)
_MOST_TERMS = 24
_LONGEST_TERM = 200
_LONGEST_ENDING = 3
_TELLING_STEM = 6
"""A word that starts with so long a stem is a form or a compound of it, in most languages."""


def straightened(text: str) -> str:
    """With plain quotation marks and dashes, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", text).translate(_STRAIGHT)


def terms_of(query_text: str) -> tuple[str, ...]:
    """A query's "quoted phrases" and its words, without the commonest unless it has no others."""
    telling: list[str] = []
    common: list[str] = []
    text = straightened(standard(query_text)).replace("İ", "i").lower()
    for phrase, word, contraction in _QUERY_TERM.findall(text):
        if word in _STOP_WORDS or contraction == "'t":
            common.append(word + contraction)
        else:
            found = [" ".join(phrase.split())] if phrase else _words_in(word)
            telling += (term[:_LONGEST_TERM] for term in found if any(map(str.isalnum, term)))
    terms: dict[str, str] = {}
    for term in telling or common:
        terms.setdefault(stem(bare(term)), term)
    return tuple(islice(terms.values(), _MOST_TERMS))


def _words_in(text: str) -> Iterator[str]:
    """Where a script does not mark its words, every pair of characters stands for one."""
    for is_unspaced, characters in groupby(
        text, lambda each: unicodedata.name(each, "").startswith(_UNSPACED)
    ):
        word = "".join(characters)
        if is_unspaced:
            yield from (word[at : at + 2] for at in range(max(1, len(word) - 1)))
        else:
            yield word


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Of a bare word. In Latin letters it is Porter's stem, as the library's index makes it."""
    if len(word) < 3 or not word.isalnum():
        return word
    # SQLite follows Porter's two later changes, which Snowball leaves out.
    return re.sub(r"(?<=\w\w)(bl|log)i$", r"\1", _stemmer("porter")(word))


def root(word: str) -> str | None:
    """What a Cyrillic or Greek word's other forms start with, unless that is too short to tell them by."""
    language = {"CYRIL": "russian", "GREEK": "greek"}.get(unicodedata.name(word[0], "")[:5])
    length = len(_stemmer(language)(word)) if language and word.isalpha() else 0
    return word[:length] if length >= 3 else None


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        from Stemmer import Stemmer
    except ModuleNotFoundError:  # it has no build for the newest Python
        from snowballstemmer import stemmer

        return lambda word: stemmer(language).stemWord(word)  # threads cannot share one of these
    stem_word: Callable[[str], str] = Stemmer(language, maxCacheSize=0).stemWord
    return stem_word


@lru_cache(maxsize=256)
def _pattern(term: str) -> tuple[re.Pattern[str], str]:
    """What finds a term's likely forms, and the stem that each must have, if any."""
    start, word = root(term), bare(term)
    word_stem = stem(word) if word.isalnum() and word[-1].isascii() and not start else ""
    if word_stem:
        # A stem's last letter may not be the word's: "librari" of "library", "hope" of "hoping".
        opening = re.sub("(?<=..)[ei]$|(?<=..b)l$", "", word_stem)
    else:
        opening = bare(start) if start else word
    # Any marks may stand between the words of a phrase, as in the library's index.
    parts = re.findall(r"(?<=[^\W_])[,.:;-]? (?=[^\W_])|(.)", opening)
    first, *rest = (part or r"[\W_]{1,20}" for part in map(re.escape, parts))
    if re.match(_LETTER, word):
        # The word's edge is tested after its first letter, because a pattern that opens with a literal
        # is searched for several times faster.
        first += f"(?<!{_LETTER}.)"
    if start and len(start) < _TELLING_STEM:
        ending = f"{_LETTER}{{0,{_LONGEST_ENDING}}}(?!{_LETTER})"
    elif word_stem or start:
        ending = f"{_LETTER}*"
    else:
        ending = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
    return re.compile("".join([first, *rest, ending])), word_stem


def occurrences(folded: str, term: str) -> list[Range]:
    """Where the term and its other forms are in folded text. A phrase or an identifier has no other forms."""
    pattern, word_stem = _pattern(term)
    found = spans(pattern, folded)
    return (
        [(start, end) for start, end in found if _is_form(folded[start:end], word_stem)]
        if word_stem
        else found
    )


@lru_cache(maxsize=4096)
def _is_form(word: str, word_stem: str) -> bool:
    word = bare(word)
    return stem(word) == word_stem or (len(word_stem) >= _TELLING_STEM and word.startswith(word_stem))


def matches(text: str, terms: Sequence[str]) -> list[Range]:
    """Where the terms and their other forms are, in order; neighbours are joined into one range."""
    folded = fold(text) if terms else ""
    ranges: list[Range] = []
    for start, end in sorted(found for term in terms for found in occurrences(folded, term)):
        if ranges and (start <= ranges[-1][1] or folded[ranges[-1][1] : start] == " "):
            ranges[-1] = (ranges[-1][0], max(end, ranges[-1][1]))
        else:
            ranges.append((start, end))
    return ranges


class JoinedText:
    """All blocks as one folded string, since one long search is far quicker than thousands of short ones."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.text = fold("\0".join([block.text for block in blocks]))
        self.starts = [0, *accumulate(len(block.text) + 1 for block in blocks)]

    def block_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def extent_of(self, start: int, end: int) -> tuple[int, int, int]:
        """The block in which a range starts, and the part of the range that is in it."""
        index = self.block_of(start)
        offset = self.starts[index]
        return index, start - offset, min(end, self.starts[index + 1] - 1) - offset


def kept_for_recent_pages(make: Callable[[Sequence[Block]], T]) -> Callable[[Sequence[Block]], T]:
    """A page is searched several times as it opens. It is known by identity, since hashing it is slow."""
    recent: deque[tuple[Sequence[Block], T]] = deque(maxlen=3)

    def kept(blocks: Sequence[Block]) -> T:
        for known, made in tuple(recent):
            if known is blocks:
                return made
        recent.append((blocks, made := make(blocks)))
        return made

    return kept


joined_text = kept_for_recent_pages(JoinedText)
