"""The core's branches of the error tree that starts in `seekread_providers.errors`."""

from typing import Literal

from seekread_providers.errors import SeekreadError, UsageError

PageProblem = Literal[
    "bot_check",
    "consent_wall",
    "paywall",
    "login",
    "needs_javascript",
    "gone",
    "refused",
    "closed_site",
    "server_error",
    "redirects",
    "too_large",
    "too_slow",
    "unsupported",
    "unreadable",
    "empty",
    "scanned",
]


class SettingsError(SeekreadError):
    kind = "settings"


class LibraryError(SeekreadError):
    kind = "library"


class NotAllowed(SeekreadError):
    """One of the user's own rules forbids it: a switch, a domain list or a cap."""

    kind = "not_allowed"


class PrivateAddress(NotAllowed):
    kind = "private_address"
    default_advice = "To allow it, add it to reader.private_hosts."
    cause = "is a private address"

    def __init__(self, host: str) -> None:
        super().__init__(f"{host} {self.cause}, so it was not read.")
        self.host = host


class FakeAddress(PrivateAddress):
    cause = "was looked up as an address in the private range 198.18.0.0/15"
    default_advice = (
        "Proxies such as Clash, Surge and sing-box give every name one. "
        "If you use one: seekread config set reader.fake_ip true"
    )


class LooksSecret(UsageError):
    """The query seems to hold a secret, so it was neither sent nor saved."""

    kind = "looks_secret"


class PageError(SeekreadError):
    """The page answered, or the file opened, but there is no text to show."""

    kind = "page"

    def __init__(self, problem: PageProblem, message: str, advice: str | None = None) -> None:
        super().__init__(message, advice)
        self.problem = problem


class Throttled(PageError):
    """The site asks for fewer requests."""
