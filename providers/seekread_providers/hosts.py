"""Which host an address names, and which sites that host belongs to."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def host_of(url: str) -> str:
    """The URL's host in lower-case ASCII, or "" where it has none or its port is impossible."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".") if parts.port != 0 else ""
        return host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return ""


def covers(sites: Iterable[str], host: str) -> bool:
    """Whether the host is one of the sites or a subdomain of one."""
    return any(host == site or host.endswith(f".{site}") for site in sites)


def is_private(host: str) -> bool:
    """Whether a name or literal address is on this machine or its own network. Nothing is looked up."""
    host = host.lower().strip("[]").rstrip(".")
    try:
        # `inet_aton` also reads the spellings that resolvers accept, such as 127.1 and 0x7f000001.
        address = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (OSError, ValueError):
        return f".{host}".endswith(_PRIVATE_SUFFIXES)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return not address.is_global or address.is_multicast


def is_loopback(host: str) -> bool:
    """Whether the name or literal address means whichever machine it is used on."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")
