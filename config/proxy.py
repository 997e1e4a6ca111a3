"""Tells visitors who came by the public https address from those who came directly."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin


def came_by_public_https(request: HttpRequest) -> bool:
    """Proxies differ in what they pass on, so any one sign will do.

    The browser's own Origin is on every POST, and so on every request that signs someone in.
    Forging a sign gains nothing: it only makes the forger's own cookies Secure.
    """
    if not settings.PUBLIC_URL.startswith("https://"):
        return False
    public, headers = urlsplit(settings.PUBLIC_URL), request.headers
    hosts = {headers.get("Host", "").lower(), headers.get("X-Forwarded-Host", "").lower()}
    return (
        bool(hosts & {public.netloc, public.hostname})
        or headers.get("X-Forwarded-Proto", "").startswith("https")
        or headers.get("Origin") == settings.PUBLIC_URL
        or headers.get("Referer", "").startswith(settings.PUBLIC_URL + "/")
    )


class PublicAddressMiddleware(MiddlewareMixin):
    """Makes cookies Secure visitor by visitor, so that the GM can still sign in over plain HTTP at home."""

    def process_request(self, request: HttpRequest) -> None:
        if came_by_public_https(request):
            request.META["ticktable.scheme"] = "https"

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response
