"""Reading scene files, and the errors for broken ones."""

import json
import unicodedata
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from combat.services.core.errors import Malformed
from combat.services.core.scene_script import ScriptError, mismatches
from combat.services.rulesets import read_scene
from tests.support.cerberus.scenes import (
    BOW,
    SWORD,
    attack,
    cast,
    document,
    does,
    dummy,
    general,
    mage,
    quick,
    read,
    release,
    tick,
)

GONE = object()
SCENE = document(
    [mage("Ann", 0, 0, weapons=[SWORD, BOW], attacks=9), dummy("Béa", 2, 0, dodges=1)],
    tick(
        does("Ann", attack("Béa"), cast("Blast"), quick("Hold", at=[1, 1]), before="1,0"),
        dice="Ann damage 4 critical 1",
        answers="Béa take",
    ),
    tick(
        does("Ann", release("Blast", at=[5, 2]), quick("Wall", wall=[[4, 0], [4, 1]]), general()),
        dice="Ann damage 1 1",
    ),
    rules={"ties": "attacker"},
    obstacles=[[5, 5]],
    walls=[[[8, 0], [8, 2]]],
    platforms=[{"feet": 5, "squares": [[6, 6]]}],
)
TEXT = json.dumps(SCENE, ensure_ascii=False, indent=1)
ACTION = "script[0].declarations[0].actions[0]"


def changed(path, value):
    scene = deepcopy(SCENE)
    *parents, last = (
        int(key) if key.isdigit() else key for key in path.replace("[", ".").replace("]", "").split(".")
    )
    holder = scene
    for key in parents:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return scene


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("Béa", unicodedata.normalize("NFD", "Béa"), 1).encode(),
        TEXT.replace('"Ann"', '" Ann "', 1).replace("100", "100.0").encode(),
    ],
    ids=["bom", "utf-16", "le", "be", "cp1252", "crlf", "decomposed", "padded"],
)
def test_a_file_reads_alike_however_it_was_saved(data):
    assert read_scene(data).scene == read(SCENE).scene


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("format", 2, "reads format 1, not 2"),
        ("format", GONE, "missing"),
        ("ruleset", "chess", 'expected "cerberus"'),
        ("house_rules.ties", "nobody", '"defender"'),
        ("house_rules.luck", "on", "no such house rule"),
        ("map.width", 201, "200"),
        ("map.obstacles[0]", [20, 0], "off the 20 × 10 map"),
        ("map.platforms[0].squares[0]", [0, -1], "off the 20 × 10 map"),
        ("map.walls[0]", [[1, 1], [1, 1]], "two different points"),
        ("combatants", [], "length"),
        ("combatants", [{}] * 101, "100 combatants at most, and this has 101"),
        ("combatants[1].feats", ["Dash"] * 101, "100 entries at most"),
        ("combatants[1].name", "A" * 81, "80 characters at most"),
        ("combatants[1].name", "Ann", "earlier one too"),
        ("combatants[1].hp", "ten", "expected a whole number, got text"),
        ("combatants[1].hp", GONE, "missing"),
        ("combatants[1].current_hp", 101, "more than the maximum"),
        ("combatants[1].at", [0, 0], "Ann stands on this square"),
        ("combatants[1].sheild_level", 1, "did you mean “shield_level”"),
        ("combatants[1].reserves.dodges", -1, ">= 0"),
        ("combatants[0].weapons[0].dice", "1d6 x", "isn't dice"),
        ("combatants[0].weapons[1].range", GONE, "ranged weapon needs"),
        ("combatants[0].spells[0].radius", GONE, "“area” needs"),
        ("combatants[0].spells[0].ticks", 1, ">= 2"),
        ("script[0].declarations[0].who", "Cy", "no combatant is called “Cy”"),
        ("script[0].declarations[0].move.path[0]", [1], "length 2"),
        (f"{ACTION}.do", "dance", "isn't one of"),
        (f"{ACTION}.target", "Cy", "no combatant"),
        (f"{ACTION}.target", GONE, "missing"),
        ("script[0].answers.Cy", ["take"], "no combatant"),
        ("script[0].answers.Béa", "take", "expected a list"),
        ("script[0].dice.Ann.luck", [1], "a die is for one of"),
        ("script[0].dice.Ann.damage[0]", 1.5, "whole number"),
    ],
)
def test_a_malformed_field_is_named_by_its_path(path, value, cause):
    with pytest.raises(Malformed) as refusal:
        read(changed(path, value))
    assert refusal.value.path == path
    assert cause in refusal.value.problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON"),
        (b'{\n"format": 1,\n]', "line 3"),
        (b"[]", "one JSON object"),
        (b'{"format": 1, "format": 1}', "given twice"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 5000, "number too long"),
        (b" " * (5 * 2**20 + 1), "5 MB"),
    ],
    ids=["empty", "syntax", "list", "repeat", "deep", "long", "large"],
)
def test_what_is_no_scene_at_all(data, cause):
    with pytest.raises(Malformed, match=cause):
        read_scene(data)


