"""What a search came to: the value that is shown, printed and kept in history."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

from seekread.query.findings import Findings
from seekread.query.operators import LIBRARY
from seekread.secrets import without_tokens
from seekread_providers.contract import DEFAULT_RESULTS, Answer, Cost, Hint, Query

Fate = Literal["sent", "local", "ignored"]
HiddenBecause = Literal["too old", "too new", "blocked site", "other site"]

_PLACES = {"raised": 0, None: 1, "lowered": 2}


class Row(Struct, frozen=True, omit_defaults=True):
    """One result, after merging and the local checks."""

    url: str
    title: str
    snippet: str = ""
    published: date | None = None
    updated: date | None = None
    dated_by_page: bool = False
    """The page's own date has replaced the backend's."""
    backends: tuple[str, ...] = ()
    metadata: dict[str, Any] = {}
    hidden: HiddenBecause | None = None
    standing: Literal["raised", "lowered"] | None = None
    new: bool = False
    """Its query had not given it before, or the user has yet to look at it."""

    @property
    def shown_url(self) -> str:
        """To print or copy. A library from 0.1.0 may hold a page under an address with its token."""
        return without_tokens(self.url, told_apart=True) if LIBRARY in self.backends else self.url

    @property
    def clue(self) -> str:
        """The snippet, as a sign of where the answer is. The library's only repeats a rougher ranking."""
        return "" if self.backends == (LIBRARY,) else self.snippet


class Failure(Struct, frozen=True, omit_defaults=True):
    """A SeekreadError, as data."""

    kind: str
    message: str
    advice: str = ""
    retry_after: float | None = None
    setting: str = ""
    searcher: str = ""
    """Under a model's name, the backend that failed to find its pages."""

    def __str__(self) -> str:
        return f"{self.message} {self.advice}".strip()


class Report(Struct, frozen=True, omit_defaults=True):
    """How one backend fared."""

    backend: str
    done: bool = False
    hints: dict[Hint, Fate] = {}
    failure: Failure | None = None
    cost: Cost | None = None
    cut: bool = False
    """Its `max_results` made the list shorter than was asked for."""
    more: str | None = None
    notes: tuple[str, ...] = ()


class Outcome(Struct, frozen=True, omit_defaults=True):
    """A search at one moment. While backends are still answering, each moment is a new Outcome."""

    typed: str
    """The query as the user would type it, operators included."""
    query: Query
    reports: tuple[Report, ...]
    rows: tuple[Row, ...] = ()
    """In rank order, hidden ones included."""
    answer: Answer | None = None
    limit: int = DEFAULT_RESULTS
    """How many rows are shown. The rest wait for a request for more."""
    findings: Findings | None = None
    """The best passages across the top rows, once they have been asked for."""

    @property
    def done(self) -> bool:
        return all(report.done for report in self.reports)

    @property
    def failed(self) -> bool:
        """Nothing came, and no backend answered."""
        return not self.rows and self.answer is None and all(report.failure for report in self.reports)

    @property
    def shown(self) -> list[Row]:
        visible = (row for row in self.rows if not row.hidden)
        return sorted(visible, key=lambda row: _PLACES[row.standing])[: self.limit]

    @property
    def hidden(self) -> list[Row]:
        return [row for row in self.rows if row.hidden]

    @property
    def waiting(self) -> int:
        """How many rows have arrived beyond the limit."""
        return max(0, len(self.rows) - len(self.hidden) - self.limit)

    @property
    def has_more(self) -> bool:
        return bool(self.waiting) or any(report.more for report in self.reports)
