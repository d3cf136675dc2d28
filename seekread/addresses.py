"""Addresses: web and file URLs, their hosts, how they are shown, and when two are the same page."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from seekread.patterns import on_first_use
from seekread.secrets import without_tokens
from seekread_providers.errors import UsageError
from seekread_providers.hosts import covers as covers
from seekread_providers.hosts import host_of as host_of
from seekread_providers.hosts import is_private
from seekread_providers.text import one_line

WRAPPERS = "\"'`<>“”‘’«»"
"""What mail, chat and shells put around an address or a path."""

_WEB = on_first_use(r"https?://", re.IGNORECASE)
_CREDENTIALS = on_first_use(r"^((?:[a-z][a-z0-9+.-]*://)|(?=[^/@\s:]++:[^/@\s]++@))[^/?#]*@", re.IGNORECASE)
# People paste a password as it is, and a `#`, `/` or `?` in it ends the host for a URL parser.
_RAW_PASSWORD = on_first_use(
    r"""(?P<start>(?:[a-z][a-z0-9+.-]*://)?+)
    (?: (?=[^/?\#:@\[\s]*+:(?!\d*+(?:[/?\#]|$)))                                # what follows is no port,
      | (?=(?!localhost:)[\w-]++:\d*+(?:[?\#]|/(?!@))[^/=@]*+@[\w-]++\.)         # or only starts like one
      | (?=(?!localhost:)[\w-]++:\d*+[?\#][^/=@]*+@\w) )
    (?P<user>[^:]*+):(?![^/?\#]*@(?:[\w-]++[.:]|localhost|\[)[^@/?\#]*+(?:[/?\#]|$))
    (?P<password>[^/?\#]*+[/?\#].*?)@(?=(?:[\w-]++[.:]|localhost|\[)[^@/?\#]*+(?:[/?\#]|$)|[^@]*+$)""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST = on_first_use(r"[\w-]+(\.[\w-]+)*|[0-9a-f:.]+")
_TRACKING = on_first_use(r"(utm_\w+|gclid|fbclid|msclkid|srsltid)=")


def is_web(url: str) -> bool:
    return bool(_WEB.match(url))


def names_pdf(url: str) -> bool:
    """Whether the address alone says that it is a PDF."""
    return url.partition("?")[0].lower().endswith(".pdf")


def is_file(url: str) -> bool:
    return url[:5].lower() == "file:"


def is_remote_file(url: str) -> bool:
    """Whether it is on a network share. Windows logs in to one that is so much as looked at."""
    return is_file(url) and str(path_of(url)).startswith(("//", "\\\\"))


def address_of(url: str) -> str:
    """What is asked for: the URL with no fragment, user or password."""
    if is_file(url) and not is_remote_file(url):
        return url_of(path_of(url))
    return _CREDENTIALS.sub(r"\1", url.strip()).partition("#")[0]


def app_route(url: str) -> str:
    """A fragment such as `#/guide`, by which a script chooses the page to draw; "" for any other."""
    fragment = url.partition("#")[2].partition(":~:")[0]
    return f"#{fragment}" if fragment.startswith(("/", "!")) else ""


def name_of(url: str) -> str:
    """A page's name in the library: its address, with nothing that would let a reader of the library in."""
    return without_tokens(address_of(url), told_apart=True)


def without_credentials(target: str) -> str:
    """The target as it may be shown or cited: with no password, token or signature."""
    text = target.strip().strip(WRAPPERS)
    hidden = text if is_file(text) else without_tokens(_CREDENTIALS.sub(r"\1", with_password_encoded(text)))
    return target.strip() if hidden == text else hidden


def with_password_encoded(url: str) -> str:
    """The address as its user meant it, where its password holds `#`, `/` or `?`."""
    if "@" not in url or not (raw := _RAW_PASSWORD.match(url)):
        return url
    return f"{raw['start']}{raw['user']}:{quote(raw['password'], safe='')}@{url[raw.end() :]}"


def url_of(path: Path) -> str:
    """The file URL of a path, with links resolved, so that one file has one name."""
    try:
        return Path(os.path.realpath(path)).as_uri()
    except ValueError:
        raise UsageError(f"“{path}” is not a valid path.") from None


@lru_cache(64)  # reading one file asks several times
def path_of(url: str) -> Path:
    """The path in a file URL. Only Windows has paths on other hosts."""
    try:
        _, host, quoted, _, _ = urlsplit(url)
        path = os.fsdecode(unquote_to_bytes(quoted))
    except ValueError:
        raise UsageError(f"“{without_credentials(url)}” is not a valid address.") from None
    if host not in ("", "localhost"):
        return Path(f"//{host}{path}")
    return Path(re.sub(r"^/(?=[A-Za-z]:)", "", path) if os.name == "nt" else path)


def site_of(url: str) -> str:
    """The host as people say it: without `www.`."""
    return host_of(url).removeprefix("www.")


def parse_site(typed: str) -> str:
    """The bare host in whatever was typed or pasted for one, such as `https://Example.org/a` or `*.org`."""
    text = typed.strip().strip("\"'").removeprefix("*").removeprefix(".")
    if "/" not in text and "[" not in text and text.count(":") > 1:
        text = f"[{text}]"
    site = site_of(text if "://" in text else f"//{text}")
    if not _HOST.fullmatch(site):
        raise UsageError(
            f"“{without_credentials(typed)}” is not a site.", "Write a host name, such as example.org."
        )
    return site


def where(url: str) -> str:
    """An address as people write it: a file as a short path, and a URL without its credentials."""
    if not is_file(url):
        return one_line(without_credentials(url))
    path = path_of(url)
    with suppress(OSError, RuntimeError):  # there may be no working folder or no home
        if path.parent.is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())
        elif path.is_relative_to(Path.home()):
            path = "~" / path.relative_to(Path.home())
    return one_line(str(path))


def origin(url: str) -> str:
    """Where a page is from, in a word: its site, or a file's folder and name."""
    return one_line(str(Path(*path_of(url).parts[-2:]))) if is_file(url) else site_of(url)


def looks_private(host: str) -> bool:
    """Whether the name or literal address alone gives it away. Only a local network has one-word names."""
    return is_private(host) or not {".", ":"} & set(host)


def page_key(url: str) -> str:
    """What every address of one page shares. Only for comparing: what is opened and cited is never changed.

    The library stores it, so a change to this rule needs a migration that works the keys out again.
    """
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    if is_file(url):
        return f"file://{parts.netloc}{path}"
    pairs = (unquote(pair, errors="backslashreplace") for pair in parts.query.split("&") if pair)
    query = "&".join(sorted(pair for pair in pairs if not _TRACKING.match(pair)))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url)}{port}{path}{query and '?'}{query}{route and '#'}{route}"


def saved_key(url: str) -> str:
    """The `page_key` of the page as it is fetched and saved, which is without its fragment."""
    return page_key(url.partition("#")[0])
