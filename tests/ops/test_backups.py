"""Backing up, restoring and migrating a copy of the frozen site."""

import json
import sqlite3
import stat
from contextlib import closing
from datetime import timedelta
from io import StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Campaign, Seat, User
from benchmarks.seeding import seed
from combat.models import Awaiting, Blob, Character, Entry, Picture, Preparation, SeatDrafts, Writing
from combat.ops import startup
from combat.ops.backups import restoring
from combat.ops.backups.archive import DATABASE, MANIFEST
from combat.ops.backups.databases import Schema
from tests.frozen.thawing import FROZEN, SITE, frozen_game
from tests.support.commands import run_command
from tests.support.servers import postgres_server
from tests.support.tables import scene_file

pytestmark = pytest.mark.usefixtures("frozen_site")

BACKUP = FROZEN / "backup.zip"
FROM_THE_FUTURE = (
    "INSERT INTO django_migrations (app, name, applied) VALUES ('combat', '9999_x', '2100-01-01')"
)


def command_output(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


def dump_database():
    return list(connection.connection.iterdump())


def altered_backup(folder, sql="", spoil=bytes, **changes):
    with ZipFile(BACKUP) as archive:
        manifest, database = json.loads(archive.read(MANIFEST)), archive.extract(DATABASE, folder / "parts")
    with closing(sqlite3.connect(database)) as copy:
        copy.executescript(sql)
    with ZipFile(folder / "altered.zip", "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest | changes))
        archive.writestr(DATABASE, spoil((folder / "parts" / DATABASE).read_bytes()))
    return folder / "altered.zip"


def corrupted_backup(folder, change):
    (folder / "written.zip").write_bytes(change(BACKUP.read_bytes()))
    return folder / "written.zip"


def test_the_frozen_backup_is_restored_and_what_it_replaced_can_come_back(settings):
    Picture.objects.all().delete()
    Campaign.objects.update(name="Since renamed")
    settings.SECRET_KEY_FILE.write_text("another key")
    kept = command_output("restore", BACKUP, "--yes").split()[-1]
    assert settings.SECRET_KEY_FILE.read_text().strip() == SITE["secret_key"]
    assert stat.S_IMODE(settings.SECRET_KEY_FILE.stat().st_mode) == 0o600
    assert Picture.objects.get().data[8:12] == b"WEBP"
    game = frozen_game("warehouse")
    game.gm.client.force_login(game.gm.seat.user)
    game.gm.answer("dodge", "dodge")
    assert game["Maelis"].hp == 64
    command_output("restore", kept, "--yes")
    assert (Campaign.objects.first().name, settings.SECRET_KEY) == ("Since renamed", "another key")


def test_ids_are_not_used_again_and_timers_keep_the_time_left(tmp_path):
    made = timezone.now() - timedelta(days=3)
    lost = Campaign.objects.create(name="Made since")
    sql = f"UPDATE combat_awaiting SET deadline = '{made + timedelta(hours=2):%Y-%m-%d %H:%M:%S}'"
    command_output("restore", altered_backup(tmp_path, sql, made=made.isoformat()), "--yes")
    assert Campaign.objects.create(name="New").pk > lost.pk
    assert timedelta(hours=1) < Awaiting.objects.first().deadline - timezone.now() < timedelta(hours=2)


def test_a_bad_file_is_refused_and_changes_nothing(tmp_path):
    before = dump_database()
    for make, words in [
        (lambda: tmp_path / "missing.zip", "cannot be read: No such file"),
        (lambda: FROZEN / "site.json", "not a Ticktable backup"),
        (lambda: FROZEN / "ford.zip", "one campaign, not a backup"),
        (lambda: corrupted_backup(tmp_path, lambda data: data[:-2000]), "is damaged"),
        (
            lambda: corrupted_backup(tmp_path, lambda data: data[:9000] + bytes(50) + data[9050:]),
            "is damaged",
        ),
        (lambda: altered_backup(tmp_path, format=2), r"newer release \(format 2"),
        (lambda: altered_backup(tmp_path, secret_key=""), "is damaged"),
        (lambda: altered_backup(tmp_path, FROM_THE_FUTURE), r"newer release \(migration combat.9999_x"),
        (lambda: altered_backup(tmp_path, spoil=lambda data: data[:20_000]), "is damaged"),
        (lambda: altered_backup(tmp_path, spoil=lambda data: b""), "holds no Ticktable database"),
        (lambda: altered_backup(tmp_path, "DELETE FROM accounts_user"), "is damaged"),
    ]:
        with pytest.raises(CommandError, match=words):
            command_output("restore", make(), "--yes")
    assert dump_database() == before


def test_a_restore_that_fails_at_its_commit_changes_nothing(tmp_path, settings):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE other (id REFERENCES accounts_campaign DEFERRABLE INITIALLY DEFERRED)")
        cursor.execute("INSERT INTO other VALUES (%s)", [Campaign.objects.create(name="Made since").pk])
    before = dump_database()
    with pytest.raises(CommandError, match="Nothing was restored: FOREIGN KEY"):
        command_output("restore", altered_backup(tmp_path, secret_key="another key"), "--yes")
    assert dump_database() == before
    assert settings.SECRET_KEY_FILE.read_text().strip() == SITE["secret_key"]


@pytest.mark.parametrize(
    ("terminal", "typed", "words"), [(False, "yes\n", "no terminal"), (True, "no\n", "Nothing was restored")]
)
def test_restore_asks_first(monkeypatch, terminal, typed, words):
    monkeypatch.setattr("sys.stdin", keyboard := StringIO(f"{typed}yes\n"))
    keyboard.isatty = lambda: terminal
    Campaign.objects.create(name="Made since")
    with pytest.raises(CommandError, match=words):
        command_output("restore", BACKUP)
    assert Campaign.objects.count() == 4
    keyboard.isatty = lambda: True
    assert "Restored 3 campaigns" in command_output("restore", BACKUP)
    assert Campaign.objects.count() == 3


def test_a_key_in_the_environment_stays_and_is_warned_of(settings):
    settings.SECRET_KEY_FILE, settings.SECRET_KEY = None, "from the environment"
    assert "everyone is signed out" in command_output("restore", BACKUP, "--yes")
    assert settings.SECRET_KEY == "from the environment"


def test_a_backup_overwrites_nothing(frozen_site, tmp_path):
    with pytest.raises(CommandError, match="exists already"):
        command_output("backup", frozen_site)
    with pytest.raises(CommandError, match="No backup could be written"):
        command_output("backup", tmp_path / "nowhere" / "backup.zip")
    assert f"Backed up to {tmp_path / 'backups'}" in command_output("backup")


def test_migrating_backs_up_first_and_that_older_backup_restores(tmp_path, capsys):
    def kept():
        return sorted((tmp_path / "backups").glob("before-migration-*"))

    command_output("migrate", "combat", "0008")
    for each in kept():
        each.unlink()
    for number in range(7):
        (tmp_path / "backups" / f"before-migration-{number:03}-old.zip").touch()
    startup.migrate()
    *older, latest = kept()
    assert [each.name.split("-")[2] for each in older] == ["003", "004", "005", "006"]
    assert str(latest) in capsys.readouterr().out
    startup.migrate()
    assert kept() == [*older, latest]
    command_output("restore", latest, "--yes")
    assert not Schema(connection).pending
    assert "Mist on the water." in frozen_game("ford").tam.text


def test_a_newer_database_is_refused_with_a_hint():
    connection.cursor().execute(FROM_THE_FUTURE)
    for attempt in (startup.migrate, lambda: command_output("restore", BACKUP, "--yes")):
        with pytest.raises(CommandError, match=r"(?s)newer release.*Install that release again"):
            attempt()


def test_a_backup_neither_waits_for_a_writer_nor_sees_its_unfinished_work(tmp_path):
    connection.cursor().execute("PRAGMA journal_mode=WAL")
    with transaction.atomic():
        Campaign.objects.update(name="Unfinished")
        command_output("backup", tmp_path / "backup.zip")
    with restoring.open_backup(tmp_path / "backup.zip") as backup, backup.database.cursor() as cursor:
        assert cursor.execute("SELECT name FROM accounts_campaign").fetchall() == [("A campaign",)] * 3


def test_a_site_moves_up_to_postgresql_with_every_row(tmp_path):
    def rows(file):
        with restoring.open_backup(file) as backup:
            return {
                model: list(
                    model.objects.order_by("pk")
                    .values_list()
                    .query.get_compiler(connection=backup.database)
                    .results_iter()
                )
                for model in (
                    User,
                    Seat,
                    Character,
                    Entry,
                    Blob,
                    Awaiting,
                    SeatDrafts,
                    Writing,
                    Picture,
                    Preparation,
                )
            }

    with postgres_server() as server:
        variables = {"DATABASE_URL": server.url, "TICKTABLE_DATA": str(tmp_path / "club")}
        run_command("restore", BACKUP, **variables)
        # Its new rows need ids beyond the restored ones.
        seed(variables, [scene_file()])
        run_command("backup", tmp_path / "club.zip", **variables)
    before, after = rows(BACKUP), rows(tmp_path / "club.zip")
    assert len(after[Entry]) == len(before[Entry]) + 1
    for model, old in before.items():
        assert old, model
        assert all(row in after[model] for row in old), model


def test_a_site_that_has_moved_to_postgresql_is_not_backed_up_from_its_old_file(tmp_path):
    with postgres_server() as server:
        run_command("restore", BACKUP, DATABASE_URL=server.url, TICKTABLE_DATA=str(tmp_path))
    with pytest.raises(CommandError, match="has moved to PostgreSQL"):
        command_output("backup", tmp_path / "stale.zip")
    assert not (tmp_path / "stale.zip").exists()
    startup.migrate()
    assert "Backed up" in command_output("backup", tmp_path / "moved-back.zip")
