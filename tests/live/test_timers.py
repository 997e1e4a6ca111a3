from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

from django.db import connection
from django.utils import timezone

from combat.live.timers import fire_due
from combat.models import Awaiting
from tests.support.sheets import Editor
from tests.support.tables import SeatClient, ford, warehouse


def set_timers(game):
    game.gm.do("timers", declaring=2, declaring_unit="days", answering=30, answering_unit="seconds")


def let_time_run_out():
    Awaiting.objects.exclude(deadline=None).update(deadline=timezone.now())
    fire_due(Event())


def test_only_players_are_timed_and_not_before_their_time(game):
    set_timers(game)
    fire_due(Event())
    waits = {each.who: each.deadline for each in game.table.current.awaiting}
    assert waits[game.ids["Maelis"]] is None
    assert abs(waits[game.ids["Séra"]] - timezone.now() - timedelta(days=2)) < timedelta(minutes=1)


def test_a_declaration_falls_back_on_holding_and_a_question_on_the_standing_order(game):
    game.osseur.do("orders", who="Osseur", ranged="dodge", ask_first=1)
    set_timers(game)
    game.sera.do("add", who="Séra", do="attack", target="Osseur")
    game.sera.do("declare", who="Séra")
    game.gm.do("seal_all")
    let_time_run_out()
    assert "Séra attacks Osseur" in game.osseur.text
    let_time_run_out()
    assert (game.state.tick, game["Osseur"].left.dodges) == (2, 0)
    assert game.spectator.text.count("Time runs out for Osseur.") >= 2


def test_a_character_who_changes_hands_gains_or_loses_a_deadline(game):
    def deadline(name):
        return next(each.deadline for each in game.table.current.awaiting if each.who == game.ids[name])

    set_timers(game)
    osseurs, sheet = deadline("Osseur"), f"characters/{game.ids['Séra']}/"
    Editor(game.gm, sheet).save({"player": ""})
    assert deadline("Séra") is None
    Editor(game.gm, sheet).save({"player": game.sera.seat.pk})
    assert deadline("Séra")
    Editor(game.gm, sheet).save({"player": ""})
    SeatClient(game, "Ana", "player").do("claim", who="Séra")
    assert deadline("Séra")
    assert deadline("Osseur") == osseurs


def test_a_pause_stops_the_timers(game):
    set_timers(game)
    game.gm.do("pause", on=1)
    let_time_run_out()
    assert not game.state.declarations
    game.gm.do("pause")
    let_time_run_out()
    assert len(game.state.declarations) == 2


def test_a_cypher_defence_is_rolled_and_accepted_in_time(db):
    game = ford()
    set_timers(game)
    game.gm.do("assail", who="Reaver", target="Tam", stat="speed")
    let_time_run_out()
    let_time_run_out()
    assert not game.state.cards


def test_the_gm_answers_or_calls_time_from_the_dashboard(game):
    assert "Declare for Séra" in game.gm.do("dashboard", on=1).html.replace("&#39;", "'")
    game.gm.do("awaited", token=game.token)
    assert f'id="draft-{game.ids["Séra"]}"' in game.gm.html
    game.gm.do("awaited", token=game.token, run_out=1)
    assert list(game.state.declarations) == [game.ids["Séra"]]


def test_a_timer_fires_once_however_many_run_it(transactional_db):
    game = warehouse()
    set_timers(game)
    Awaiting.objects.exclude(deadline=None).update(deadline=timezone.now())

    def run(_):
        try:
            fire_due(Event())
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    assert game.table.current.encounter.entries.filter(author="The timer").count() == 2
