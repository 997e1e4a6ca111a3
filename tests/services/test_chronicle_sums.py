"""Every number in the chronicle leads to a rule, and every number that the rules work out to its sum."""

import re
from functools import cache

import pytest
from django.conf import settings

from combat.services.core.interfaces import GM, SPECTATOR, Viewer
from combat.services.core.knowledge import build_knowledge
from combat.services.rulesets import RULESETS
from combat.views.docs import _render_page
from tests.support.cerberus import random_fights as cerberus
from tests.support.cypher import random_fights as cypher

PLAYER = Viewer(plays=frozenset(["id0"]))
FIGHTS = {
    "cerberus": lambda: (cerberus.random_fight(seed, adjusted=True) for seed in range(40)),
    "cypher": lambda: (cypher.random_fight(seed) for seed in range(20)),
}
# Squares, and the names of the random combatants.
LABEL = re.compile(r"\b[A-Z]\d+\b")
# What a person chose, or a rule states outright, is not a sum. Nor is a count of reasons.
CHOSEN = re.compile(r"×\d+|\d XP|\d assets?|(the|'s) 1\b|^Effect.*|and \d+ more\.")
RULINGS = ("CardOpened", "Ruled")
# A term of a sum, which must be followed by its name. Dice of one size share theirs.
NAMELESS = re.compile(r"(?<![\d(])\d+(?: ft)? [+−×÷] \d+(?: ft)? \((?!\d+d\d)|[+−×÷] \d+(?: ft)?(?: [=→]|$)")


@cache
def lines_for(name, viewer):
    ruleset = RULESETS[name]
    return [
        (type(event).__name__, line)
        for event, state in events_with_states(name)
        for line in ruleset.narrate([event], build_knowledge(state.as_seen(viewer).secrets, viewer))
        if line.tone != "heading"
    ]


@cache
def events_with_states(name):
    outcomes = (turn.outcome for fight in FIGHTS[name]() for turn in fight if turn.outcome)
    return [(event, outcome.state) for outcome in outcomes for event in outcome.events]


def has_number(text):
    return re.search(r"\d", LABEL.sub("", text))


@pytest.mark.parametrize("viewer", [GM, PLAYER, SPECTATOR], ids=["gm", "player", "spectator"])
@pytest.mark.parametrize("name", FIGHTS)
class TestEveryLine:
    def test_a_number_opens_to_its_rule_and_its_sum(self, name, viewer):
        numbered = [
            (kind, line)
            for kind, line in lines_for(name, viewer)
            if has_number(line.text) and kind != "Edited"
        ]
        assert len({kind for kind, _ in numbered}) >= 8
        assert {kind: line.text for kind, line in numbered if not (line.rule and line.opens)} == {}
        worked_out = [
            (kind, line)
            for kind, line in numbered
            if kind not in RULINGS and has_number(CHOSEN.sub("", line.text))
        ]
        assert {kind: line.text for kind, line in worked_out if not any(map(has_number, line.working))} == {}

    def test_its_rule_is_in_the_manual(self, name, viewer):
        anchors = set(re.findall(r'<h\d id="([^"]+)"', _render_page(settings.DOCS_DIR / f"{name}.md")))
        assert {line.rule for _, line in lines_for(name, viewer) if line.rule} <= anchors

    def test_each_term_of_a_sum_is_named(self, name, viewer):
        sums = [(kind, each) for kind, line in lines_for(name, viewer) for each in line.working]
        assert {kind: each for kind, each in sums if NAMELESS.search(each)} == {}


def test_a_nameless_term_is_noticed():
    assert NAMELESS.search("12 − 3 (DR) = 9")
    assert NAMELESS.search("12 (d20) + 3 = 15")
    assert not NAMELESS.search("2 + 5 (2d6) + 3 (Strength) = 10")


def test_only_the_first_speaker_has_a_bonus_to_explain():
    plans = [line for kind, line in lines_for("cerberus", GM) if kind == "Declared"]
    with_bonus = [line for line in plans if any("Speaking first" in each for each in line.working)]
    assert with_bonus == [line for line in plans if "speaks first (" in line.text] != []
