"""What there is to tell: as a value, as JSON, and as plain text that reads well in a mail."""

import textwrap
from collections.abc import Iterator
from datetime import date
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from seekread.addresses import where, without_credentials
from seekread.library.quotes import Quote
from seekread.library.sightings import Sighting
from seekread.library.standings import Standing
from seekread.search import summary
from seekread.updates.pinned import Asked
from seekread.wording import counted
from seekread_providers.text import one_line

WIDTH = 72
_QUOTED_LINES = 12


class Topic(Struct, frozen=True):
    """A pinned query."""

    typed: str
    search_id: int
    new: tuple[Sighting, ...]
    asked: Asked | None = None

    @property
    def error(self) -> str:
        if not self.asked:
            return ""
        skipped = [
            f"{name} was skipped: a paid backend or a model needs --spend." for name in self.asked.skipped
        ]
        return " ".join([*self.asked.failures, *skipped])


class Checked(Struct, frozen=True):
    quote: Quote
    standing: Standing
    is_news: bool
    """It has changed or gone, and that has yet to be told."""


class Digest(Struct, frozen=True):
    topics: tuple[Topic, ...]
    quotes: tuple[Checked, ...]

    @property
    def news(self) -> list[Sighting | Checked]:
        return [
            *(new for topic in self.topics for new in topic.new),
            *(it for it in self.quotes if it.is_news),
        ]

    @property
    def skipped(self) -> list[str]:
        return sorted({name for topic in self.topics if topic.asked for name in topic.asked.skipped})

    @property
    def failed(self) -> bool:
        """There was something to check, and none of it could be."""
        answered = any(topic.asked and topic.asked.answered for topic in self.topics)
        told = any(each.standing.latest.status != "unchecked" for each in self.quotes)
        return bool(self.topics or self.quotes) and not (answered or told)

    @property
    def headline(self) -> str:
        moves = [each.standing.move.status for each in self.quotes if each.is_news and each.standing.move]
        new = sum(len(topic.new) for topic in self.topics)
        parts = [counted(new, "new result")] * bool(new)
        parts += [f"{counted(n, 'quote')} {how}" for how in ("changed", "gone") if (n := moves.count(how))]
        return ", ".join(parts) or ("Nothing could be checked" if self.failed else "Nothing new")

    @property
    def extent(self) -> str:
        """How much was really looked at."""
        answered = sum(bool(topic.asked and topic.asked.answered) for topic in self.topics)
        statuses = [each.standing.latest.status for each in self.quotes]
        told = len(statuses) - statuses.count("unchecked")
        said = [f"Asked {answered} of {counted(len(self.topics), 'pinned query', 'pinned queries')}."]
        present = f"; {count} still present" if (count := statuses.count("present")) else ""
        checked = f"Checked {told} of {counted(len(statuses), 'quote')}{present}."
        return " ".join(said * bool(self.topics) + [checked] * bool(statuses))

    def unchecked(self) -> list[Checked]:
        """One quote for each page that could not be checked."""
        failed = (each for each in self.quotes if each.standing.latest.status == "unchecked")
        return list({each.quote.address: each for each in failed}.values())


def to_json(digest: Digest) -> dict[str, Any]:
    return {
        "queries": [
            {
                "query": topic.typed,
                "new": [summary.row_to_json(replace(each.row, new=True)) for each in topic.new],
                "error": topic.error or None,
            }
            for topic in digest.topics
        ],
        "quotes": [
            {
                "url": without_credentials(each.quote.url),
                "words": each.quote.text,
                "status": each.standing.latest.status,
                "now": each.standing.latest.now or None,
                "reason": each.standing.latest.reason or None,
                "news": each.is_news,
            }
            for each in digest.quotes
        ],
    }


def to_text(digest: Digest, project: str = "") -> str:
    title = f"seekread updates{project and f' for {project}'}, {date.today()}"
    paragraphs = [f"{title}\n{_wrapped(f'{digest.headline}.')}"]
    sections = {
        "New results": _new_results(digest),
        "Quotes that have changed": _moves(digest, "changed"),
        "Quotes that have gone": _moves(digest, "gone"),
        "Reported before": _earlier_moves(digest),
        "Not checked": _failures(digest),
    }
    for heading, section in sections.items():
        if entries := list(section):
            paragraphs += f"\n{heading}\n{'-' * len(heading)}", *entries
    return "\n\n".join([*paragraphs, f"\n{_wrapped(digest.extent)}"]).rstrip() + "\n"


def _new_results(digest: Digest) -> Iterator[str]:
    for topic in digest.topics:
        if topic.new:
            yield _wrapped(f"For “{topic.typed}”:")
        for row in (each.row for each in topic.new):
            dated = summary.describe_date(row) if row.published or row.updated else ""
            facts = " · ".join(filter(None, (summary.describe_paper(row) or dated, row.snippet)))
            yield _entry(row.title, row.url, _wrapped(facts, "  ", 3))


def _moves(digest: Digest, status: str) -> Iterator[str]:
    for each in digest.quotes:
        if each.is_news and (move := each.standing.move) and move.status == status:
            quote = each.quote
            yield _entry(
                quote.title,
                quote.url,
                _wrapped(move.reason, "  "),
                _wrapped(quote.text, "  Was: ", _QUOTED_LINES),
                _wrapped(move.now, "  Now: ", _QUOTED_LINES),
                _wrapped("" if move.now else "U in the app offers its saved text.", "  "),
            )


def _earlier_moves(digest: Digest) -> Iterator[str]:
    for each in digest.quotes:
        if not each.is_news and (move := each.standing.move):
            said = f"{move.status.capitalize()} by {move.day}: {each.quote.text}"
            yield _entry(each.quote.title, each.quote.url, _wrapped(said, "  ", 2))


def _failures(digest: Digest) -> Iterator[str]:
    by_error: dict[str, list[str]] = {}
    for topic in digest.topics:
        by_error.setdefault(topic.error, []).append(f"“{topic.typed}”")
    for error, queries in by_error.items():
        if error:
            yield f"{_wrapped(', '.join(queries), '* ')}\n{_wrapped(error, '  ')}"
    for each in digest.unchecked():
        yield _entry(each.quote.title, each.quote.url, _wrapped(each.standing.latest.reason, "  "))


def _entry(title: str, url: str, *lines: str) -> str:
    """An address has a line of its own and is never broken, so that a mail program can follow it."""
    address = url and f"  {where(url)}"
    return "\n".join(filter(None, (_wrapped(title or "Untitled", "* "), address, *lines)))


def _wrapped(text: str, lead: str = "", most_lines: int | None = None) -> str:
    return textwrap.fill(
        one_line(text),
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        max_lines=most_lines,
        placeholder=" …",
        break_on_hyphens=False,
    )
