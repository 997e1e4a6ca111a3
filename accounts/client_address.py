"""A visitor's IP address, as far as trusted proxies vouch for it."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def is_trusted_proxy(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False


def client_address(request: HttpRequest) -> str:
    """Return the last untrusted address in the chain of proxies. Earlier ones may be forged."""
    address = request.META.get("REMOTE_ADDR", "")
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    with suppress(ValueError):
        while hops and is_trusted_proxy(address):
            address = str(ip_address(hops.pop().strip()))
    return _ipv6_subnet(address) if ":" in address else str(address)


def _ipv6_subnet(address: str) -> str:
    """Return the address's /64, all of which one subscriber can use."""
    parsed = IPv6Address(address)
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
