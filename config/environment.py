"""Turns the environment's strings into checked settings."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

DEFAULT_PORTS = {"http": 80, "https": 443}


def port(value: str) -> int:
    if not (value.isdecimal() and 0 < int(value) < 65536):
        raise ImproperlyConfigured(f"The port must be a number from 1 to 65535, not {value!r}.")
    return int(value)


def public_url(value: str) -> str:
    """The origin exactly as a browser will send it: lower case, ASCII, no default port, no slash."""
    if not value:
        return ""
    malformed = ImproperlyConfigured(
        f"The public URL must be an http or https address such as https://table.example.org, not {value!r}."
    )
    try:
        parts = urlsplit(value.strip())
        host, number = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise malformed from None
    if parts.scheme not in DEFAULT_PORTS or "@" in parts.netloc or not re.fullmatch(r"[a-z0-9.:-]+", host):
        raise malformed
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured(
            f"The public URL cannot have a path, and {value!r} has one. Give Ticktable a host name "
            "or a port of its own."
        )
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if number in (None, DEFAULT_PORTS[parts.scheme]) else f"{origin}:{number}"


def allowed_hosts(public: str, lan: bool, extra: list[str]) -> list[str]:
    hosts = [".localhost", "127.0.0.1", "[::1]", *(name.strip() for name in extra)]
    if public:
        hosts.append(re.sub(r":\d+$", "", urlsplit(public).netloc))
    # A laptop's LAN address and names change from one network to the next.
    return [*hosts, "*"] if lan else hosts


def sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, rather than fail when a read turns into a write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Unset it to use SQLite.")
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host/name."
        ) from None
    pool = {"min_size": 2, "max_size": 16, "timeout": 10}
    options = {"connect_timeout": 5, **database.get("OPTIONS", {}), "pool": pool}
    return {**database, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
