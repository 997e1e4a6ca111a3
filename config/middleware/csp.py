"""The content security policy: this site's own files and sockets, nothing inline, no framing."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin


def _socket_sources(request: HttpRequest) -> list[str]:
    """Return this site's socket origins, which older Safari does not count as 'self'."""
    origins = {settings.PUBLIC_URL} if settings.PUBLIC_URL else set()
    with suppress(DisallowedHost):
        origins.add(f"{request.scheme}://{request.get_host()}")
    # The policy's grammar has no IPv6 addresses.
    return sorted("ws" + origin.removeprefix("http") for origin in origins if "[" not in origin)


class ContentPolicyMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Django's debugging pages are styled inline.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            connect = " ".join(["connect-src 'self'", *_socket_sources(request)])
            response.setdefault("Content-Security-Policy", f"{settings.CONTENT_SECURITY_POLICY}; {connect}")
        return response
