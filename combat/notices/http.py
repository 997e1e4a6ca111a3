"""One POST to an address that a user gave."""

import re
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from .transport import Undelivered

# Narrower than a URL may be, so that no two parsers can disagree about its host.
_URL = re.compile(r"(https?://[a-z0-9.:\[\]-]+)(/[\w./~%?&=:+@-]*)", re.ASCII | re.IGNORECASE)


def split(url: str) -> tuple[str, str] | None:
    """The origin, written as the settings write it, and the rest of the URL."""
    match = _URL.fullmatch(url)
    if not match:
        return None
    origin = match[1].lower()
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80"), match[2]


def post(origin: str, path: str, body: bytes, headers: dict[str, str], whom: str, timeout: float) -> int:
    """Gives the status. http.client follows no redirect, and the answer's body is never read."""
    connect = HTTPSConnection if origin.startswith("https:") else HTTPConnection
    try:
        with closing(connect(urlsplit(origin).netloc, timeout=timeout)) as connection:
            connection.request("POST", path, body, {**headers, "User-Agent": "Ticktable"})
            with connection.getresponse() as response:
                return response.status
    except TimeoutError as error:
        raise Undelivered(f"{whom} did not answer in time.") from error
    except (OSError, HTTPException) as error:
        raise Undelivered(f"{whom} could not be reached.") from error
