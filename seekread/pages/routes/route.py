"""What an official route is given, and the markup that the routes share."""

import re
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, date, datetime
from html import escape
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from seekread.document.model import Document, Source
from seekread.errors import PageError
from seekread.patterns import on_first_use

T = TypeVar("T")

HTML = "text/html; charset=utf-8"


class Api(Struct, frozen=True):
    """One service, reached under the same rules and limits as any page."""

    base_url: str
    fetch: Callable[[str, str], Awaitable[Source]]
    """Takes a URL and the media types to accept."""
    rest: Callable[[float], None]
    """Leave this route alone for so many seconds."""
    extract: Callable[[Source], Awaitable[Document]]

    async def get(self, path: str, accept: str = "*/*") -> Source:
        return await self.fetch(self.base_url.rstrip("/") + path, accept)

    async def json(self, path: str, shape: type[T], accept: str = "application/json") -> T:
        reply = await self.get(path, accept)
        try:
            return json.decode(reply.body, type=shape)
        except (DecodeError, UnicodeError, RecursionError):
            raise PageError("unreadable", "The service's reply was not of the expected shape.") from None


class Route(Struct, frozen=True):
    """A site's own way to give a program one kind of its pages."""

    setting: str
    """The field of `settings.routes` that holds its base URL."""
    pages: re.Pattern[str]
    read: Callable[[re.Match[str], Api], Awaitable[Source]]
    loads_ahead: bool = False
    """It is not rationed, and never leads to a PDF."""
    pace: tuple[float, int] = (0, 1)
    """In so many seconds, the service allows so many requests."""
    without: str = ""
    """What to say of the page itself, when that is read because the route failed."""


def pages(pattern: str) -> re.Pattern[str]:
    return on_first_use(rf"https?://(?:www\.)?{pattern}", re.IGNORECASE)


def day(seconds: int | None) -> date | None:
    try:
        return datetime.fromtimestamp(seconds, UTC).date() if seconds else None
    except (OverflowError, OSError, ValueError):
        return None


def link(text: str, url: str | None) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)


class Thread:
    """A page of posts, written out as HTML."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._markup = [f"<h1>{escape(title)}</h1>"]
        self._bylines: set[str] = set()

    def add(self, markup: str) -> None:
        self._markup.append(markup)

    def add_post(
        self, anchor: int | str, author: str, facts: Iterable[object], body: str, depth: int = 0
    ) -> None:
        """The author and the body are markup. Facts are text, and empty ones are left out."""
        byline = " · ".join([author, *(escape(str(fact)) for fact in facts if fact)])
        post = f'<p id="{anchor}">{byline}</p><div>{body}</div>'
        self.add("<blockquote>" * depth + post + "</blockquote>" * depth)
        self._bylines.add(str(anchor))

    def source(self, url: str, via: str, published: date | None, *notes: str) -> Source:
        return Source(
            url,
            "".join(self._markup).encode(),
            HTML,
            trimmed=True,
            via=via,
            title=self._title,
            published=published,
            notes=notes,
            bylines=frozenset(self._bylines),
        )
