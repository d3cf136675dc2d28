"""Several ranked lists become one, by reciprocal rank."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from seekread.addresses import page_key
from seekread.query import papers
from seekread.query.outcome import Row
from seekread_providers.contract import Result

# The usual constant of reciprocal rank fusion: a row that two lists hold beats one that leads a single list.
_DAMPING = 60
_WHERE_PUBLISHED = ("venue", "year", "doi", "volume", "issue", "pages")


class _Names(NamedTuple):
    certain: tuple[str, ...]
    likeness: str


class _Merger:
    """Rows by number, and the names by which each would be known again."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._numbers: dict[str, int] = {}

    def number_of(self, found: Row | Result, names: _Names) -> int | None:
        number = next((self._numbers[name] for name in names.certain if name in self._numbers), None)
        if number is None and (alike := self._numbers.get(names.likeness)) is not None:
            # A conference paper and its longer form in a journal may share a title, and are two papers.
            return None if papers.published_doi(found) and papers.published_doi(self.rows[alike]) else alike
        return number

    def add(self, row: Row) -> int:
        self.rows.append(row)
        self._note(_names(row), len(self.rows) - 1)
        return len(self.rows) - 1

    def join(self, result: Result, backend: str) -> int:
        number = self.number_of(result, names := _names(result))
        if number is None:
            number = len(self.rows)
            self.rows.append(Row(result.url, ""))
        self.rows[number] = _joined(self.rows[number], result, backend)
        self._note(names, number)
        return number

    def _note(self, names: _Names, number: int) -> None:
        for name in filter(None, (*names.certain, names.likeness)):
            self._numbers.setdefault(name, number)


def merge(lists: Iterable[tuple[str, Sequence[Result]]], *, after: Sequence[Row] = ()) -> tuple[Row, ...]:
    """Merge each backend's lists, joining duplicates. The rows in `after` keep their places at the top."""
    merger = _Merger()
    scores = dict.fromkeys(map(merger.add, after), float("inf"))
    for backend, results in lists:
        counted = set()
        for rank, result in enumerate(results, 1):
            number = merger.join(result, backend)
            if number not in counted:
                counted.add(number)
                scores[number] = scores.get(number, 0) + 1 / (_DAMPING + rank)
    return tuple(merger.rows[number] for number in sorted(scores, key=scores.__getitem__, reverse=True))


def mark_new(rows: Sequence[Row], earlier: Iterable[Row]) -> tuple[Row, ...]:
    return tuple(
        replace(row, new=at is None) for row, at in zip(rows, places_among(rows, earlier), strict=True)
    )


def places_among(rows: Iterable[Row], earlier: Iterable[Row]) -> list[int | None]:
    """For each row, which of the earlier ones is the same page or paper."""
    known = _Merger()
    for row in earlier:
        known.add(row)
    return [known.number_of(row, _names(row)) for row in rows]


def _names(found: Row | Result) -> _Names:
    if not found.metadata:
        return _names_by_address(found.url)
    return _all_names(found)


@lru_cache(1000)
def _names_by_address(url: str) -> _Names:
    """The lists are merged anew at every reply, and most rows are only an address."""
    return _all_names(Result(url, ""))


def _all_names(found: Row | Result) -> _Names:
    return _Names(
        (*map(page_key, papers.addresses_of(found)), *papers.identities(found)), papers.likeness(found)
    )


def _joined(row: Row, result: Result, backend: str) -> Row:
    return replace(
        row,
        title=row.title or result.title,
        snippet=row.snippet or result.snippet,
        published=row.published or result.published,
        updated=row.updated or result.updated,
        backends=row.backends if backend in row.backends else (*row.backends, backend),
        metadata=_joined_metadata(row, result) if row.backends else result.metadata,
    )


def _joined_metadata(row: Row, result: Result) -> dict[str, Any]:
    metadata = result.metadata | row.metadata
    if page_key(result.url) not in map(page_key, addresses := papers.addresses_of(row)):
        metadata["also_at"] = [*addresses[1:], result.url]
    known, other = papers.reference_of(row), papers.reference_of(result)
    if known and other:
        # A preprint's year beside a journal's volume would cite neither.
        if known.type != other.type:
            published = row if known.type == "article-journal" else result
            metadata = {name: value for name, value in metadata.items() if name not in _WHERE_PUBLISHED}
            metadata |= {
                name: published.metadata[name] for name in _WHERE_PUBLISHED if name in published.metadata
            }
            metadata |= {"doi": doi} if (doi := metadata.get("doi") or known.doi or other.doi) else {}
        if copies := dict.fromkeys([*papers.listed_copies(row), *papers.listed_copies(result)]):
            further = [url for url in copies if url != metadata.get("pdf_url")]
            metadata |= {"open_urls": further} if further else {}
    return metadata | {"retracted": True} if other.retracted else metadata
