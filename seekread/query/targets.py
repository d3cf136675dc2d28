"""What was typed, as something to open: a web page's URL, or a file's."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from seekread.addresses import (
    WRAPPERS,
    host_of,
    is_file,
    is_remote_file,
    is_web,
    path_of,
    url_of,
    with_password_encoded,
    without_credentials,
)
from seekread.extract.formats.table import BY_SUFFIX
from seekread.patterns import on_first_use
from seekread.query import identifiers
from seekread.secrets import looks_secret
from seekread_providers.errors import UsageError
from seekread_providers.text import clean

_ORIGIN = on_first_use(r"^(\w+://)((?:[^/?#]*@)?)([^/?#]*)")
_SCHEME = on_first_use(r"([a-z][a-z0-9+.-]+):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_BARE = on_first_use(
    r"(?:(?P<local>localhost|[\w.-]+\.localhost|\d+(?:\.\d+){3}|\[[0-9a-f:.]+\]|[\w-]+(?=:\d))"
    r"|(?:[\w-]+\.)+(?P<ending>[^\W\d_][\w-]+)\.?)(?P<port>:\d{1,5})?(?P<rest>[/?#]\S*)?",
    re.IGNORECASE,
)
_LOGIN = on_first_use(r"(?!(?:mailto|sip|site|also):)[\w.%+-]+:(?!//)[^\s/?#]+@", re.IGNORECASE)
# `asyncio.run/gather` has the shape of an address too, so it takes one of these to be sure.
_HOST_ENDING = on_first_use(
    r"[a-z]{2}|com|org|net|edu|gov|int|mil|dev|app|info|example|internal|local|lan|corp"
)
_LANGUAGE_ENDING = on_first_use(r"js|ts|py|md|NET")
_UNREAD_FILE_ENDING = on_first_use(
    r"doc|xlsx?|pptx?|od[tsp]|rtf|pages|numbers|key|eml|msg|jpe?g|png|gif|heic|tiff?|mp[34]|m4a|wav|mov"
    r"|zip|rar|tar|gz|bak|old|env|pem",
    re.IGNORECASE,
)
_PATH_START = on_first_use(r"(?:\.\.?|~|[A-Za-z]:|\$HOME)[/\\]|/[^/\s]+/|\\\\\w")
_IN_BRACKETS = on_first_use(r"(?:\[[^\]]*\])?[(\[](https?://\S+)[)\]]\.?", re.IGNORECASE)
_SHELL_ESCAPE = on_first_use(r"\\([^\w.])")

Kind = Literal["url", "file", "folder", "query"]


def kind_of(typed: str) -> Kind:
    """What was given to the app. What can only be a path is a file even if it is missing, and no query."""
    if is_url(typed):
        return "url"
    text = _unwrapped(typed)
    if is_file(text) and text[5:6] == "/":
        with suppress(UsageError):  # opening it says what is wrong
            if not is_remote_file(text) and _is_folder(path_of(text)):
                return "folder"
        return "file"
    has_slash = "/" in text or "\\" in text
    if (path := _existing(typed)) and (has_slash or path.suffix or text in (".", "..")):
        return "folder" if _is_folder(path) else "file"
    format = BY_SUFFIX.get(Path(text).suffix[1:].lower())
    is_one_word = len(text.split()) == 1
    if _PATH_START.match(text):
        return "file" if is_one_word or format else "query"
    # People ask about `robots.txt` and `src/main.py`, but not about somebody's `results.pdf`.
    is_document = format and (format.signature or (has_slash and format.in_folders))
    return "file" if is_document and is_one_word and ":" not in text else "query"


def is_url(typed: str) -> bool:
    """Whether text in the query box can only be an address, and so is opened rather than searched."""
    text = _unwrapped(typed)
    if identifiers.address_for(text) and not _existing(typed):
        return True
    if len(text.split()) != 1:
        return False
    if is_web(text) or text.lower().startswith("www."):
        return True
    login, bare = _split_bare(text)
    if not bare:
        return False
    rest = bare["rest"] or ""
    if local := bare["local"]:
        # Not `node:18`, nor the range `10.0.0.0/8`.
        has_port = bool(bare["port"]) and not re.fullmatch(r"[\w-]+", local.replace("localhost", "."))
        return has_port or bool(re.match(r"/[^\W\d]|[/?].*=", rest) and not local.isdecimal())
    if _LANGUAGE_ENDING.fullmatch(bare["ending"]) or _existing(typed):
        return False
    return "=" in rest or bool(
        (rest[:1] == "/" or bare["port"]) and (login or _HOST_ENDING.fullmatch(bare["ending"]))
    )


def could_be_url(typed: str) -> bool:
    """Whether text such as `example.org` or `asyncio.run` has the shape of an address with no scheme."""
    return bool(_split_bare(_unwrapped(typed))[1])


def likely_target(words: str) -> str:
    """The address or path that a query may well be meant as, though it is not opened unasked; or ""."""
    text = _unwrapped(words)
    if kind_of(text) != "query":
        return text
    if link := _IN_BRACKETS.fullmatch(text):
        return link[1]
    bare = _split_bare(text)[1]
    if bare and bare["ending"] and not _LANGUAGE_ENDING.fullmatch(bare["ending"]):
        return text if looks_secret(text) or bare["rest"] not in (None, "?") else ""
    if re.fullmatch(r"[a-z][a-z0-9+.-]*://\S+", text, re.IGNORECASE):
        return text
    several = text.split()
    folder, _, name = text.rpartition("/")
    names_a_file = "." in name if len(several) == 1 else re.search(r"\S\.[A-Za-z]\w{1,4}$", name)
    if folder and names_a_file and _is_folder(Path(folder)):
        return text
    return several[0] if several and all(kind_of(word) in ("url", "file") for word in several) else ""


def locate(target: str) -> str:
    """The http(s) or file URL that a typed target means, with any fragment and credentials."""
    text = _unwrapped(target)
    if not text:
        raise UsageError("There is nothing to read.", "Give a URL or a file.")
    if is_web(text):
        return _checked(text)
    if is_file(text):
        return text
    if path := _existing(target):
        return url_of(path)
    if paper := identifiers.address_for(text):
        return paper
    login, bare = _split_bare(text)
    if bare:
        if bare["local"]:
            return _checked(f"http://{text}")
        # A mistyped `notes.md` is a missing file, not a site in Moldova.
        names_a_file = bare["ending"].lower() in BY_SUFFIX or _UNREAD_FILE_ENDING.fullmatch(bare["ending"])
        if login or bare["rest"] or not names_a_file:
            return _checked(f"https://{text}")
    elif without_credentials(text) != text and "://" not in text:
        raise UsageError(f"“{without_credentials(text)}” is not a valid address.", "Start it with https://.")
    elif scheme := _SCHEME.match(text):
        raise UsageError(f"“{scheme[1]}:” addresses cannot be read.", "Give an http or https URL, or a file.")
    return url_of(_expanded(text))


def _unwrapped(typed: str) -> str:
    text = clean(typed).strip()
    if len(text) > 1 and text[0] in WRAPPERS and text.rstrip(".,")[-1:] in WRAPPERS:
        return text.rstrip(".,")[1:-1].strip()
    return text


def _split_bare(text: str) -> tuple[str, re.Match[str] | None]:
    """The login and the rest of an address that has no scheme."""
    text = with_password_encoded(text)
    login = found[0] if (found := _LOGIN.match(text)) else ""
    return login, _BARE.fullmatch(text, len(login))


def _checked(url: str) -> str:
    encoded = with_password_encoded(url)
    if not host_of(encoded):
        raise UsageError(f"“{without_credentials(url)}” is not a valid address.")
    if encoded != url and host_of(url):  # to guess wrong would send the password to a stranger
        raise UsageError(
            "It is not clear where the password in this address ends.",
            "In a password, write # as %23, / as %2F, ? as %3F and @ as %40.",
        )
    return _in_usual_case(encoded)


def _existing(typed: str) -> Path | None:
    """The path, as it was typed, or as a terminal quotes or escapes a file that is dropped on it."""
    text = _unwrapped(typed)
    paths = map(_expanded, filter(None, dict.fromkeys((typed, text, _SHELL_ESCAPE.sub(r"\1", text)))))
    return next(filter(os.path.exists, paths), None)  # Path's own raises for a long query


def _in_usual_case(url: str) -> str:
    """With its scheme and host in lower case, so that however it is typed it names one saved page."""
    return _ORIGIN.sub(lambda parts: parts[1].lower() + parts[2] + parts[3].lower(), url)


def _expanded(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for `~word`)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path's own raises for a long name)
