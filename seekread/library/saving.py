"""Keeping a page's text. A different text goes beside the saved one, never over it."""

from datetime import datetime
from sqlite3 import Connection

from msgspec import Struct, msgpack
from msgspec.structs import replace

from seekread.addresses import host_of, is_file, saved_key
from seekread.document import abstracts
from seekread.document.model import EXTRACTOR_VERSION, Document, Page, Source
from seekread.library import earlier, index, likeness, pages
from seekread.library.database import insert, writes
from seekread.library.pages import FileState, Saved
from seekread.secrets import has_token

QUOTED_VERSION = (
    "EXISTS (SELECT 1 FROM quotes WHERE address_key = versions.address_key AND version = versions.version)"
)
"""A condition on a row of `versions`."""


class _Text(Struct, frozen=True):
    """A text that is ready to be written."""

    about: Saved
    document: Document
    packed_document: bytes
    packed_source: bytes


def save(
    db: Connection,
    page: Page,
    source: Source,
    file: FileState | None = None,
    *,
    for_agent: bool = False,
    only_if_saved: bool = False,
) -> None:
    """Keep the page's main view. It becomes the saved text, unless it `needs_accepting`.

    With `only_if_saved`, a page that has been deleted or forgotten meanwhile stays so.
    """
    about = Saved(
        page.address,
        page.retrieved,
        page.via,
        EXTRACTOR_VERSION,
        source.etag,
        source.last_modified,
        file,
        likeness.digest(likeness.wording(page.document)),
        "saved",
        page.retrieved,
        page.retrieved if for_agent else None,
    )
    # Packing comes before the lock is taken, so that other copies wait less.
    text = _Text(about, page.document, pages.pack(page.document), pages.pack(source))
    _keep(db, text, source, only_if_saved)


def needs_accepting(db: Connection, address: str, document: Document, source: Source) -> bool:
    """Whether this reply may be a login, a teaser or the like, so that the user has to judge it."""
    found = None if is_file(address) else pages.load(db, address)
    if found is None or likeness.wording(found[0].document) == likeness.wording(document):
        return False
    before = pages.load_source(db, address)
    assert before
    # 0.1.0 did not count a token as signing in.
    signed_out = (before.signed_in or has_token(found[1].address)) and not source.signed_in
    same_bytes = before.body == source.body  # only the way of reading them differs
    whole_paper = abstracts.is_noted(found[0].document) and document.media == "pdf"
    return signed_out or (
        not (same_bytes or whole_paper) and likeness.shares_little(found[0].document, document)
    )


@writes
def accept(db: Connection, page: Page) -> bool:
    """Make the text that this page shows the saved one. False if the library no longer has it."""
    if about := pages.version_of(db, page):
        restore(db, about.address, about.version)
    return about is not None


@writes
def restore(db: Connection, address: str, version: str) -> None:
    """Make one of the page's other texts the saved one."""
    packed = db.execute(
        "SELECT document, source FROM versions WHERE address = ? AND version = ?", (address, version)
    ).fetchone()
    if packed and (found := pages.load(db, address, version)):
        _succeed(db, _Text(found[1], found[0].document, *packed))


@writes
def confirm(db: Connection, about: Saved, when: datetime, for_agent: bool = False) -> None:
    """Note that the site says that the saved text is current."""
    db.execute(
        "UPDATE pages SET retrieved = :when, agent_saw = iif(:agent, :when, agent_saw)"
        " WHERE address = :address AND version = :version",
        {"address": about.address, "version": about.version, "when": when.timestamp(), "agent": for_agent},
    )


@writes
def replace_document(db: Connection, address: str, version: str, document: Document) -> None:
    """Keep what today's extractor made of a text's Source."""
    if about := pages.about(db, address, version):
        (source,) = db.execute(
            "SELECT source FROM texts WHERE address = ? AND version = ?", (about.address, version)
        ).fetchone()
        text = _Text(replace(about, extractor=EXTRACTOR_VERSION), document, pages.pack(document), source)
        (_write_saved if about.state == "saved" else _write_beside)(db, text)


