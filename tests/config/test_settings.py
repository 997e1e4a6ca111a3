"""Settings, the data folder and the secret key."""

import stat
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from combat.ops import data_folder
from config.cli import serve_environment
from config.settings import parsing
from tests.support.servers import ROOT, site_environment


def python(folder, *arguments):
    env = site_environment(TICKTABLE_DATA=str(folder))
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=True).stdout


def test_checking_writes_nothing(tmp_path):
    python(tmp_path / "data", "manage.py", "check")
    assert list(tmp_path.iterdir()) == []


def test_migrating_makes_a_private_key_that_lasts_and_a_durable_database(tmp_path):
    folder = tmp_path / "new" / "data"
    python(folder, "manage.py", "migrate")
    key = folder / "secret-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    show = """
from django.conf import settings as s
from django.db import connection
pragmas = [connection.cursor().execute(f"PRAGMA {p}").fetchone()[0] for p in ("journal_mode", "synchronous")]
print(s.SECRET_KEY, s.DEBUG, s.SCRIPTED_DICE, *pragmas)
"""
    assert python(folder, "-c", show).split() == [key.read_text().strip(), "False", "False", "wal", "2"]


def test_loading_the_asgi_application_makes_the_key(tmp_path):
    used = python(tmp_path, "-c", "import config.asgi, django.conf; print(django.conf.settings.SECRET_KEY)")
    assert used == (tmp_path / "secret-key").read_text()


def test_an_empty_key_file_is_explained(tmp_path, settings):
    settings.DATA_DIR, settings.SECRET_KEY_FILE = tmp_path, tmp_path / "secret-key"
    settings.SECRET_KEY_FILE.touch()
    with pytest.raises(ImproperlyConfigured, match="is empty"):
        data_folder.prepare()


def test_only_the_flags_given_reach_the_environment():
    assert serve_environment(["--lan", "--port=81", "--traceback"]) == {
        "TICKTABLE_LAN": "true",
        "TICKTABLE_PORT": "81",
    }


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Table.Test:443/", "https://table.test"),
        ("http://table.test:8080", "http://table.test:8080"),
        ("https://[::1]:8443", "https://[::1]:8443"),
        ("https://séra.test", "https://xn--sra-bma.test"),
    ],
)
def test_the_public_url_becomes_an_origin(given, origin):
    assert parsing.public_url(given) == origin


@pytest.mark.parametrize(
    "given",
    [
        "table.test",
        "ftp://table.test",
        "https://",
        "https://a b",
        "https://a:x",
        "https://u@a",
        "https://a/b",
    ],
)
def test_a_bad_public_url_is_refused(given):
    with pytest.raises(ImproperlyConfigured, match="public URL"):
        parsing.public_url(given)


def test_allowed_hosts():
    hosts = parsing.allowed_hosts("https://table.test:8443", False, [" other.test"])
    assert set(hosts) == {".localhost", "127.0.0.1", "[::1]", "table.test", "other.test"}
    assert "*" in parsing.allowed_hosts("", True, [])


def test_only_postgresql_urls_are_taken():
    with pytest.raises(ImproperlyConfigured, match="postgres://"):
        parsing.postgresql("mysql://localhost/x")
