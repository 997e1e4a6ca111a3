"""Where a visitor is, as far as that can be believed."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def is_trusted_proxy(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False


def visitor_address(request: HttpRequest) -> str:
    """Each proxy appends the address that called it. All before the last stranger's may be made up."""
    address = request.META.get("REMOTE_ADDR", "")
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    with suppress(ValueError):
        while hops and is_trusted_proxy(address):
            address = str(ip_address(hops.pop().strip()))
    return _household(address) if ":" in address else str(address)


def _household(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    parsed = IPv6Address(address)
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
