"""The backup file: a zip of a manifest and a database."""

import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.management import CommandError
from django.db import Error
from django.utils import timezone

from .databases import snapshot

FORMAT = 1
MANIFEST, DATABASE = "backup.json", "ticktable.sqlite3"
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError)


class _Header(msgspec.Struct):
    format: int


class Manifest(_Header):
    made: Annotated[datetime, msgspec.Meta(tz=True)]
    secret_key: Annotated[str, msgspec.Meta(min_length=1)]


@contextmanager
def reporting_errors(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, Error, sqlite3.Error) as error:
        raise CommandError(f"{what}: {getattr(error, 'strerror', None) or error}") from error


def new_path(label: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    with reporting_errors(f"The folder {folder} cannot be made"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{label}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"


def write(path: Path) -> Path:
    """Write a backup. It appears whole or not at all, and only its owner can read it."""
    manifest = Manifest(FORMAT, timezone.now(), settings.SECRET_KEY)
    with (
        reporting_errors(f"No backup could be written to {path}"),
        tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder,
    ):
        database, draft = Path(folder, DATABASE), Path(folder, "draft")
        snapshot(database)
        draft.touch(0o600)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, msgspec.json.encode(manifest))
                archive.write(database, DATABASE)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    return path


def newer_release_error(path: Path, evidence: str) -> CommandError:
    return CommandError(f"{path} is from a newer release ({evidence}). Upgrade Ticktable, then restore it.")


def unpack(path: Path, database: Path) -> Manifest:
    try:
        with reporting_errors(f"{path} cannot be read"), ZipFile(path) as archive:
            if "campaign.json" in archive.namelist():
                raise CommandError(f"{path} is one campaign, not a backup. Import it from the home page.")
            if MANIFEST not in archive.namelist():
                raise CommandError(f"{path} is not a Ticktable backup.")
            text = archive.read(MANIFEST)
            if (number := msgspec.json.decode(text, type=_Header).format) > FORMAT:
                raise newer_release_error(path, f"format {number}")
            with archive.open(DATABASE) as packed, database.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            return msgspec.json.decode(text, type=Manifest)
    except _DAMAGE as error:
        raise CommandError(f"{path} is damaged, or is not a Ticktable backup: {error}") from error
