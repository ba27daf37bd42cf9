"""Which network addresses a URL may lead to."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Not public, although `is_global` says so in some or all Python releases.
_NOT_PUBLIC = [
    ip_network("168.63.129.16/32"),  # Azure's service for its own virtual machines
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2002::/16"),  # 6to4, a tunnel to any IPv4 address
    ip_network("3fff::/20"),  # documentation
]


def is_permitted(address: str, allowed: Iterable[Network] = ()) -> bool:
    """Whether a numeric address is public or lies in one of the allowed networks."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped is not None:
        parsed = parsed.ipv4_mapped
    return _is_public(parsed) or any(parsed in network for network in allowed)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        # An IPv6-only machine reaches every IPv4 site this way, so the prefix cannot be refused whole.
        return _is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _NOT_PUBLIC)
