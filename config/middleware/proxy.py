"""Tells visitors who came by the public https address from those who came directly."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin

from accounts.client_address import is_trusted_proxy


def came_by_public_https(request: HttpRequest) -> bool:
    """Whether any header points to the public address. Proxies differ in which they pass on.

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


def _came_by_plain_http(request: HttpRequest) -> bool:
    """Whether a trusted proxy says so. One behind a tunnel would say it of every visitor."""
    return request.headers.get("X-Forwarded-Proto") == "http" and is_trusted_proxy(
        request.META.get("REMOTE_ADDR", "")
    )


def _hsts_is_safe() -> bool:
    """Whether the host name serves https alone: HSTS would also shut any plain port beside it."""
    public = urlsplit(settings.PUBLIC_URL)
    return public.port is None and public.hostname != "localhost"


class PublicAddressMiddleware(MiddlewareMixin):
    """Insists on https visitor by visitor, so that the GM can still sign in over plain HTTP at home."""

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        if came_by_public_https(request):
            if _came_by_plain_http(request):
                return HttpResponseRedirect(
                    settings.PUBLIC_URL + "/" + request.get_full_path().lstrip("/"), preserve_request=True
                )
            request.META["ticktable.scheme"] = "https"
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        for cookie in response.cookies.values():
            cookie["secure"] = request.is_secure()
        if not _hsts_is_safe():
            del response["Strict-Transport-Security"]
        return response
