"""Static files, served from where they lie and versioned by their content."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.templatetags.static import static as plain_url
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

COMPRESSIBLE = (".css", ".js", ".json", ".svg")
FOREVER = "max-age=31536000, public, immutable"


@dataclass
class Asset:
    content: bytes

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:12]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, mtime=0)


def _read(path: str) -> Asset | None:
    found = finders.find(path)
    return Asset(Path(found).read_bytes()) if found else None


_read_once = cache(_read)


def _asset(path: str) -> Asset | None:
    return _read(path) if settings.DEBUG else _read_once(path)


_plain_url = cache(plain_url)


def static(path: str) -> str:
    """A static file's URL, which changes whenever the file does."""
    asset = _asset(path)
    return f"{_plain_url(path)}?v={asset.version}" if asset else _plain_url(path)


class StaticMiddleware(ServeStaticMiddleware):  # type: ignore[misc]
    """Lets browsers keep a URL that `static` made, and sends it gzipped from memory."""

    async def __call__(self, request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        asset = _asset(path.removeprefix(self.static_prefix)) if path in self.files else None
        if not asset or request.method != "GET" or request.GET.get("v") != asset.version:
            response: HttpResponseBase = await super().__call__(request)
            return response
        if path.endswith(COMPRESSIBLE) and "gzip" in request.headers.get("Accept-Encoding", ""):
            kind = f"{self.media_types.get_type(path)}; charset=utf-8"
            headers = {"Content-Encoding": "gzip", "Content-Length": len(asset.gzipped)}
            response = HttpResponse(asset.gzipped, content_type=kind, headers=headers)
        else:
            response = await super().__call__(request)
        response["Cache-Control"] = FOREVER
        response["Vary"] = "Accept-Encoding"
        return response
