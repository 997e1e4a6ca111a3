"""Relive, and the rulesets' examples."""

import re

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.live import journal
from combat.models import Entry
from combat.rulesets.registry import WEB_RULESETS
from combat.screens.relive import example_steps
from combat.services.core.interfaces import GM
from combat.services.core.knowledge import build_knowledge
from combat.services.rulesets import RULESETS, read_scene
from tests.support.servers import ROOT
from tests.support.tables import ford, play_to_dodge_prompt, scene_file, text_of, warehouse

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scripted(settings):
    settings.SCRIPTED_DICE = True


def relive_url(game):
    return f"{game.url}fights/{game.campaign.encounters.earliest('id').key}/relive/"


def stepper(client, url, step):
    page = client.get(url, {"step": step}).text
    return page[page.index('<div id="stepper"') : page.index("<noscript>")]


def all_steps(seat_client):
    """Every step, with the combatants' ids numbered, so that two fights can be compared."""
    url = relive_url(seat_client.game)
    count = int(re.search(r"Step 1 of (\d+)", stepper(seat_client.client, url, 1))[1])
    steps = [stepper(seat_client.client, url, step) for step in range(1, count + 1)]
    for number, who in enumerate(dict.fromkeys(re.findall(r'id="combatant-([\w-]+)"', "".join(steps)))):
        steps = [step.replace(who, f"who{number}") for step in steps]
    return steps


def hp(step, name):
    return int(re.search(rf'<article[^>]*aria-label="{name}".*?class="hp"><b>(\d+)', step, re.DOTALL)[1])


