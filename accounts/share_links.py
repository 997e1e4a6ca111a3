"""Links that work on somebody else's device."""

import ipaddress
import socket
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def share_url(request: HttpRequest, path: str) -> str:
    """Return an absolute link to send to friends."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    host, port = split_domain_port(request.get_host())
    lan = lan_origin(int(port or 80)) if _is_loopback(host) else None
    return f"{lan}{path}" if lan else f"{request.scheme}://{request.get_host()}{path}"


def only_local(request: HttpRequest) -> bool:
    """Whether the links of `share_url` work on this computer alone."""
    return _is_loopback(urlsplit(share_url(request, "/")).hostname or "")


def lan_origin(port: int) -> str | None:
    """Return the site's origin on the local network, or None if it isn't open to that."""
    address = settings.LAN and (settings.LAN_ADDRESS or _own_address())
    return f"http://{address}:{port}" if address else None


def _own_address() -> str | None:
    # Connecting a UDP socket sends nothing; it only picks the route. 192.0.2.1 is reserved for examples.
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))
            address: str = probe.getsockname()[0]
    except OSError:
        return None
    return None if _is_loopback(address) else address


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
