"""What a page is, as a bibliography would list it. The fields follow CSL's."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Self
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import asdict

from seekread.patterns import on_first_use
from seekread_providers.text import one_line

_DOI = on_first_use(r"(?<![\d.])10\.\d{4,9}/[^\s\"]+")
_SUFFIX = on_first_use(r"[JS]r\.?|I{2,3}|IV")
# What follows the comma in an organisation's name or after a person's whole name, and so is no given name.
_NOT_GIVEN = on_first_use(
    r"(?:Inc|Ltd|LL[CP]|Corp|Co|GmbH|plc|Ph\.? ?D|M\.?D|MBA|MPH|MSc|Esq|[JS]r|I{2,3})\.?"
)
_MARKUP = on_first_use(
    r"</?(?:i|b|u|em|strong|su[bp]|scp?|tt|italic|bold|span|(?:mml|jats):[\w-]+)(?: [^<>]*)?/?>"
)
_NOT_LETTERS = on_first_use(r"[\W_]+")
_LONGEST_PART = 4


class Name(Struct, frozen=True, omit_defaults=True):
    """A person's name in parts or, where the parts are not known, any name as it was written."""

    family: str = ""
    given: str = ""
    suffix: str = ""
    literal: str = ""

    @classmethod
    def of(cls, written: str) -> Self:
        """Split only at a comma, since nothing else says where `Teles de Souza` starts."""
        written = one_line(written).strip(" ,;")
        family, *rest = (part.strip() for part in written.split(","))
        suffixes = [part for part in rest if _SUFFIX.fullmatch(part)]
        given = [part for part in rest if part not in suffixes]
        is_short = all(len(part.split()) <= _LONGEST_PART for part in (family, *given))
        if len(given) != 1 or len(suffixes) > 1 or _NOT_GIVEN.fullmatch(given[0]) or not is_short:
            return cls(literal=written)
        return cls(family, given[0], "".join(suffixes))

    def __str__(self) -> str:
        return self.literal or " ".join(filter(None, (self.given, self.family, self.suffix)))


class Reference(Struct, frozen=True, omit_defaults=True):
    """Only what a source states. An empty field is unknown, and is never guessed."""

    type: str = ""
    """CSL's, such as `article-journal`; `article` for a preprint."""
    title: str = ""
    authors: tuple[Name, ...] = ()
    venue: str = ""
    issued: tuple[int, ...] = ()
    """The year, then the month and the day as far as they are known."""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    doi: str = ""
    """Bare, as `10.1000/x`."""
    retracted: bool = False
    language: str = ""
    """As `de`, unless it is English. Styles change the capitals of a title only in English."""

    def __bool__(self) -> bool:
        return self != _NOTHING

    def __or__(self, other: "Reference") -> "Reference":
        """This one, with its gaps filled from the other."""
        if not (self and other):
            return self or other
        known: dict[str, Any] = {name: value for name, value in asdict(self).items() if value}
        return Reference(**asdict(other) | known)


_NOTHING = Reference()


def names_of(written: Iterable[str]) -> tuple[Name, ...]:
    return tuple(name for name in map(Name.of, written) if str(name))


def doi_in(text: str) -> str:
    """The first DOI in the text, bare and without the punctuation of its sentence; "" if there is none."""
    found = _DOI.search(text)
    doi = found[0].rstrip(".,;:'") if found else ""
    for opener, closer in ("()", "[]", "<>", "{}"):
        if doi.count(closer) > doi.count(opener):
            doi = doi[: doi.rindex(closer)].rstrip(".,;:")
    return doi


def arxiv_doi(arxiv_id: str) -> str:
    """The one that arXiv gives each preprint, from its id without a version."""
    return f"10.48550/arXiv.{arxiv_id}"


@lru_cache(64)  # a page's title and site are compared many times
def letters_of(text: str) -> str:
    """A title or a name as it is compared: without case, accents, spaces or punctuation."""
    return _NOT_LETTERS.sub("", normalize("NFKD", text)).casefold()


def without_markup(text: str) -> str:
    """A title without the tags that publishers leave in it. `List<String>` is no markup."""
    from html import unescape  # its table of entities is not needed for the first frame

    return one_line(unescape(_MARKUP.sub("", text)))
