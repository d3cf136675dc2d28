"""Projects: names under which queries, pages and quotes are filed. Filing copies nothing."""

import time
from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct

from seekread.addresses import saved_key
from seekread.library.database import writes

# A project may be deleted while another running copy is in it. What that copy files then goes nowhere.
_LIVE = "FROM projects WHERE id = :project"


class Project(Struct, frozen=True):
    id: int
    name: str


class Contents(Struct, frozen=True):
    project: Project
    queries: int
    pages: int
    quotes: int


class Items(Struct, frozen=True):
    """Some of what the library holds, to be filed or unfiled together."""

    searches: tuple[int, ...] = ()
    """Each stands for its query."""
    addresses: tuple[str, ...] = ()
    quotes: tuple[int, ...] = ()


def has_query(project: int | None, column: str) -> str:
    """An SQL condition on a query's id. With no project, everything passes this and its like."""
    return _among(project, column, "query_id FROM filed_queries")


def has_quote(project: int | None, column: str) -> str:
    return _among(project, column, "quote_id FROM outline")


def has_page(project: int | None, *key_columns: str) -> str:
    return f"({' OR '.join(_among(project, key, 'address_key FROM filed_pages') for key in key_columns)})"


def has_saved_page(project: int | None) -> str:
    """On a row of `pages`, which is filed under its address or under where that led."""
    return has_page(project, "address_key", "url_key")


def listed(db: Connection) -> list[Contents]:
    """The one that was used last comes first."""
    rows = db.execute(
        """SELECT id, name,
            (SELECT count(*) FROM filed_queries WHERE project_id = p.id),
            (SELECT count(*) FROM filed_pages WHERE project_id = p.id),
            (SELECT count(*) FROM outline JOIN quotes ON quotes.id = quote_id WHERE project_id = p.id)
        FROM projects p ORDER BY used DESC"""
    )
    return [Contents(Project(number, name), *counts) for number, name, *counts in rows]


def named(db: Connection, name: str) -> Project | None:
    return _one(db, "folded = ?", name.casefold())


def numbered(db: Connection, project: int) -> Project | None:
    return _one(db, f"id = {project:d}")


def remembered(db: Connection) -> Project | None:
    """The one that the app was last in."""
    return _one(db, "in_app")


@writes
def start(db: Connection, name: str) -> Project:
    """The project of this name, which is made if there is none."""
    if not (project := named(db, name)):
        db.execute(
            "INSERT INTO projects (name, folded, used) VALUES (?, ?, ?)", (name, name.casefold(), time.time())
        )
        project = named(db, name)
    assert project
    return project


@writes
def remember(db: Connection, project: int | None) -> None:
    db.execute("UPDATE projects SET in_app = id IS ?", (project,))
    db.execute("UPDATE projects SET used = ? WHERE id = ?", (time.time(), project))


@writes
def rename(db: Connection, project: int, name: str) -> bool:
    """False if another project has the name."""
    change = "UPDATE OR IGNORE projects SET name = ?, folded = ? WHERE id = ?"
    return bool(db.execute(change, (name, name.casefold(), project)).rowcount)


@writes
def delete(db: Connection, project: int) -> None:
    db.execute("DELETE FROM projects WHERE id = ?", (project,))


@writes
def file(db: Connection, project: int, items: Items) -> None:
    """A quote brings its page, and goes to the end of the outline."""
    db.executemany(
        "INSERT OR IGNORE INTO filed_queries"
        f" SELECT (SELECT id {_LIVE}), query_id FROM searches"
        f" WHERE id = :search AND EXISTS (SELECT 1 {_LIVE})",
        ({"project": project, "search": search} for search in items.searches),
    )
    for quote in items.quotes:
        db.execute(
            "INSERT OR IGNORE INTO outline (project_id, quote_id, place) SELECT id, :quote,"
            " (SELECT ifnull(max(place), 0) + 1 FROM outline WHERE project_id = :project)"
            f" {_LIVE} AND EXISTS (SELECT 1 FROM quotes WHERE id = :quote)",
            {"project": project, "quote": quote},
        )
    db.executemany(
        f"INSERT OR IGNORE INTO filed_pages SELECT id, :key, :address {_LIVE}",
        (
            {"project": project, "key": saved_key(address), "address": address}
            for address in (*items.addresses, *_pages_of(db, items.quotes))
            if address
        ),
    )


