"""Where a read may go: the user's own rules, and the rule that the web cannot steer us into their network."""

from __future__ import annotations

import ipaddress
import re
import socket
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from seekread.addresses import covers, host_of, is_web, looks_private
from seekread.errors import FakeAddress, NotAllowed, PrivateAddress
from seekread_providers import wikimedia
from seekread_providers.errors import SeekreadError
from seekread_providers.hosts import is_private
from seekread_providers.transport.network import proxy_for

if TYPE_CHECKING:
    from seekread.document.model import Page
    from seekread.settings.current import CurrentSettings

Asker = Literal["user", "link", "agent"]
"""Who chose the address: the user typed it, it is a result or a link, or an agent sent it."""


# Parsers disagree about a host with `%` or a backslash in it, so a proxy might go where we did not judge.
_PLAIN_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
FAKE_RANGE = ipaddress.ip_network("198.18.0.0/15")
"""Some proxies answer every look-up with one of these, and find the real address themselves."""


def is_fake(address: str) -> bool:
    return ipaddress.ip_address(address) in FAKE_RANGE


class Permit(Struct, frozen=True):
    """What one read may do beyond the rules."""

    typed_host: str = ""
    """It may be private. Where it redirects to may not."""
    service_host: str = ""
    """An official route's, from the settings. It stands for a site that was already allowed."""


class Guard:
    """Reads the settings at each question, so that a changed rule holds at once."""

    def __init__(self, current: CurrentSettings) -> None:
        self._current = current
        self._typed_hosts: set[str] = set()
        self._fetches = 0

    def permit(self, url: str, asker: Asker, referrer: Page | None = None) -> Permit:
        """A host that the user typed is theirs to read, also by the links between its own pages."""
        host = host_of(url)
        if asker == "user":
            self._typed_hosts.add(host)
            return Permit(host)
        within_site = asker == "link" and referrer is not None and host_of(referrer.document.url) == host
        return Permit(host if within_site and host in self._typed_hosts else "")

    @property
    def online(self) -> bool:
        return self._current.settings.reader.enabled and not self._current.launch.offline

    def check_online(self) -> None:
        if self._current.launch.offline:
            raise NotAllowed(
                "Nothing is fetched under --offline.", "Only what is in the library can be read."
            )
        if not self.online:
            raise NotAllowed("Fetching pages is switched off.", "Set reader.enabled to true.")

    def count_fetch(self) -> None:
        """Count one page, however many redirects it takes, against the cap for this run."""
        self.check_online()
        cap = self._current.settings.reader.max_requests
        if cap is not None and self._fetches >= cap:
            raise NotAllowed(f"This run has reached its cap of {cap} fetches.", "Raise reader.max_requests.")
        self._fetches += 1

    def check_site(self, url: str, permit: Permit) -> None:
        """Apply the domain lists, which hold for saved copies too."""
        rules, host = self._current.settings.reader, host_of(url)
        if not is_web(url) or not _PLAIN_HOST.fullmatch(host):
            raise NotAllowed("Only valid http and https addresses are followed.")
        if covers(rules.blocked_domains, host):
            raise NotAllowed(f"{host} is blocked.", "To read it, remove it from reader.blocked_domains.")
        if rules.allowed_domains and not covers(rules.allowed_domains, host) and host != permit.service_host:
            raise NotAllowed(
                f"{host} is not an allowed site.", "To read it, add it to reader.allowed_domains."
            )

    def check_hop(self, url: str, permit: Permit) -> None:
        """Judge what can be told from the URL alone, before each request."""
        self.check_site(url, permit)
        if looks_private(host := host_of(url)):
            self.check_private(host, permit)

    def check_private(self, host: str, permit: Permit) -> None:
        """Refuse a host that is known to be private, unless the user has named it."""
        if not self.may_be_private(host, permit):
            raise PrivateAddress(host)

    def leads_inside(self, host: str, address: str) -> bool:
        """Whether the host is private, given an address that it was found at."""
        stands_in = self._current.settings.reader.fake_ip and is_fake(address) and not looks_private(host)
        return is_private(address) and not stands_in

    def check_peer(self, host: str, address: str, permit: Permit) -> None:
        """Judge a host by the address that was really connected to."""
        if self.leads_inside(host, address) and not self.may_be_private(host, permit):
            raise FakeAddress(host) if is_fake(address) else PrivateAddress(host)

    def contact_for(self, host: str) -> str:
        """The user's contact, if this host may be told it."""
        contact: str = self._current.settings.chosen.get(wikimedia.SETTING, "")
        return contact.strip() if covers(wikimedia.SITES, host) else ""

    def may_be_private(self, host: str, permit: Permit) -> bool:
        return host in (permit.typed_host, permit.service_host) or self._is_listed(host)

    def may_disclose(self, url: str) -> bool:
        """Whether a third party may be told this address. It may look the name up: call it off the loop."""
        host = host_of(url)
        if not is_web(url) or looks_private(host) or self._is_listed(host):
            return False
        try:
            # Behind a proxy, this machine's own resolver is neither to be trusted nor told.
            found = [] if proxy_for(url) else socket.getaddrinfo(host, None)
        except (OSError, UnicodeError, SeekreadError):
            return True
        return not any(self.leads_inside(host, str(address[0])) for *_, address in found)

    def _is_listed(self, host: str) -> bool:
        return covers(self._current.settings.reader.private_hosts, host)