def first_tick(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    return game


def test_each_step_has_the_map_trackers_and_lines_of_its_time():
    game = first_tick(warehouse())
    steps = all_steps(game.sera)
    assert [hp(step, "Maelis") for step in steps] == [80, 80, 80, 71, 64]
    assert "Séra speaks first" in steps[1]
    assert "speaks first" not in steps[2]
    assert "translate(60 100)" in steps[1]
    assert "translate(60 100)" not in steps[2]
    assert "Maelis takes 7" in steps[4]


@pytest.mark.parametrize("make", [warehouse, ford])
def test_nothing_can_be_pressed_from_it_and_the_finale_links_to_it(make):
    game = make()
    game.gm.do("end")
    assert not re.search(r"<form|hx-post|away", "".join(all_steps(game.gm)))
    for seat_client in (game.gm, game.spectator):
        assert f'href="{relive_url(game)}"' in seat_client.html


def test_what_was_undone_is_left_out():
    game = warehouse()
    game.gm.do("hp", who="Brant", hp="33")
    assert hp(all_steps(game.sera)[-1], "Brant") == 33
    game.gm.undo()
    assert [hp(step, "Brant") for step in all_steps(game.sera)] == [120, 120]


def test_a_result_under_review_is_no_step_yet():
    game = warehouse()
    game.campaign.encounters.update(review=True)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    assert hp(all_steps(game.gm)[-1], "Maelis") == 71
    assert {hp(step, "Maelis") for step in all_steps(game.sera)} == {80}


def test_twin_fights_that_differ_only_in_secrets_look_alike():
    plain, twin = warehouse(secret=True), warehouse(secret=True)
    twin.gm.do("reinforce", model="Brant", squares="T14", hidden=1, reason="An ambush")
    twin.gm.do("place", who="Brant 2", squares="T12")
    twin.gm.do("hp", who="Brant", hp="119", private=1)
    twin.sera.do("post", text="Psst", to=twin.gm.seat.pk)
    for game in (plain, twin):
        first_tick(game)
    assert all_steps(plain.osseur) == all_steps(twin.osseur)
    assert all_steps(plain.spectator) == all_steps(twin.spectator)
    assert len(all_steps(twin.gm)) == len(all_steps(plain.gm)) + 3


def test_twin_cypher_fights_look_alike():
    plain, twin = ford(secret=True), ford(secret=True)
    twin.gm.do("reinforce", model="Reaver", hidden=1)
    for game in (plain, twin):
        game.gm.do("end")
    assert all_steps(plain.tam) == all_steps(twin.tam)
    assert len(all_steps(twin.gm)) > len(all_steps(plain.gm))


def test_a_question_to_a_hidden_foe_leaves_no_seam():
    plain, twin = warehouse(), warehouse()
    twin.gm.do("reinforce", model="Brant", squares="D2", hidden=1)
    for game in (plain, twin):
        game.osseur.tap("Osseur", 7, 2)
        game.osseur.do("declare", who="Osseur")
        game.sera.do("declare", who="Séra")
        game.gm.do("seal_all")
    assert twin.state.open.prompt.kind == "opportunity"
    twin.gm.answer("pass")
    assert all_steps(plain.sera) == all_steps(twin.sera)


def test_a_foe_is_masked_until_the_step_that_unmasks_them_even_when_their_row_is_gone():
    game = ford()
    game.gm.do("reinforce", model="Reaver", hidden=1)
    game.gm.do("mask", who="Reaver 2", mask="A shadow")
    game.gm.do("hide", who="Reaver 2")
    game.gm.do("mask", who="Reaver 2", mask="")
    game.gm.do("end")
    before = all_steps(game.tam)
    assert [("A shadow" in step, "Reaver 2" in step) for step in (*before[:2], before[-1])] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    game.play(scene_file("ford"))
    assert all_steps(game.tam) == before


def test_the_gm_opens_a_fight_that_is_over_and_closes_it_again():
    game = warehouse(secret=True)
    url = relive_url(game)
    game.gm.do("reinforce", model="Brant", hidden=1)
    game.sera.do("post", text="Psst", to=game.gm.seat.pk)
    game.sera.do("post", text="<b>Aloud</b>")
    assert "isn't over" in text_of(game.gm.client.post(url, {"do": "open"}, follow=True).text)
    game.gm.do("end")
    assert game.osseur.client.post(url, {"do": "open"}).status_code == 403
    closed = all_steps(game.osseur)
    assert "Brant 2" not in "".join(closed)

    game.gm.client.post(url, {"do": "open"})
    opened = "".join(all_steps(game.osseur))
    assert "Brant 2" in opened
    assert "&lt;b&gt;Aloud" in opened
    assert "Psst" not in opened
    assert "Psst" in "".join(all_steps(game.gm))
    assert "Brant 2" not in game.osseur.html

    game.gm.client.post(url, {"do": "close"})
    assert all_steps(game.osseur) == closed


def test_the_gm_opens_a_fight_that_is_over_from_its_own_page():
    game, offer = warehouse(), "Open everything to all seats"
    url = reverse("fight", args=[game.campaign.key, game.table.current.encounter.key])
    assert offer not in game.gm.client.get(url).text
    game.gm.do("end")
    assert offer in game.gm.client.get(url).text
    assert offer not in game.sera.client.get(url).text
    assert game.sera.client.post(url, {"do": "open"}).status_code == 403
    assert "Close it again" in game.gm.client.post(url, {"do": "open"}, follow=True).text
    assert game.table.current.encounter.opened


def test_undoing_the_end_closes_it_for_good():
    game = warehouse()
    game.gm.do("reinforce", model="Brant", hidden=1)
    game.gm.do("end")
    game.gm.client.post(relive_url(game), {"do": "open"})
    game.gm.undo()
    game.gm.do("end")
    assert "Brant 2" not in "".join(all_steps(game.sera))


def test_a_step_reads_no_more_of_a_long_fight(monkeypatch):
    game, read = warehouse(), []
    made = Entry.from_db.__func__
    monkeypatch.setattr(Entry, "from_db", classmethod(lambda *given: read.append(1) or made(*given)))

    def cost(notes):
        table = game.table
        for _ in range(notes):
            journal.append_note(table, journal.Author.at(table, game.gm.seat), "A note")
        stepper(game.sera.client, relive_url(game), 1)
        journal.append_note(table, journal.Author.at(table, game.gm.seat), "One more")
        stepper(game.sera.client, relive_url(game), 1)
        read.clear()
        with CaptureQueriesContext(connection) as queries:
            stepper(game.sera.client, relive_url(game), 2)
        return len(queries), len(read)

    assert cost(2) == cost(150)


@pytest.mark.parametrize(("asked", "shown"), [("0", 1), ("<x>", 1), ("²", 1), ("999", 2)])
def test_a_step_that_is_not_there_gives_the_nearest(asked, shown):
    game = warehouse()
    game.gm.do("end")
    text = text_of(stepper(game.sera.client, relive_url(game), asked))
    assert f"There is no step “{asked}”: they go from 1 to 2." in text
    assert f"Step {shown} of 2" in text


def test_another_campaigns_fight_is_not_found():
    game, other = warehouse(), warehouse()
    url = relive_url(other).replace(other.url, game.url)
    assert game.gm.client.get(url).status_code == game.gm.client.post(url, {"do": "open"}).status_code == 404


def test_the_example_goes_a_blow_at_a_time_to_the_books_numbers(django_assert_num_queries):
    count = len(example_steps("cerberus")[1])
    with django_assert_num_queries(0):
        steps = [stepper(Client(), "/example/cerberus/", step) for step in range(1, count + 1)]
    assert list(dict.fromkeys(hp(step, "Maelis") for step in steps)) == [80, 71, 64, 54, 46, 23, 6]
    assert [hp(steps[-1], name) for name in ("Séra", "Osseur", "Brant")] == [110, 191, 109]
    (duel,) = (step for step in steps if 'href="/docs/cerberus/#C18"><' in step)
    assert re.search(r"<details open [^>]*>\s*<summary>Séra shoots at Maelis", duel)


@pytest.mark.parametrize("name", RULESETS)
def test_each_rule_that_comes_up_in_an_example_is_taught_once_and_in_the_manual(name):
    ruleset = RULESETS[name]
    screens, scene = (
        WEB_RULESETS[ruleset.name],
        read_scene((ROOT / "combat/scenes" / ruleset.demo).read_bytes()).scene,
    )
    came_up = set()
    for state, events in ruleset.scripts.frames(scene):
        came_up |= {
            line.rule for line in ruleset.narrate(events, build_knowledge(state.secrets, GM)) if line.rule
        }
        came_up |= {rule for event in events for rule in screens.rules_used_by(event)}
    taught = [lesson for step in example_steps(name)[1] for lesson in step.lessons]
    assert sorted(rule for rule, _, _ in taught) == sorted(came_up) == sorted(screens.rule_explanations)
    manual = (settings.DOCS_DIR / f"{name}.md").read_text("utf-8")
    for rule, _, words in taught:
        assert f"### {rule} " in manual
        assert not any(role.name in words for role in scene.roles)


@pytest.mark.parametrize(("name", "cast"), [("cerberus", 4), ("cypher", 5)])
def test_every_step_of_an_example_shows_its_whole_cast(name, cast):
    assert {step.field.count("<article") for step in example_steps(name)[1]} == {cast}


def test_the_examples_are_linked_from_home_and_the_manual():
    for client, url in ((Client(), "/"), (warehouse().gm.client, "/"), (Client(), "/docs/cerberus/")):
        assert 'href="/example/cerberus/"' in client.get(url).text
    assert "Step 1 of" in Client().get("/example/cypher/").text
    assert Client().get("/example/chess/").status_code == 404
