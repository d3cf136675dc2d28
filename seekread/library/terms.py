"""Turning whatever was typed into a full-text expression. Nothing typed is ever read as FTS5 syntax."""

import re
from collections.abc import Sequence

from seekread.library.index import fold, spell
from seekread.passages.terms import root, straightened, terms_of
from seekread.patterns import on_first_use
from seekread.query.operators import words_of
from seekread_providers.text import one_line

_PHRASE_OR_NAME = on_first_use(r'"[^"]+"|\w+(?:[.-]\w+)*', re.ASCII)
# create_task, asyncio.gather, CVE-2021-44228 and E1101, but not e.g., 3.11, COVID-19 or 1990s.
_IDENTIFIER = on_first_use(r".*_.*|(?:[a-z]\w+\.)+[a-z]\w+|[a-z].*\d{3}.*", re.IGNORECASE)
_CAMEL_CASE = on_first_use(r"[A-Za-z][a-z]+[A-Z]\w*")
_MOST_EXACT = 8
_LONGEST_NAME = 3
"""So few words may be a name, and rank higher where they stand side by side."""


def exact_terms(text: str) -> tuple[str, ...]:
    """The quoted phrases and the identifiers, which a match must have as they were typed."""
    typed = _PHRASE_OR_NAME.findall(straightened(text))
    is_alone = len(typed) == 1
    exact = (
        part if part.startswith('"') else f'"{part.replace("-", " ")}"'
        for part in typed
        if part.startswith('"')
        or _IDENTIFIER.fullmatch(part[:200])
        or (is_alone and _CAMEL_CASE.fullmatch(part))
    )
    return terms_of(" ".join(exact))[:_MOST_EXACT]


def expression(terms: Sequence[str], exact: Sequence[str] = (), prefix: str = "") -> str:
    """Any of the terms, with all of the exact ones. A term that is `prefix` is still being typed."""
    either = [_phrase(term, is_prefix=term == prefix) for term in terms]
    if 1 < len(terms) <= _LONGEST_NAME:
        either.append(_phrase(" ".join(terms)))
    return " AND ".join([*map(_phrase, exact), f"({' OR '.join(either)})"])


def names_query(name: str, typed: str) -> bool:
    """Whether the user means this earlier query, whose case and operators they need not repeat."""
    return bool(name.strip()) and fold(one_line(name)) in (fold(one_line(typed)), fold(words_of(typed)))


def _phrase(term: str, *, is_prefix: bool = False) -> str:
    # The index stems only English, so the forms of a Russian or Greek word are found by how they start.
    start = root(term)
    return f'"{spell(start or term)}"{"*" if start or is_prefix else ""}'
