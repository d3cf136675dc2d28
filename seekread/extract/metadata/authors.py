"""Who wrote a page. The names go into citations, so none is better than a wrong one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from selectolax.lexbor import LexborHTMLParser

from seekread.document.reference import letters_of
from seekread.extract.metadata.bylines import BY, marked_bylines, worded_bylines
from seekread.extract.metadata.head import Head
from seekread.extract.metadata.names import SiteNames
from seekread.extract.metadata.nearby import Surroundings, is_front_page
from seekread.patterns import on_first_use

_META = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "dc.creator",
    "dcterms.creator",
    "byl",
)
_NOT_A_NAME = on_first_use(
    r"https?:|www\.|@|[{}<>]|\.(?:com|org|net|[a-z]{2})(?:$| /)"
    # The firm that owns the site.
    r"|\b(?:gmbh|inc|ltd|llc|s\.a|sp\. z o\.o|α\.ε)\.?$|[网網报報]$"
    r"|^(?:admin\w*|\w*[_-]admin|webmaster|super user|user|staff|team|unknown|anonymous|guest|former member"
    r"|undefined|null|none|\W*|\d+)$",
    re.I,
)
_AND = re.compile(r"\s*(?:;|、|\s(?:&|and|und|et|и|oraz|και|och)\s)\s*", re.I)
_AFTER_NAMES = on_first_use(
    r"\s*(?:[|•·@(（/]|\s[-–—]|\s\d|\s(?:on|am|in|at|for|für|le|el|posted|published|updated)(?:\s|$))", re.I
)
_PARTICLES = frozenset(
    ["van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "du", "la", "bin"]
)
_NOT_IN_NAMES = on_first_use(
    r"\b(?:the|our|your|about|all|more|view|read|share|follow|contact|posts?|articles?|comments?|profile|bio"
    r"|authors?|autor(?:in|en)?|auteur|автор|über|alle|mehr|artikel|kommentare?|beiträge|email|twitter|facebook"
    r"|photos?|fotos?|getty|images?|editor|reporter|correspondent|writer|contributor|director|manager|ceo"
    r"|founder|senior|published|updated|posted|written|by|login"
    r"|us|we|you|join|users?|online|text|size|print|home|комментари[ий])\b",
    re.I,
)
_UNSPACED_NAME = re.compile(r"[^\W\0-\u303f]{2,4}(?: [^\W\0-\u303f]{1,3})?")
_ACCOUNT = on_first_use(r"(?=[^\W\d])[\0-\u052f]{2,30}(?<![:.])")
_LONGEST_NAME = 100
_LONGEST_LIST = 200


def authors_of(
    url: str, tree: LexborHTMLParser, head: Head, around: Surroundings, site: SiteNames
) -> tuple[str, ...]:
    """Each name as the page writes it."""
    if scholarly := next(head.meta("citation_author"), ""):
        return tuple(scholarly.split("; "))
    fields = chain(head.linked_names("author"), ([field] for field in head.meta(*_META)))
    declared = next(_usable((chain.from_iterable(map(_split, field)) for field in fields), site), ())
    if declared and not _is_handle(declared[0]):
        return declared
    # One word is often an account, which may be that of whoever put the page up.
    lines = chain(marked_bylines(tree, around.heading), worded_bylines(around))
    shown = next(_usable((_names_in(line, certain) for line, certain in lines), site), ())
    if not shown or (declared and _is_handle(shown[0])) or is_front_page(url, tree, around.heading):
        return declared
    return shown


def joined(names: tuple[str, ...]) -> str:
    """As one line, where a long list ends in “et al.”."""
    separator = "; " if any("," in name for name in names) else ", "
    line = separator.join(names)
    return line if len(line) <= _LONGEST_LIST else line[:_LONGEST_LIST].rpartition(separator)[0] + " et al."


def _usable(lists: Iterable[Iterable[str]], site: SiteNames) -> Iterator[tuple[str, ...]]:
    for names in lists:
        distinct = {
            letters_of(name): name
            for name in names
            if len(name) < _LONGEST_NAME and not _NOT_A_NAME.search(name) and not _is_site(name, site)
        }
        if distinct:
            yield tuple(distinct.values())


def _is_site(name: str, site: SiteNames) -> bool:
    return site.include(name) or site.include(re.split(r" [-–—,] ", name)[0])


def _split(field: str) -> list[str]:
    """Only a list of people: “Surname, Given” and “Ports and Harbours Office” are one name each."""
    field = BY.sub("", field, 1).partition(" | ")[0]
    parts = [name.strip() for part in _AND.split(field) for name in part.split(",") if name.strip()]
    people = [part for part in parts if _is_person(part)]
    if parts and _is_person(parts[0]) and ("," in field or people == parts):
        return people
    return field.split("; ")


def _names_in(line: str, certain: bool) -> list[str]:
    """The people at the start of a byline. Where it is `certain` to name an author, one word will do."""
    line = _AFTER_NAMES.split(BY.sub("", line, 1), 1)[0].strip(" ,:")
    names: list[str] = []
    for part in _AND.split(line):
        first, *rest = [name.strip() for name in part.split(",")]
        if not _is_person(first):
            break
        # After a comma comes a second author if the list goes on, and otherwise a post or a place.
        names += [first, *(filter(_is_person, rest) if part != line else ())]
    is_one_word = _is_handle(line) and _ACCOUNT.fullmatch(line) and not _NOT_IN_NAMES.search(line)
    return names or ([line] if certain and is_one_word else [])


def _is_handle(name: str) -> bool:
    return " " not in name and not _UNSPACED_NAME.fullmatch(name)


def _is_person(name: str) -> bool:
    words = [word for word in name.split() if word not in _PARTICLES]
    if _UNSPACED_NAME.fullmatch(name):
        return True
    # Some scripts have no capitals.
    is_capitalised = all(word[0].isalpha() and not word[0].islower() for word in words)
    return (
        2 <= len(words) <= 4
        and is_capitalised
        and not (_NOT_IN_NAMES.search(name) or re.search(r"[\d:?!]", name))
    )
