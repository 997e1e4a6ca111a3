"""Each check of the faults benchmark passes sound play, and catches a fault planted in the server."""

from dataclasses import replace

import pytest
from django.db import transaction

from accounts.models import new_key
from benchmarks import faults, faults_audit
from benchmarks.faults_page import Page
from benchmarks.faults_tab import Sent
from combat.live import journal, render
from combat.screens.view import PageState
from tests.support.tables import Game

PRESSES = {
    "wound": {"op": "hp", "hp": "-1"},
    "post": {"op": "post", "text": "A word"},
    "tap": {"op": "add", "do": "general", "text": "Shout"},
}


@pytest.fixture
def sturdy(db):
    return Game(faults.scenes()[0])


def sent_twice(game, kind):
    press = Sent("Gil", {**PRESSES[kind], "who": game.ids["Brant"]}, sendings=2, receipts=2, ok=True)
    fields = dict(press.fields)
    name = fields.pop("op")
    for _ in range(2):
        game.gm.do(name, id=press.id, **fields)
    return press


def verdict(game, press):
    return faults_audit.judge([press], faults_audit.held_at(game.table), game.ids["Brant"])


@pytest.mark.parametrize("kind", PRESSES)
def test_an_acknowledgement_with_no_commit_counts_as_lost(sturdy, kind):
    with transaction.atomic():
        press = sent_twice(sturdy, kind)
        assert verdict(sturdy, press) == {"lost": 0, "doubled": 0}
        transaction.set_rollback(True)
    assert verdict(sturdy, press)["lost"]


@pytest.mark.parametrize(("kind", "effects"), [("wound", 1), ("post", 1), ("tap", 1)])
def test_a_server_that_forgets_ids_counts_as_doubled(sturdy, monkeypatch, kind, effects):
    decide = journal.decide

    def under_a_new_id(table, author, command):
        return decide(table, replace(author, command_id=new_key()), command)

    monkeypatch.setattr("combat.live.press_results.record", lambda *arguments: None)
    monkeypatch.setattr(journal, "decide", under_a_new_id)
    assert verdict(sturdy, sent_twice(sturdy, kind))["doubled"] == effects


@pytest.mark.parametrize("dropped", [None, "wound", "post"])
def test_a_push_that_never_arrives_counts_as_diverged(sturdy, dropped):
    def pushed(shown):
        return shown.advance(render.render_view(sturdy.table, sturdy.gm.seat, {}))

    page, fresh, shown = Page(), Page(), PageState()
    page.swap(pushed(shown))
    for kind in ("wound", "post", "tap"):
        sent_twice(sturdy, kind)
        html = pushed(shown)
        page.swap("" if kind == dropped else html)
    fresh.swap(pushed(PageState()))
    assert page.matches(fresh) == (dropped is None)
