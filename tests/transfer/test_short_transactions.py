"""Imports do their work outside transactions, and leave nothing to see until they are whole."""

import sys
from datetime import timedelta
from io import BytesIO

import pytest
from django.db import connection
from django.db.models import QuerySet
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts.models import Campaign, User
from combat.models import Blob, Character, Entry, UnfinishedImport
from combat.models.table import Table
from combat.transfer import import_plan
from combat.transfer.campaign_file import importing
from tests.support.import_page import confirm, empty_campaign, import_file, preview
from tests.support.large_inputs import long_roster, with_more_fights

pytestmark = pytest.mark.django_db


def before_each_call(monkeypatch, owner, name, action):
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: (action(), original(*arguments))[1])


@pytest.fixture
def campaign_file(game):
    game.gm.do("hp", who="Brant", hp="-1")
    return with_more_fights(game.gm.client.get(f"{game.url}export").content, fights=2, entries=120)


@pytest.mark.parametrize("known", [0, 100])
def test_a_roster_is_read_outside_the_transaction_and_written_in_bulk(monkeypatch, known):
    game, outside, depths = empty_campaign(), len(connection.atomic_blocks), set()
    import_file(game, long_roster(known + 1).replace(",3,", ",9,"))
    page = preview(game, long_roster(200))
    before_each_call(
        monkeypatch, import_plan, "read_alone", lambda: depths.add(len(connection.atomic_blocks))
    )
    with CaptureQueriesContext(connection) as queries:
        assert confirm(game, page).status_code == 302
    assert depths == {outside}
    assert len(queries) < 30
    assert [each.sheet["level"] for each in game.campaign.characters.all()] == [3] * 200


def test_a_sheet_that_changes_while_a_roster_is_being_read_stops_the_whole_import(monkeypatch):
    game = empty_campaign()
    import_file(game, long_roster(1))
    page, sheet = preview(game, long_roster(2)), Character.objects.get().sheet | {"speed": 35}
    before_each_call(monkeypatch, import_plan, "read_alone", lambda: Character.objects.update(sheet=sheet))
    assert "has changed since the preview" in confirm(game, page).text
    assert Character.objects.get().sheet == sheet


def test_a_campaign_file_is_written_in_batches_and_shown_only_at_the_end(game, campaign_file, monkeypatch):
    user, outside, batches = game.gm.user, len(connection.atomic_blocks), []
    bulk_create = QuerySet.bulk_create

    def watched(queryset, rows, **options):
        if queryset.model is Entry:
            batches.append((len(rows), len(connection.atomic_blocks) - outside, user.seats.count()))
        return bulk_create(queryset, rows, **options)

    monkeypatch.setattr(QuerySet, "bulk_create", watched)
    guests = User.objects.count()
    seat = importing.import_campaign_file(BytesIO(campaign_file), user)
    assert batches == [(100, 1, 1), (20, 1, 1)] * 2
    assert seat in user.seats.all()
    assert User.objects.count() == guests + seat.campaign.seats.count() - 1
    assert not UnfinishedImport.objects.exists()


def test_an_interrupted_import_is_never_seen_and_is_later_deleted(game, campaign_file, monkeypatch):
    users = User.objects.count()
    before_each_call(monkeypatch, importing, "build_summary", sys.exit)
    with pytest.raises(SystemExit):
        importing.import_campaign_file(BytesIO(campaign_file), game.gm.user)
    assert list(game.gm.user.seats.all()) == [game.gm.seat]
    importing.delete_abandoned_imports()
    assert Campaign.objects.count() == 2
    Campaign.objects.update(created=timezone.now() - timedelta(days=1))
    importing.delete_abandoned_imports()
    assert (list(Campaign.objects.all()), User.objects.count()) == ([game.campaign], users)


def test_an_import_outlives_a_sweep_of_its_sheets(game, campaign_file, monkeypatch):
    game.campaign.delete()
    insert = importing.insert_in_batches

    def insert_and_sweep(rows, **options):
        insert(rows, **options)
        if not Entry.objects.filter(encounter__version__gt=0).exists():
            Blob.objects.all().delete()

    monkeypatch.setattr(importing, "insert_in_batches", insert_and_sweep)
    seat = importing.import_campaign_file(BytesIO(campaign_file), game.gm.user)
    sheets = {each.shared_sheet.digest for each in Table.load(seat.campaign_id).current.state.present}
    assert sheets < set(Blob.objects.values_list("pk", flat=True))


def test_deleting_a_campaign_reads_no_journal_in_its_transaction(game):
    with CaptureQueriesContext(connection) as queries:
        game.campaign.delete()
    assert not [each for each in queries if each["sql"].startswith('SELECT "combat_entry"')]


def test_showing_a_form_begins_no_transaction(game):
    client = game.gm.client
    preparation = client.post(f"{game.url}encounters/", {"do": "new"}).url
    pages = [
        preparation,
        reverse("campaign", args=[game.campaign.key]),
        reverse("house_rules", args=[game.campaign.key]),
    ]
    with CaptureQueriesContext(connection) as queries:
        assert [client.get(page).status_code for page in pages] == [200] * 3
        assert Client().get(reverse("join", args=[game.campaign.invitation])).status_code == 200
    assert not [each for each in queries if "SAVEPOINT" in each["sql"]]