@writes
def file_if_saved(db: Connection, project: int, address: str) -> None:
    """For a page that has been open a while, and so may have been forgotten."""
    known = "SELECT 1 FROM visits WHERE address_key = :key UNION SELECT 1 FROM pages WHERE address_key = :key"
    if db.execute(known, {"key": saved_key(address)}).fetchone():
        file(db, project, Items(addresses=(address,)))


@writes
def unfile(db: Connection, project: int, items: Items) -> None:
    """A page stays for as long as one of its quotes does."""
    db.executemany(
        "DELETE FROM filed_queries WHERE project_id = ?"
        " AND query_id = (SELECT query_id FROM searches WHERE id = ?)",
        ((project, search) for search in items.searches),
    )
    db.executemany(
        "DELETE FROM outline WHERE project_id = ? AND quote_id = ?",
        ((project, quote) for quote in items.quotes),
    )
    db.executemany(
        "DELETE FROM filed_pages WHERE project_id = :project AND address_key = :key AND NOT EXISTS ("
        " SELECT 1 FROM quotes q JOIN outline ON quote_id = q.id AND project_id = :project"
        " WHERE q.address_key = :key)",
        ({"project": project, "key": saved_key(address)} for address in items.addresses),
    )


def with_their_work(db: Connection, items: Items, within: int | None = None) -> Items:
    """The items, with the pages that were read and the quotes that were kept for their queries."""
    addresses, quotes = list(items.addresses), list(items.quotes)
    of_search = "(SELECT query_id FROM searches WHERE id = ?)"
    for search in items.searches:
        read = db.execute(
            f"SELECT address FROM visits JOIN searches s ON s.id = search_id WHERE s.query_id = {of_search}"
            f" AND {has_page(within, 'address_key')}",
            (search,),
        )
        addresses += (address for (address,) in read)
        kept = db.execute(
            "SELECT quote_id FROM quote_queries JOIN queries q ON typed = query"
            f" WHERE q.id = {of_search} AND {has_quote(within, 'quote_id')} ORDER BY quote_id",
            (search,),
        )
        quotes += (quote for (quote,) in kept)
    return Items(items.searches, tuple(addresses), tuple(quotes))


@writes
def move(db: Connection, items: Items, origin: int | None, destination: int | None) -> None:
    """With no origin it only files, and with no destination it only unfiles."""
    items = with_their_work(db, items, origin)
    if destination is not None:
        file(db, destination, items)
    if origin is not None and origin != destination:
        unfile(db, origin, items)


def of_quotes(db: Connection) -> dict[int, list[str]]:
    """The names of each filed quote's projects, in the order that it was filed in them."""
    names: dict[int, list[str]] = {}
    for quote, name in db.execute(
        "SELECT quote_id, name FROM outline o JOIN projects p ON p.id = project_id"
        " WHERE quote_id ORDER BY o.id"
    ):
        names.setdefault(quote, []).append(name)
    return names


def _pages_of(db: Connection, quotes: Iterable[int]) -> list[str]:
    select = "SELECT address FROM quotes WHERE id = ?"
    return [address for quote in quotes for (address,) in db.execute(select, (quote,))]


def _among(project: int | None, column: str, source: str) -> str:
    return "true" if project is None else f"{column} IN (SELECT {source} WHERE project_id = {project:d})"


def _one(db: Connection, where: str, *values: str) -> Project | None:
    row = db.execute(f"SELECT id, name FROM projects WHERE {where}", values).fetchone()
    return Project(*row) if row else None
