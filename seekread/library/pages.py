"""Saved pages: each a Document, with the Source that it can be made from again.

A page has one saved text, which is searched and read offline. `saving` keeps its other texts beside that.
"""

import zlib
from datetime import datetime
from sqlite3 import Connection
from typing import Any, Literal, TypeVar

from msgspec import DecodeError, Struct, msgpack

from seekread.addresses import app_route, is_web, name_of, saved_key
from seekread.document.model import Document, Page, Source
from seekread.library import projects
from seekread.library.database import moment_of, writes
from seekread.secrets import lasting_parts

T = TypeVar("T")
State = Literal["saved", "earlier", "unaccepted"]

_ABOUT = "address, retrieved, via, extractor, etag, last_modified, file, version, state, since, agent_saw"


class FileState(Struct, frozen=True):
    """A local file as it was when it was saved."""

    modified_ns: int
    size: int
    folder: str = ""
    """The file: URL of the folder that it was added with."""


class Saved(Struct, frozen=True):
    """One text of a page, and what tells whether it is still current."""

    address: str
    retrieved: datetime
    via: str
    extractor: int
    etag: str
    last_modified: str
    file: FileState | None
    version: str
    """Its name among the page's texts."""
    state: State
    """An earlier text was once the saved one. An unaccepted one shared too little with that to follow it."""
    since: datetime
    """The page had this text from then until `retrieved`."""
    agent_saw: datetime | None
    """When it was last fetched or confirmed for an agent."""


class SavedTitle(Struct, frozen=True):
    address: str
    title: str
    retrieved: datetime


def address_for(db: Connection, address: str) -> str | None:
    """What the library calls the page. It answers to any spelling of that, and then of where it led."""
    rows = db.execute(
        "SELECT address FROM pages WHERE address_key = :key OR url_key = :key"
        " ORDER BY address = :address DESC, address_key = :key DESC, url = :address DESC, retrieved DESC",
        {"address": address, "key": saved_key(address)},
    ).fetchall()
    if not rows and is_web(address):
        # 0.1.0 saved a page under its token, which is never printed. `;` and `?` lie between the bounds.
        start, parameter = lasting_parts(address)
        alike = db.execute(
            "SELECT address FROM pages WHERE address BETWEEN ? AND ? AND instr(address, ?)",
            (f"{start};", f"{start}@", parameter),
        )
        rows = [(each,) for (each,) in alike if name_of(each) == address]
    return next((name for (name,) in rows if app_route(name) == app_route(address)), None)


def about(db: Connection, address: str, version: str | None = None) -> Saved | None:
    """The saved text, or the one with that name."""
    row = _text(db, _ABOUT, address, version)
    return _saved(*row) if row else None


def load(db: Connection, address: str, version: str | None = None) -> tuple[Page, Saved] | None:
    """The page, without reading its Source."""
    if not (row := _text(db, f"document, {_ABOUT}", address, version)):
        return None
    saved = _saved(*row[1:])
    document, unaccepted = unpack(row[0], Document), saved.state == "unaccepted"
    return Page(saved.address, document, saved.retrieved, saved.via, saved=True, unaccepted=unaccepted), saved


def load_source(db: Connection, address: str, version: str | None = None) -> Source | None:
    row = _text(db, "source", address, version)
    return unpack(row[0], Source) if row else None


def versions(db: Connection, address: str) -> list[Saved]:
    """Every text of the page, the saved one included, with the newest first."""
    rows = db.execute(
        f"SELECT {_ABOUT} FROM texts WHERE address = ? ORDER BY since DESC, state = 'saved' DESC",
        (address_for(db, address),),
    )
    return [_saved(*row) for row in rows]


def version_of(db: Connection, page: Page) -> Saved | None:
    """The text that this page was read as, in whichever view. None if the library does not have it."""
    when = page.retrieved
    held = [
        text
        for text in versions(db, page.address)
        if text.retrieved == when or text.since <= when < text.retrieved
    ]
    # A site can send the saved text and an unaccepted one by turns.
    return min(
        held,
        key=lambda text: (text.retrieved != when, (text.state == "unaccepted") != page.unaccepted),
        default=None,
    )


def source_of(db: Connection, page: Page) -> Source | None:
    text = version_of(db, page)
    return load_source(db, page.address, text.version) if text else None


def load_for_agent(db: Connection, address: str) -> tuple[Page, Saved] | None:
    """The text that an agent was last given."""
    seen = [(text.agent_saw, text.version) for text in versions(db, address) if text.agent_saw]
    return load(db, address, max(seen)[1]) if seen else None


@writes
def delete(db: Connection, address: str) -> None:
    """Drop every text of the page. Its quotes stay."""
    name = address_for(db, address)
    for table in ("pages", "versions"):
        db.execute(f"DELETE FROM {table} WHERE address = ?", (name,))


def listed(db: Connection, limit: int | None = None, project: int | None = None) -> list[SavedTitle]:
    """The saved pages, newest first."""
    rows = db.execute(
        f"SELECT address, title, retrieved FROM pages"
        f" WHERE {projects.has_saved_page(project)}"
        " ORDER BY retrieved DESC LIMIT ?",
        (limit or -1,),
    )
    return [SavedTitle(address, title, moment_of(when)) for address, title, when in rows]


def count(db: Connection, project: int | None = None) -> int:
    filed = projects.has_saved_page(project)
    return int(db.execute(f"SELECT count(*) FROM pages WHERE {filed}").fetchone()[0])


def size(db: Connection) -> int:
    """The bytes that the whole library uses."""
    pages, free, page_size = db.execute(
        "SELECT * FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    ).fetchone()
    return int((pages - free) * page_size)


def pack(value: Document | Source) -> bytes:
    # Level 3 takes half the time of the default, for a fifth more bytes.
    return zlib.compress(msgpack.encode(value), 3)


def unpack(packed: bytes, kind: type[T]) -> T:
    try:
        return msgpack.decode(zlib.decompress(packed), type=kind)
    except zlib.error as error:
        raise DecodeError(str(error)) from error


def _text(db: Connection, columns: str, address: str, version: str | None) -> Any:
    names = {"address": address_for(db, address), "version": version}
    which = "state = 'saved'" if version is None else "version = :version"
    # The saved text comes first in the view, so the limit spares reading all the others.
    select = f"SELECT {columns} FROM texts WHERE address = :address AND {which} LIMIT 1"
    return db.execute(select, names).fetchone()


def _saved(*row: Any) -> Saved:
    address, retrieved, via, extractor, etag, last_modified, file, version, state, since, agent_saw = row
    return Saved(
        address,
        moment_of(retrieved),
        via,
        extractor,
        etag,
        last_modified,
        msgpack.decode(file, type=FileState) if file else None,
        version,
        state,
        moment_of(since),
        agent_saw and moment_of(agent_saw),
    )
