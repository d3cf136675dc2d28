"""`seekread history`: what was asked and read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from seekread_tui.cli.common import command, print_json, tell

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.library.fulltext import Hit
    from seekread.library.history import Entry
    from seekread.library.pages import SavedTitle
    from seekread.library.visits import Visit
    from seekread.query.outcome import Outcome


@click.command(short_help="List earlier queries, and pages read on their own.")
@click.option("-n", "limit", metavar="N", type=click.IntRange(1, 10**9), help="Only the first N.")
@click.option("--json", "as_json", is_flag=True, help="Every search, with its results and what was read.")
@command
async def history(core: Core, limit: int | None, as_json: bool) -> None:
    """List earlier queries, and pages that were read on their own: the pinned, then the newest first.

    The JSON is one object: `searches`, `visits` (each page that was read) and `pages` (each that is saved).
    """
    from seekread.library import fulltext, pages, visits
    from seekread.library.history import searches

    project = core.current.project
    if as_json:
        print_json(
            {
                "searches": [
                    _search(*found) for found in await core.library.run(searches, limit, project=project)
                ],
                "visits": _named(await core.library.run(visits.listed, limit, project=project)),
                "pages": _named(await core.library.run(pages.listed, limit, project=project)),
            }
        )
    elif lines := await core.library.run(fulltext.browse, limit, project=project):
        click.echo("\n".join(map(_line, lines)))
    else:
        tell("There is no history yet.")


def _line(hit: Hit) -> str:
    from seekread.addresses import where
    from seekread.wording import counted

    if hit.entry:
        facts = [",".join(hit.entry.backends), counted(hit.entry.results, "result")]
    else:
        facts = [where(hit.place.address or "")]
    facts += ["pinned"] * hit.pinned + ["by an agent"] * hit.agent
    details = click.style(f"({', '.join(filter(None, facts))})", dim=True)
    return f"{hit.when.astimezone():%Y-%m-%d %H:%M}  {hit.title or 'A page'}  {details}"


def _named(rows: Sequence[Visit | SavedTitle]) -> list[Visit | SavedTitle]:
    """A library from 0.1.0 may hold an address with its token."""
    from msgspec.structs import replace

    from seekread.secrets import without_tokens

    return [replace(row, address=without_tokens(row.address, told_apart=True)) for row in rows]


def _search(entry: Entry, outcome: Outcome) -> dict[str, object]:
    return {
        "id": entry.search_id,
        "query": entry.typed,
        "asked": entry.asked,
        "pinned": entry.pinned,
        "agent": entry.agent,
        "hints": outcome.query,
        "backends": outcome.reports,
        "results": outcome.rows,
        "answer": outcome.answer,
    }
