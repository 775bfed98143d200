"""Which machines the crawler may connect to."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from app.errors import ForbiddenError

Ranges = Sequence[IPv4Network | IPv6Network]

# Some versions of Python call these global, though they lead into the local network, or wrap an
# IPv4 address that may.
_NOT_PUBLIC = [
    ip_network(block)
    for block in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]
_GLOBAL_UNICAST = ip_network("2000::/3")
_TRANSLATED = ip_network("64:ff9b::/96")


def is_allowed(address: str, allowed: Ranges = ()) -> bool:
    """Whether an IP address is public, or lies in a range that the operator has allowed."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped or ip in _TRANSLATED):
        ip = ip_address(ip.packed[-4:])
    if any(ip in block for block in allowed):
        return True
    if ip.is_multicast or (ip.version == 6 and ip not in _GLOBAL_UNICAST):
        return False
    return ip.is_global and not any(ip in block for block in _NOT_PUBLIC)


def resolve(host: str, port: int, allowed: Ranges) -> list[str]:
    """The host's permitted addresses.

    The caller connects to these and never to the name, so a second DNS answer has no say.
    """
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(answer[4][0]) for answer in answers]
    if permitted := [address for address in addresses if is_allowed(address, allowed)]:
        return permitted
    raise ForbiddenError(
        f"{host} has a private or local address, which the crawler does not visit. "
        "The operator can allow a range with ABOUTNESS_CRAWL_ALLOWED_RANGES."
    )
