"""Works as BibTeX entries that bibtex and biber both take, and the keys that they are cited by."""

import re
from collections.abc import Collection
from itertools import count
from string import ascii_lowercase
from unicodedata import normalize

from seekread.addresses import is_web, site_of
from seekread.document.reference import Name
from seekread.document.works import Work

# Each type of entry, with the field that names its venue and the one that names its publisher.
_ENTRIES = {
    "article-journal": ("article", "journal", "publisher"),
    "article-newspaper": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "series", "publisher"),
    "thesis": ("phdthesis", "series", "school"),
    "report": ("techreport", "series", "institution"),
}
_OTHER_ENTRY = ("misc", "howpublished", "publisher")
# BibTeX counts braces even after a backslash, so one that has no partner is written as a command.
_SPECIALS = {sign: f"\\{sign}" for sign in "&%$#_"} | {
    sign: f"\\text{name}{{}}"
    for sign, name in {
        "\\": "backslash",
        "{": "braceleft",
        "}": "braceright",
        "~": "asciitilde",
        "^": "asciicircum",
        "<": "less",
        ">": "greater",
    }.items()
}
_IN_ADDRESSES = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C", " ": "%20"})
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"})
_SLIGHT_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "is", "are", "do", "how", "what", "why"})
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORD_OR_BRACED = re.compile(r"(?:\{[^{}]*\}|\S)+")
_LONGEST_PART = 20


def to_entry(work: Work) -> str:
    reference = work.reference
    kind, venue, publisher = _ENTRIES.get(reference.type, _OTHER_ENTRY)
    words = _WORD_OR_BRACED.findall(reference.title)
    fields = {
        "author": " and ".join(map(_name, reference.authors)),
        "title": " ".join(_with_capitals_kept(word, is_english=not reference.language) for word in words),
        venue: _escaped(reference.venue),
        "year": "".join(map(str, reference.issued[:1])),
        "volume": _escaped(reference.volume),
        "number": _escaped(reference.issue),
        "pages": re.sub(r"\s*[-–]+\s*", "--", _escaped(reference.pages)),
        publisher: _escaped(reference.publisher),
        "doi": reference.doi.translate(_IN_ADDRESSES),
        "url": work.url.translate(_IN_ADDRESSES) if is_web(work.url) else "",
        "urldate": work.accessed.isoformat() if is_web(work.url) else "",
        "note": "Retracted" if reference.retracted else "",
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    lines += [f"  month = {_MONTHS[month - 1]},\n" for month in reference.issued[1:2] if 1 <= month <= 12]
    return f"@{kind}{{{work.key},\n{''.join(lines)}}}\n"


def new_key(work: Work, taken: Collection[str] = ()) -> str:
    """Such as `okafor2021tides`: in ASCII, and none of those that are taken."""
    reference = work.reference
    first = reference.authors[0] if reference.authors else Name()
    site = [word for word in _words(site_of(work.url))[-2:][:1] if not word.isdecimal()]
    who = _words(first.family) or _words(first.literal)[-1:] or site
    what = next((word for word in _words(reference.title) if word not in _SLIGHT_WORDS), "")
    year = "".join(map(str, reference.issued[:1]))
    stem = "".join(who)[:_LONGEST_PART] + year + what[:_LONGEST_PART] or "source"
    numbers = map(str, count(len(taken) + 1))  # counting from the first for each of thousands would be slow
    endings = (ending for endings in ([""], ascii_lowercase[1:], numbers) for ending in endings)
    return next(key for ending in endings if (key := stem + ending) not in taken)


def _words(text: str) -> list[str]:
    plain = normalize("NFKD", text.casefold().translate(_UNDECOMPOSED)).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", plain.replace("'", ""))


def _escaped(text: str) -> str:
    escaped = "".join(_SPECIALS.get(character, character) for character in text)
    escaped = re.sub(r"\\textbraceleft\{\}((?:(?!\\textbrace).)*)\\textbraceright\{\}", r"\\{\1\\}", escaped)
    return re.sub(r"-(?=-)", "-{}", escaped)  # or TeX would set `--force` with a dash


def _with_capitals_kept(word: str, *, is_english: bool) -> str:
    """Styles lower the case of a title outside braces, and inside single ones that open with a command."""
    escaped = _escaped(word)
    if not any(map(str.isupper, word[1:] if is_english else word)):
        return escaped
    return f"{{{{{escaped}}}}}" if escaped.startswith("\\") else f"{{{escaped}}}"


def _name(name: Name) -> str:
    if name.literal:
        return f"{{{_escaped(name.literal)}}}"
    parts = map(_escaped, filter(None, (name.family, name.suffix, name.given)))
    return ", ".join(f"{{{part}}}" if re.search(r",|\band\b", part, re.I) else part for part in parts)