@writes
def _keep(db: Connection, text: _Text, source: Source, only_if_saved: bool) -> None:
    found = pages.load(db, text.about.address)
    # A page that only redirected to this address is another page.
    if found is None or saved_key(found[1].address) != saved_key(text.about.address):
        if not only_if_saved:
            _write_saved(db, text)
        return
    saved, address = found[0].document, found[1].address
    same = likeness.wording(saved) == likeness.wording(text.document)
    version = found[1].version if same else text.about.version
    if (version == found[1].version and not same) or _quoted_beyond(db, address, version, source):
        version = likeness.digest([text.about.version, source.body, text.about.retrieved])
    about = replace(text.about, address=address, version=version)
    if (known := pages.load(db, address, version)) and known[0].document.url == text.document.url:
        about = replace(about, agent_saw=about.agent_saw or known[1].agent_saw)

    if version == found[1].version:
        # Two reads of one page may be saved in either order.
        since, until = min(found[1].since, about.since), max(found[1].retrieved, about.retrieved)
        text = replace(text, about=replace(about, since=since, retrieved=until))
        (_renew if text.document == saved else _write_saved)(db, text)
    elif needs_accepting(db, address, text.document, source):
        about = replace(about, state="unaccepted")
        if known:
            about = replace(about, state=known[1].state, since=known[1].since)
        _write_beside(db, replace(text, about=about))
    else:
        _succeed(db, replace(text, about=about))
    if is_file(address):  # or a password that was taken out of a note would stay
        db.execute(f"DELETE FROM versions WHERE address = ? AND NOT {QUOTED_VERSION}", (address,))


def _quoted_beyond(db: Connection, address: str, version: str, source: Source) -> bool:
    """Whether other bytes with the same main text could lack a quote that another view of this text gave."""
    quoted = db.execute(
        "SELECT 1 FROM quotes WHERE address_key = ? AND version = ? AND view != 'main'",
        (saved_key(address), version),
    ).fetchone()
    before = pages.load_source(db, address, version) if quoted else None
    return before is not None and before.body != source.body


def _succeed(db: Connection, text: _Text) -> None:
    address = text.about.address
    before = pages.load(db, address)
    db.execute("DELETE FROM versions WHERE address = ? AND version = ?", (address, text.about.version))
    copied = db.execute(
        "INSERT INTO versions SELECT * FROM texts WHERE address = ? AND state = 'saved' LIMIT 1", (address,)
    )
    if copied.rowcount:
        db.execute("UPDATE versions SET state = 'earlier' WHERE rowid = ?", (copied.lastrowid,))
    _write_saved(db, text)
    if before and not is_file(address):
        earlier.add(db, address, before[1].version, before[0].document, text.document)


def _renew(db: Connection, text: _Text) -> None:
    """The Document is as it was, so its index stays."""
    values = _columns(text)
    settings = ", ".join(f"{name} = :{name}" for name in values)
    db.execute(f"UPDATE pages SET {settings} WHERE address = :address", values)
    db.execute(
        "UPDATE bodies SET source = :source"
        " WHERE page_id = (SELECT id FROM pages WHERE address = :address) AND source != :source",
        {"address": text.about.address, "source": text.packed_source},
    )


def _write_saved(db: Connection, text: _Text) -> None:
    document, passages = text.document, index.passages(text.document)
    _move_places(db, text)
    # The index holds the text once as it is, and about three quarters as much again in tokens.
    indexed = sum(len(body) for *_, body in passages) * 7 // 4
    values = _columns(text) | {
        "host": host_of(document.url),
        "title": document.title,
        "folded": index.fold(document.title),
        "published": document.published and document.published.isoformat(),
        "size": len(text.packed_document) + len(text.packed_source) + indexed,
    }
    db.execute("DELETE FROM pages WHERE address = ?", (text.about.address,))
    page_id = insert(db, "pages", values)
    db.execute("INSERT INTO bodies VALUES (?, ?, ?)", (page_id, text.packed_document, text.packed_source))
    index.add_page(db, page_id, passages)


def _write_beside(db: Connection, text: _Text) -> None:
    bulk = {"state": text.about.state, "document": text.packed_document, "source": text.packed_source}
    insert(db, "versions", _columns(text) | bulk, "REPLACE")
    if (
        text.about.state == "earlier"
        and not text.about.file
        and (saved := pages.load(db, text.about.address))
    ):
        earlier.add(db, text.about.address, text.about.version, text.document, saved[0].document)


def _move_places(db: Connection, text: _Text) -> None:
    """Where reading stopped is a block of the saved text, so it has to follow its words into the next."""
    key = saved_key(text.about.address)
    places = db.execute("SELECT rowid, block FROM visits WHERE address_key = ? AND block", (key,)).fetchall()
    if places and (found := pages.load(db, text.about.address)):
        before, after = found[0].document.blocks, text.document.blocks
        moved = [(likeness.follow(before, block, after), visit) for visit, block in places]
        db.executemany("UPDATE visits SET block = ? WHERE rowid = ?", moved)


def _columns(text: _Text) -> dict[str, object]:
    about = text.about
    return {
        "address": about.address,
        "version": about.version,
        "url": text.document.url,
        "address_key": saved_key(about.address),
        "url_key": saved_key(text.document.url),
        "since": about.since.timestamp(),
        "retrieved": about.retrieved.timestamp(),
        "agent_saw": about.agent_saw and about.agent_saw.timestamp(),
        "via": about.via,
        "extractor": about.extractor,
        "etag": about.etag,
        "last_modified": about.last_modified,
        "file": about.file and msgpack.encode(about.file),
    }
