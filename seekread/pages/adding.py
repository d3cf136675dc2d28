"""Keeping URLs, files and whole folders in the library."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from seekread.addresses import is_file, path_of, url_of, where, without_credentials
from seekread.errors import LibraryError
from seekread.extract.formats.table import BY_SUFFIX, titles
from seekread.patterns import on_first_use
from seekread.query.targets import locate
from seekread.wording import counted
from seekread_providers.errors import SeekreadError, UsageError
from seekread_providers.text import one_line

if TYPE_CHECKING:
    from seekread.pages.reader import Pages

ACCEPTING = "`seekread read --accept` makes it the saved page."
_VENDORED = frozenset(
    {"node_modules", "bower_components", "site-packages", "vendor", "__pycache__", "__MACOSX"}
)
# A Sphinx site holds each page a second time as source, and indexes that match nearly every word.
_SPHINX_EXTRAS = on_first_use(r"_sources|_static|(genindex(-.+)?|py-modindex|search)\.html")
# Beside a page that it saves as "complete", a browser keeps its frames and adverts, in its own language.
_SAVED_PARTS = on_first_use(r"(.+)[_.-](?:files?|Dateien|fichiers|archivos|arquivos|bestanden|pliki|filer)")
# Their owner would expect to find these again, unlike the pictures and code in a folder.
_OTHER_DOCUMENT = on_first_use(r"(?i)(?!\.|~\$).+(\.(?:doc|xlsx?|pptx?|od[tsp]|rtf|pages|eml|msg|mbox|csv))")


class Progress(Struct):
    """How far adding has come."""

    total: int = 0
    added: int = 0
    unchanged: int = 0
    no_room: int = 0
    """Pages that were read, but dropped again to stay within `library.max_mb`."""
    failures: list[tuple[str, str]] = []
    """What could not be read, and why."""
    left_out: list[str] = []
    """The suffix of each document in a folder that is of a kind which is not added."""
    addresses: list[str] = []
    """Of the pages that are now saved, once it has finished."""

    @property
    def done(self) -> int:
        return self.added + self.unchanged + self.no_room + len(self.failures)

    def __str__(self) -> str:
        kinds = ", ".join(sorted(set(self.left_out)))
        parts = (
            f"Added {counted(self.added, 'page')}",
            self.unchanged and f"{self.unchanged:,} unchanged",
            self.no_room and f"{self.no_room:,} did not fit within library.max_mb",
            self.left_out and f"{len(self.left_out):,} of other kinds left out ({kinds})",
            self.failures and f"{len(self.failures):,} could not be read",
        )
        return "; ".join(part for part in parts if isinstance(part, str)) + "."


async def add(
    pages: Pages, targets: Sequence[str], report: Callable[[Progress], object] = lambda progress: None
) -> Progress:
    """Save each target that is new or has changed, and report after each. One failure stops no other.

    Raises LibraryError when the library cannot be written, since nothing after that could be kept.
    """
    progress = Progress()
    was_saved: dict[str, bool] = {}
    groups = await asyncio.to_thread(_gather, targets, progress)
    progress.total = progress.done + sum(map(len, groups.values()))
    report(progress)
    for folder, urls in groups.items():
        remaining = iter(urls)
        async with aclosing(pages.read_many(urls, asker="user", folder=folder)) as outcomes:
            async for outcome in outcomes:
                name = where(next(remaining))
                if isinstance(outcome, SeekreadError):
                    progress.failures.append((name, str(outcome)))
                elif outcome.unaccepted:
                    progress.failures.append((name, f"{outcome.warning} {ACCEPTING}"))
                elif outcome.warning and not outcome.saved:
                    raise LibraryError(outcome.warning)
                elif outcome.warning:
                    progress.failures.append((name, outcome.warning))
                else:
                    pages.file(outcome)
                    was_saved[outcome.address] = outcome.saved
                    progress.unchanged += outcome.saved
                    progress.added += not outcome.saved
                report(progress)
    for address in await pages.dropped(list(was_saved)):
        progress.unchanged -= was_saved[address]
        progress.added -= not was_saved[address]
        progress.no_room += 1
        del was_saved[address]
    progress.addresses = list(was_saved)
    return progress


def _gather(targets: Sequence[str], progress: Progress) -> dict[str, list[str]]:
    """Each URL once, by the URL of the folder that it was found in, or "" if it was named itself."""
    folder_of, failures = dict[str, str](), progress.failures
    for target in targets:
        try:
            url = locate(target)
            is_folder = is_file(url) and os.path.isdir(path_of(url))  # noqa: PTH112 (Path's own can raise)
        except UsageError as error:
            failures.append((one_line(without_credentials(target)), str(error)))
            continue
        if not is_folder:
            folder_of.setdefault(url, "")
        elif documents := _documents(path_of(url), progress):
            folder_of |= dict.fromkeys(documents, url_of(path_of(url)))
        else:
            failures.append((where(url), f"The folder has no {titles('or', in_folders=True)} files."))
    groups: dict[str, list[str]] = {}
    for url, folder in folder_of.items():
        groups.setdefault(folder, []).append(url)
    return groups


def _documents(root: Path, progress: Progress) -> list[str]:
    def refused(error: OSError) -> None:
        why = f"The folder could not be opened: {error.strerror}."
        progress.failures.append((one_line(str(error.filename)), why))

    urls: list[str] = []
    for parent, folders, files in os.walk(root, onerror=refused):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        extras = (
            set(filter(_SPHINX_EXTRAS.fullmatch, folders + files)) if "searchindex.js" in files else set()
        )
        pages = {name.rpartition(".")[0] for name in files if name.lower().endswith((".html", ".htm"))}
        extras.update(name for name in folders if (page := _SAVED_PARTS.fullmatch(name)) and page[1] in pages)
        folders[:] = sorted(name for name in set(folders) - _VENDORED - extras if not name.startswith("."))
        progress.left_out += (other[1].lower() for other in map(_OTHER_DOCUMENT.fullmatch, files) if other)
        named = (Path(parent, name) for name in sorted(set(files) - extras) if _is_document(name))
        # A downloaded folder's `notes.md` may be a symbolic link to a key.
        urls += (url for url in map(url_of, named) if _is_document(path_of(url).name))
    return urls


def _is_document(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    format = BY_SUFFIX.get(suffix.lower())
    # Word keeps a `~$` file beside each document that it has open.
    return bool(stem and not name.startswith((".", "~$")) and format and format.in_folders)
