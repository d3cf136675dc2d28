"""Which pages were read, from which search, and where reading stopped."""

import time
from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Connection

from msgspec import Struct

from seekread.addresses import saved_key
from seekread.document.model import Page
from seekread.library import likeness, pages, projects
from seekread.library.database import moment_of, writes
from seekread_providers.text import clean

_VISITS = """
    SELECT v.address, ifnull((SELECT title FROM pages WHERE address = v.address), ''),
        v.visited, v.search_id, v.block, v.agent
    FROM visits v"""


class Visit(Struct, frozen=True):
    """A page that was read, from a search or on its own."""

    address: str
    title: str
    visited: datetime
    search_id: int | None
    block: int | None
    agent: bool


class Marks(Struct, frozen=True):
    """What the library knows of one result."""

    read: bool = False
    """It was opened from this query."""
    saved: bool = False
    quotes: int = 0
    block: int | None = None
    """Where reading stopped, for this query."""


@writes
def record(
    db: Connection, search_id: int | None, address: str, block: int | None = None, agent: bool = False
) -> None:
    """Note that a page was read and, if a block is given, where reading stopped."""
    db.execute(
        # The search may have been deleted meanwhile.
        "INSERT INTO visits VALUES (?, (SELECT id FROM searches WHERE id = ?), ?, ?, ?, ?)"
        " ON CONFLICT (address, ifnull(search_id, 0), agent)"
        " DO UPDATE SET block = ifnull(excluded.block, block), visited = excluded.visited",
        (address.partition("#")[0], search_id, agent, block, time.time(), saved_key(address)),
    )


@writes
def revisit(
    db: Connection, search_id: int | None, page: Page, block: int | None, agent: bool = False
) -> None:
    """As `record`, for a page that has been open a while, so that it may have changed or been forgotten."""
    saved = pages.about(db, page.address)
    visited = db.execute("SELECT 1 FROM visits WHERE address_key = ?", (saved_key(page.address),)).fetchone()
    if not (saved or visited):
        return
    if saved and block is not None and pages.version_of(db, page) != saved:
        found = None if page.unaccepted else pages.load(db, page.address)
        block = likeness.follow(page.document.blocks, block, found[0].document.blocks) if found else None
    record(db, search_id, page.address, block, agent)


def listed(
    db: Connection, limit: int | None = None, alone: bool = False, project: int | None = None
) -> list[Visit]:
    """The pages that were read, newest first; with `alone`, only those that no search led to."""
    where = f"WHERE {projects.has_page(project, 'v.address_key')}"
    if alone:  # none of the project's own searches, that is
        where += (
            " AND NOT EXISTS (SELECT 1 FROM searches s WHERE s.id = v.search_id"
            f" AND {projects.has_query(project, 's.query_id')})"
        )
    rows = db.execute(f"{_VISITS} {where} ORDER BY v.visited DESC LIMIT ?", (limit or -1,))
    return [
        Visit(address, title, moment_of(visited), search_id, block, bool(agent))
        for address, title, visited, search_id, block, agent in rows
    ]


def last_search(db: Connection, address: str) -> int | None:
    """The search from which the page was last opened."""
    row = db.execute(
        "SELECT search_id FROM visits WHERE address_key = ? AND search_id IS NOT NULL ORDER BY visited DESC",
        (saved_key(address),),
    ).fetchone()
    return row[0] if row else None


def marks(db: Connection, search_id: int | None, urls: Iterable[str]) -> dict[str, Marks]:
    """The marks of each URL. Asking a query again keeps what was read for it."""
    return {url: _marks(db, search_id, saved_key(clean(url))) for url in urls}


@writes
def delete_with_page(db: Connection, address: str) -> None:
    """Drop every text of the page, and every record of reading it. Its quotes stay."""
    pages.delete(db, address)
    db.execute("DELETE FROM visits WHERE address_key = ?", (saved_key(address),))


def _marks(db: Connection, search_id: int | None, key: str) -> Marks:
    names = {"key": key, "search": search_id}
    visited = db.execute(
        "SELECT block FROM visits v LEFT JOIN searches s ON s.id = v.search_id"
        " WHERE address_key = :key AND s.query_id IS (SELECT query_id FROM searches WHERE id = :search)"
        " ORDER BY block IS NULL, visited DESC",
        names,
    ).fetchone()
    page = db.execute("SELECT 1 FROM pages WHERE address_key = :key OR url_key = :key", names).fetchone()
    quotes = db.execute("SELECT count(*) FROM quotes WHERE address_key = :key OR url_key = :key", names)
    return Marks(
        read=visited is not None,
        saved=page is not None,
        quotes=quotes.fetchone()[0],
        block=visited[0] if visited else None,
    )
