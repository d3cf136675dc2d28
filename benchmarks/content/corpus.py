"""Labelled pages. A set is a folder with `truth.json` and `html/<id>.html.gz`."""

import gzip
import zlib
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from seekread.document.model import Source
from seekread.extract.formats import sniff

FOLDS = 5
_SHARED_SUFFIXES = frozenset(["co", "com", "org", "net", "gov", "ac", "edu"])


class Sample(msgspec.Struct, frozen=True):
    id: str
    url: str | None = None
    type: str = ""
    text: str | None = None
    date: str | None = None
    body: bytes = b""
    # Those below are in `world` alone.
    set: str = ""
    language: str = ""
    host: str = msgspec.field(name="site", default="")
    title: str | None = None
    author: str | None = None
    wanted: tuple[str, ...] = msgspec.field(name="with", default=())
    unwanted: tuple[str, ...] = msgspec.field(name="without", default=())
    dates_id: str | None = None

    @property
    def source(self) -> Source:
        """The peers' published scores on `world` were taken from saved files, with no address."""
        return Source(f"file:///{self.id}.html" if self.set else self.url or "", self.body, "text/html")

    @property
    def markup(self) -> str:
        found = sniff.recognise(self.source)
        return found.text or found.markup.decode(errors="replace")

    @property
    def site(self) -> str:
        """The registered name alone, so that a site's subdomains and countries stay together."""
        labels = (urlsplit(self.url or "").hostname or self.host or self.id).split(".")
        return next((label for label in reversed(labels[:-1]) if label not in _SHARED_SUFFIXES), labels[0])

    def fold(self, folds: int = FOLDS) -> int:
        return zlib.crc32(self.site.encode()) % folds


class _Truth(msgspec.Struct):
    pages: list[Sample]


def load(folder: Path) -> list[Sample]:
    truth = msgspec.json.decode((folder / "truth.json").read_bytes(), type=_Truth)
    return [
        msgspec.structs.replace(
            page, body=gzip.decompress((folder / "html" / f"{page.id}.html.gz").read_bytes())
        )
        for page in truth.pages
    ]
