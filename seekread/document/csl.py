"""CSL-JSON, which Zotero and pandoc read: https://github.com/citation-style-language/schema"""

import re
from typing import Any

from msgspec import to_builtins

from seekread.addresses import is_web
from seekread.document.reference import Name, Reference, doi_in, without_markup
from seekread.document.works import TYPES, Work

# Crossref answers with its own names for these, which are not valid CSL.
_CROSSREF_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "book-section": "chapter",
    "posted-content": "article",
    "dissertation": "thesis",
    "monograph": "book",
    "edited-book": "book",
}
# CSL reads these few tags in a value as formatting, and has no way to escape them.
_FORMATTING_TAG = re.compile(r"<(?=/?(?:i|b|sup|sub|sc|span)\b)")
_WORD_JOINER = "\u2060"


def to_item(work: Work) -> dict[str, Any]:
    return {
        name: _as_text(value) if isinstance(value, str) else value for name, value in fields_of(work).items()
    }


def fields_of(work: Work) -> dict[str, Any]:
    """With its text as it is, for a carrier that has its own way to escape."""
    reference, accessed = work.reference, work.accessed
    item = {
        "id": work.key,
        "type": reference.type or "document",
        "title": reference.title,
        "author": to_builtins(list(reference.authors)),
        "container-title": reference.venue,
        "issued": reference.issued and {"date-parts": [list(reference.issued)]},
        "volume": reference.volume,
        "issue": reference.issue,
        "page": reference.pages,
        "publisher": reference.publisher,
        "DOI": reference.doi,
        "URL": work.url
        if is_web(work.url)
        else "",  # a file's path would show a colleague the user's folders
        "accessed": {"date-parts": [[accessed.year, accessed.month, accessed.day]]},
        "language": reference.language,
        "status": "retracted" if reference.retracted else "",
    }
    return {name: value for name, value in item.items() if value}


def from_item(item: dict[str, Any]) -> Reference:
    """What a registration agency says. Its reply is often not valid CSL, so each field is taken with care."""
    kind, title, subtitle = _text(item.get("type")), _text(item.get("title")), _text(item.get("subtitle"))
    kind = _CROSSREF_TYPES.get(kind, kind)
    authors = (_name(each) for each in _listed(item.get("author")) if isinstance(each, dict))
    notices = (each.get("type") for each in _listed(item.get("updated-by")) if isinstance(each, dict))
    return Reference(
        type=kind if kind in TYPES else "",
        title=f"{title}: {subtitle}" if subtitle and subtitle not in title else title,
        authors=tuple(name for name in authors if str(name)),
        venue=_text(item.get("container-title")),
        issued=_date(item.get("issued")),
        volume=_text(item.get("volume")),
        issue=_text(item.get("issue")),
        pages=_text(item.get("page")) or _text(item.get("article-number")),
        publisher=_text(item.get("publisher")),
        doi=doi_in(_text(item.get("DOI"))),
        retracted="retraction" in notices,
    )


def _as_text(value: str) -> str:
    return _FORMATTING_TAG.sub(f"<{_WORD_JOINER}", value)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    first = next(iter(_listed(value)), None)
    return without_markup(str(first)) if isinstance(first, str | int) else ""


def _name(author: dict[str, Any]) -> Name:
    family, given = _text(author.get("family")), _text(author.get("given"))
    if family and given:
        return Name(family, given, _text(author.get("suffix")))
    return Name(literal=family or _text(author.get("literal")) or _text(author.get("name")))


def _date(value: object) -> tuple[int, ...]:
    parts = next(iter(_listed(value.get("date-parts"))), None) if isinstance(value, dict) else None
    return tuple(int(part) for part in _listed(parts)[:3] if re.fullmatch(r"\d{1,4}", str(part)))
