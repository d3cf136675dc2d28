"""The clean form of addresses, names and codes, from whichever way a person wrote them."""

import re
from urllib.parse import unquote, urlsplit

from seekread.addresses import host_of, parse_site
from seekread.patterns import on_first_use
from seekread_providers import registry
from seekread_providers.errors import UsageError

LIBRARY = "library"
OWN_WAYS = ("browser", "ocr", "open-copy")
"""The values of `--via` that name no backend. Only the user can ask for one, a read at a time."""
QUOTES = "\"'`“”‘’"
_SHORT_NAMES = {"lib": LIBRARY, "ddg": "duckduckgo", "hn": "hackernews", "wiki": "wikipedia"}
_CREDENTIALS = on_first_use(r"([a-z]+://)?(.*)@(.*)", re.IGNORECASE | re.DOTALL)


def unwrap(pasted: str) -> str:
    """The text without the spaces and quotes that come along with a paste."""
    return pasted.strip().strip(QUOTES).strip()


def readable(typed: str) -> str:
    """Refuse an argument in another encoding than the system's, whose letters would silently be lost."""
    if re.search("[\udc80-\udcff]", typed):
        raise UsageError("That text is not UTF-8, so it cannot be read.", "Check the terminal's encoding.")
    return typed


def split_credentials(url: str) -> tuple[str, str]:
    """The address without any `user:password@`, and that part."""
    url = unwrap(url)
    found = _CREDENTIALS.fullmatch(url)
    # An @ may also belong to a path; a password's colon comes before any slash.
    if not found or not re.match(r"[^/]*(:(?!\d+/)|$)", found[2]):
        return url, ""
    return f"{found[1] or ''}{found[3]}", unquote(found[2])


def parse_base_url(typed: str) -> str:
    """`scheme://host[:port][/prefix]`. With no scheme it is https, but http for a private address."""
    url, credentials = split_credentials(typed)
    if credentials:
        raise UsageError(
            "A password in an address is a key, which the settings file never holds.",
            "Take it out; `seekread config set` accepts the whole address and stores the password apart.",
        )
    if "://" not in url:
        from seekread_providers.hosts import is_private

        url = f"{'http' if is_private(host_of(f'//{url}')) else 'https'}://{url}"
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and host_of(url) and parts.port != 0
    except ValueError:
        sound = False
    if not sound or re.search(r"[\s?#]", url):
        raise UsageError("That is not a base URL.", "Write one such as https://example.org, with no ? or #.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def parse_host(typed: str) -> str:
    """One host exactly: unlike a site, it keeps its `www.`."""
    site = parse_site(typed)
    return f"www.{site}" if f"www.{site}" in typed.lower() else site


def is_backend(name: str) -> bool:
    # Listing plug-ins means scanning every installed package, so it comes last.
    return name in registry.BUILT_IN or name in registry.names()


def backend_named(typed: str) -> str | None:
    """The backend, or the library, that goes by this name or short name."""
    name = _SHORT_NAMES.get(typed, typed)
    return name if name == LIBRARY or is_backend(name) else None


def parse_backend(typed: str) -> str:
    name = unwrap(typed).lower()
    if found := backend_named(name):
        return found
    raise registry.unknown(name, LIBRARY)


def parse_backends(typed: str) -> str:
    names = dict.fromkeys(map(parse_backend, re.findall(r"[^\s,;!]+", unwrap(typed))))
    if not names:
        raise UsageError("A backend is needed.", "`seekread backends` lists them.")
    return ",".join(names)


def parse_extractor(typed: str) -> str:
    name = unwrap(typed).lower()
    if name in OWN_WAYS:
        raise UsageError(f"{name} is never used unasked.", f"Give `--via {name}` for a page that needs it.")
    if not registry.load(name).extract:
        raise UsageError(f"{name} does not extract pages.", "`seekread backends` shows which do.")
    return name


def parse_country(typed: str) -> str:
    code = unwrap(typed).upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise UsageError("That is not a country code.", "Write two letters, such as DE.")
    return "GB" if code == "UK" else code


def parse_language(typed: str) -> str:
    found = re.fullmatch(r"([a-z]{2})([-_]\w+)?", unwrap(typed).lower())
    if not found:
        raise UsageError("That is not a language code.", "Write two letters, such as de.")
    return found[1]


def parse_profile(typed: str) -> str:
    name = unwrap(typed).lower()
    if not re.fullmatch(r"[\w-]+", name):
        raise UsageError(f"“{typed}” cannot name a profile.", "Use letters, digits and hyphens.")
    return name