@pytest.mark.parametrize(
    ("path", "value", "warning"),
    [
        ("combatants[1].portrait", "bea.png", "this field is unknown, and was ignored"),
        (
            "combatants[0].feats[0]",
            "Quickened Spell",
            "“Quickened Spell” has no effect; did you mean “Quicken Spell”?",
        ),
        ("combatants[0].feats[0]", "quicken spell", None),
        ("combatants[0].feats[0]", "Cleave", None),
    ],
)
def test_warnings(path, value, warning):
    assert read(changed(path, value)).warnings == ([f"{path}: {warning}"] if warning else [])


@pytest.mark.parametrize(
    ("sides", "npcs"), [(("foes", "Party"), [True, False]), (("red", "blue"), [False, True])]
)
def test_players_take_the_party_or_else_the_first_side(sides, npcs):
    roster = [dummy(side, index, 0, side=side) for index, side in enumerate(sides)]
    assert [role.npc for role in read(document(roster)).scene.roles] == npcs


def _paths(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            inner = f"{path}.{key}".lstrip(".")
            yield inner
            yield from _paths(item, inner)


ODDITIES = [
    GONE,
    None,
    True,
    -1,
    0,
    3,
    0.5,
    10**4000,
    float("nan"),
    "",
    "Ann",
    "Blast",
    "\ud800",
    [],
    [[]],
    [7, 7],
    {},
]


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_scene_plays_or_is_turned_away_without_a_traceback(seed):
    paths = list(_paths(SCENE))
    for path in paths:
        generator = Random(f"{seed}{path}")
        with suppress(Malformed, ScriptError):
            file = read(changed(path, generator.choice(ODDITIES)))
            for step in file.ruleset.scripts.replay(file.scene):
                assert json.loads(json.dumps(step.result))["refused"] in (True, False)


@pytest.mark.parametrize(
    "aim", [{"at": [10**4000, 0]}, {"wall": [[0, 0], [10**4000, 0]]}], ids=["at", "wall"]
)
def test_an_aim_off_the_map_is_refused_whatever_the_action(aim):
    file = read(changed(ACTION, quick("Hold", **aim)))
    assert "off the map" in next(file.ruleset.scripts.replay(file.scene)).result["reason"]


@pytest.mark.parametrize(
    ("expected", "found"),
    [
        ({"a": {"b": 1}}, []),
        ({"a": {"b": True}}, ["expect.a.b: expected true, got 1"]),
        ({"hits": [1]}, ["expect.hits: expected [1], got [1, 2]"]),
        ({"a": {"z": 1}}, ["expect.a.z: the result has no such field"]),
    ],
)
def test_objects_match_on_the_keys_given_and_lists_match_whole(expected, found):
    assert list(mismatches(expected, {"a": {"b": 1, "c": 2}, "hits": [1, 2]})) == found
