"""Reading a stranger's zip file within limits."""

import re
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from combat.services.core.errors import Malformed
from combat.services.core.scene_file import explain_invalid

MB = 2**20
LARGEST_FILE, LARGEST_UNPACKED, LARGEST_PART = 200 * MB, 1024 * MB, 50 * MB
LONGEST_LINE = 8 * MB
MOST_LINES = 200_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError, OverflowError)
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


@contextmanager
def errors_at(where: str) -> Iterator[None]:
    """Report whatever is wrong in this block with its place in the file."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise Malformed(str(explain_invalid(error)), where) from None
    except (Malformed, msgspec.DecodeError, UnicodeError) as error:
        raise Malformed(str(error), where) from None
    except RecursionError:
        raise Malformed("it is nested too deeply", where) from None


def refuse_nul(json: bytes) -> bytes:
    """Refuse JSON with a NUL, which PostgreSQL would refuse, perhaps only in a later command."""
    if b"\\u0000" in json and _NUL.search(json):
        raise Malformed("it has a NUL character, which can't be stored")
    return json


class LimitedZip:
    """A zip within limits. No part can unpack to more than its stated size, so those bound the work."""

    def __init__(self, file: IO[bytes]) -> None:
        if file.seek(0, SEEK_END) > LARGEST_FILE:
            raise Malformed(f"a campaign file may be {LARGEST_FILE // MB} MB at most")
        try:
            self._zip = ZipFile(file)
        except _DAMAGE:
            raise Malformed("that isn't a zip file, or it is damaged") from None
        parts = self._zip.infolist()
        if sum(each.file_size for each in parts) > LARGEST_UNPACKED:
            raise Malformed(f"a campaign file may unpack to {LARGEST_UNPACKED // MB:,} MB at most")
        # Python unpacks the other methods without any bound. The lowest flag means a password.
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or each.flag_bits & 1 for each in parts):
            raise Malformed("the zip has a password, or a kind of compression other than Deflate")
        self._names, self._lines_left = set(self._zip.namelist()), MOST_LINES

    @contextmanager
    def _open(self, path: str) -> Iterator[IO[bytes]]:
        if path not in self._names:
            raise Malformed(f"the zip lacks {path}")
        try:
            with self._zip.open(path) as part:
                yield part
        except Malformed:
            raise
        except _DAMAGE:
            raise Malformed(f"{path} is damaged") from None

    def read(self, path: str) -> bytes:
        with self._open(path) as part:
            data = part.read(LARGEST_PART + 1)
        if len(data) > LARGEST_PART:
            raise Malformed(f"{path} may be {LARGEST_PART // MB} MB at most")
        return data

    def lines(self, path: str) -> Iterator[tuple[str, bytes]]:
        """Yield each line, with words for where it is."""
        with self._open(path) as part:
            for number, line in enumerate(iter(lambda: part.readline(LONGEST_LINE + 1), b""), 1):
                where = f"{path}, line {number}"
                self._lines_left -= 1
                if len(line) > LONGEST_LINE:
                    raise Malformed(f"a line may be {LONGEST_LINE // MB} MB at most", where)
                if self._lines_left < 0:
                    raise Malformed(f"a campaign file may have {MOST_LINES:,} entries and posts at most")
                yield where, line

    def check_parts(self) -> None:
        """Read every part, for the limits alone."""
        for path in self._zip.namelist():
            if path.endswith(".jsonl"):
                deque(self.lines(path), maxlen=0)
            else:
                self.read(path)
