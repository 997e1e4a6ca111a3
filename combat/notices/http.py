"""One POST to an address that a user gave."""

import re
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from .base import DeliveryError

# Narrower than a URL may be, so that no two parsers can disagree about its host.
_URL = re.compile(r"(https?://[a-z0-9.:\[\]-]+)(/[\w./~%?&=:+@-]*)", re.ASCII | re.IGNORECASE)


def split(url: str) -> tuple[str, str] | None:
    """Return a URL's origin, as the settings spell it, and the rest. None if it is malformed."""
    match = _URL.fullmatch(url)
    if not match:
        return None
    origin = match[1].lower()
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80"), match[2]


def post(origin: str, path: str, body: bytes, headers: dict[str, str], service: str, timeout: float) -> int:
    """Send a POST and return its status. No redirect is followed, and the answer's body isn't read."""
    connect = HTTPSConnection if origin.startswith("https:") else HTTPConnection
    try:
        with closing(connect(urlsplit(origin).netloc, timeout=timeout)) as connection:
            connection.request("POST", path, body, {**headers, "User-Agent": "Ticktable"})
            with connection.getresponse() as response:
                return response.status
    except TimeoutError as error:
        raise DeliveryError(f"{service} did not answer in time.") from error
    except (OSError, HTTPException) as error:
        raise DeliveryError(f"{service} could not be reached.") from error
