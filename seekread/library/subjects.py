"""What a word given to `forget` could mean, and what each meaning covers."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from seekread import addresses
from seekread.addresses import app_route, covers, host_of, is_file, is_web, page_key, parse_site, saved_key
from seekread.library.terms import names_query
from seekread.query.outcome import Outcome
from seekread.query.targets import could_be_url, locate
from seekread.secrets import lasting_parts, without_tokens
from seekread_providers.errors import UsageError

# The Wayback Machine names a copy by its time and then the page's own address.
_ARCHIVED = re.compile(r"https?://[^/]+/web/\d{4,14}[a-z_]*/(https?:)/+(.+)", re.IGNORECASE)
_ARCHIVED_GLOB = "*/web/[0-9][0-9][0-9][0-9]*"


class Subject(Struct, frozen=True):
    """One thing to forget."""

    kind: Literal["query", "site", "page", "path"]
    name: str
    """The query as it was typed, a host, or a URL."""

    def __str__(self) -> str:
        if self.kind == "path":
            return f"the library's copy of {addresses.path_of(self.name)}"
        return f"the query “{self.name}”" if self.kind == "query" else f"the {self.kind} {self.name}"

    @property
    def target(self) -> str:
        """A way to type it that can mean nothing else."""
        return self.name if self.kind in ("page", "path") else f"{self.kind}:{self.name}"


def meanings(typed: str) -> list[Subject]:
    """All that it could mean: `taxes` is a query or a folder, and `example.org` may be a site as well."""
    text = typed.strip()
    prefix, _, rest = text.partition(":")
    if prefix.lower() == "query":
        return [Subject("query", rest.strip())]
    found = []
    with suppress(UsageError):
        if prefix.lower() == "site":
            return [_site(rest)]
        url = locate(text)
        if is_file(text):
            return [Subject("path", addresses.address_of(url))]
        # What is on the disk today does not decide: a deleted `my.notes/` looks like a site.
        if "://" not in text:
            found.append(Subject("path", url if is_file(url) else addresses.url_of(Path(text))))
        if could_be_url(text) and not re.search("[/?]", text):
            found.append(_site(text))
        elif is_web(url) or could_be_url(text):
            url = url if is_web(url) else f"https://{text}"
            found.append(Subject("page", addresses.address_of(url) + app_route(url)))
    return [*found, Subject("query", text)]


class Scope:
    """What some subjects cover between them."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        names: dict[str, list[str]] = {"query": [], "site": [], "page": [], "path": []}
        for subject in subjects:
            names[subject.kind].append(subject.name)
        self._queries, self._sites = names["query"], names["site"]
        self._folders = tuple(f"{saved_key(path)}/" for path in names["path"])
        # An address that holds a token is saved and cited without it.
        forms = (str, addresses.name_of, without_tokens)
        pages = [form(url.partition("#")[0]) + app_route(url) for url in names["page"] for form in forms]
        self.urls = [*pages, *names["path"]]
        self._keys = set(map(page_key, self.urls))
        # 0.1.0 saved a page under the token itself, so its printed address gives only the start of its key.
        printed = [url for url in names["page"] if addresses.name_of(url) == addresses.address_of(url)]
        self._printed = set(map(page_key, printed))
        self._with_tokens = tuple({saved_key(lasting_parts(url)[0]) for url in printed})

    @property
    def bare_sites(self) -> list[str]:
        return [site.removeprefix("www.") for site in self._sites]

    def has_query(self, typed: str) -> bool:
        return any(names_query(name, typed) for name in self._queries)

    def has_search(self, outcome: Outcome) -> bool:
        return any(map(self._has_host, outcome.query.sites))

    def has_page(self, *urls: str) -> bool:
        return any(
            (key := saved_key(url)) in self._keys
            or page_key(url) in self._keys
            or (key.startswith(self._with_tokens) and page_key(addresses.name_of(url)) in self._printed)
            or self._has_host(host_of(url))
            or (is_file(url) and key.startswith(self._folders))
            for url in _with_originals(urls)
        )

    def has_folder(self, url: str) -> bool:
        return f"{saved_key(url)}/".startswith(self._folders)

    def narrowing(self, *columns: str) -> tuple[str, list[str]]:
        """An SQL condition on these columns of keys, and its values. It holds wherever `has_page` may."""
        tests = [
            *(("{} = ?", key) for key in set(map(saved_key, self.urls))),
            *(("instr({}, ?)", part) for part in (*self.bare_sites, *self._folders, *self._with_tokens)),
            ("{} GLOB ?", _ARCHIVED_GLOB),
        ]
        pairs = [(test.format(column), value) for column in columns for test, value in tests]
        return any_of([test for test, _ in pairs]), [value for _, value in pairs]

    def _has_host(self, host: str) -> bool:
        # `www.example.org` has the same pages as `example.org`, but not its subdomains.
        return covers(self._sites, host) or host in self.bare_sites


def any_of(conditions: list[str]) -> str:
    # A chain of ORs is as deep as it is long, which SQLite limits, and a shell's `*` can give thousands.
    return f"1 IN ({', '.join(f'({condition}) != 0' for condition in conditions)})"


def _site(typed: str) -> Subject:
    site = parse_site(typed)
    return Subject("site", f"www.{site}" if re.match(r"\W*(\w+://)?www\.", typed, re.IGNORECASE) else site)


def _with_originals(urls: Iterable[str]) -> Iterator[str]:
    for url in urls:
        yield url
        if archived := _ARCHIVED.fullmatch(url):
            yield f"{archived[1]}//{archived[2]}"
