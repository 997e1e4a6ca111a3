"""`manage.py replay`."""

import json
import os
import subprocess
import sys

import pytest
from django.core.management import execute_from_command_line

from tests.support.cerberus.scenes import attack, document, does, dummy, fighter, tick
from tests.support.servers import ROOT

SCENES = ROOT / "combat" / "scenes"
ROSTER = [fighter("Ann", 0, 0), dummy("Bob", 1, 0, dodges=1)]
DICE = "Ann damage 4 critical 1"


def swing(dice=DICE, answers="Bob take", **expect):
    return {**tick(does("Ann", attack("Bob")), dice=dice, answers=answers), "expect": expect}


@pytest.fixture
def replay(tmp_path, capsys):
    """Gives the exit code, standard output and standard error for a file or a scene."""

    def run(scene, *flags):
        if isinstance(scene, dict):
            (tmp_path / "scene.json").write_text(json.dumps(scene))
            scene = tmp_path / "scene.json"
        code = 0
        try:
            execute_from_command_line(["manage.py", "replay", str(scene), *flags])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("scene", sorted(SCENES.glob("*.json")), ids=lambda path: path.stem)
def test_every_bundled_scene_checks_itself(replay, scene):
    code, out, err = replay(scene, "--json")
    assert (code, err) == (0, "")
    assert len(json.loads(out)["steps"]) == len(json.loads(scene.read_bytes())["script"])


def test_the_warehouse_ends_as_in_the_book(replay):
    last = json.loads(replay(SCENES / "warehouse.json", "--json")[1])["steps"][-1]["combatants"]
    assert {name: each["hp"] for name, each in last.items()} == {
        "Séra": 110,
        "Osseur": 191,
        "Maelis": 6,
        "Brant": 109,
    }


def test_the_chronicle_shows_its_working(replay):
    code, out, _ = replay(SCENES / "warehouse.json")
    assert code == 0
    assert [line for line in out.splitlines() if line.startswith("Round")] == [
        f"Round 1 · Tick {n}" for n in (1, 2, 3)
    ]
    assert "Séra: 11 (d20) + 14 (Reflex) + 5 (spoke first) = 30" in out
    assert "Maelis's Fireball holds at 16 of 20. 5 more would break it." in out


def test_a_result_in_full(replay):
    left = {"attacks": 6, "spells": 3, "dodges": 0, "general": 3, "spell_slots": 0, "casting": []}
    combatants = {
        "Ann": {**left, "hp": 100, "at": [0, 0], "attacks": 5},
        "Bob": {**left, "hp": 94, "at": [1, 0], "dodges": 1},
    }
    twice = tick(does("Ann"), does("Ann"), dice="Ann duel 1", answers="Ann pass")
    code, out, _ = replay(document(ROSTER, swing(), twice), "--json")
    assert code == 0
    assert json.loads(out) == {
        "steps": [
            {"refused": False, "priority": [], "hits": [["Ann", "Bob", 6]], "combatants": combatants},
            {"refused": True, "reason": "Ann declares twice.", "combatants": combatants},
        ]
    }


def test_a_failed_expectation_exits_1_and_the_script_goes_on(replay):
    code, out, err = replay(
        document(ROSTER, swing(combatants={"Bob": {"hp": 95}}), swing(refused=True)), "--json"
    )
    assert (code, len(json.loads(out)["steps"])) == (1, 2)
    assert "step 1: expect.combatants.Bob.hp: expected 95, got 94" in err
    assert "step 2: expect.refused: expected true, got false" in err


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (swing("Ann damage 4"), "Ann needs a d20 for critical"),
        (swing(f"{DICE} 2"), "Ann never rolls [2] for critical"),
        (swing(f"{DICE}; Bob priority 5"), "Bob never rolls [5] for priority"),
        (swing("Ann damage 4 critical 21"), "Ann's die for critical is a d20: it can't show 21"),
        (swing("Ann damage 0"), "Ann's die for damage is a d8: it can't show 0"),
        (swing(answers=""), "Bob is asked for an answer that the step lacks: defence (dodge, take)"),
        (swing(answers="Bob parry"), "Bob can't answer “parry” for defence"),
        (swing(answers="Bob take, take"), "Bob is never asked for the answers ['take']"),
    ],
)
def test_a_die_or_answer_too_few_or_too_many_ends_the_script(replay, step, message):
    code, out, err = replay(document(ROSTER, swing(), step, swing()), "--json")
    assert (code, len(json.loads(out)["steps"])) == (1, 1)
    assert f"step 2: {message}" in err


def test_a_malformed_or_unreadable_file_exits_2(replay, tmp_path):
    for scene, message in [
        (document([dummy("Ann", 0, 0, hp="ten")]), "combatants[0].hp: expected a whole number"),
        (tmp_path / "absent.json", "absent.json: No such file"),
    ]:
        code, out, err = replay(scene, "--json")
        assert (code, out) == (2, "")
        assert message in err


def test_a_warning_stays_out_of_the_json(replay):
    code, out, err = replay({**document(ROSTER), "author": "Me"}, "--json")
    assert (code, json.loads(out)) == (0, {"steps": []})
    assert "author: this field is unknown" in err


def test_it_writes_nothing_and_survives_a_plain_console(tmp_path):
    environment = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "TICKTABLE_DATA": str(tmp_path / "data"),
        "HOME": str(tmp_path),
        "PYTHONIOENCODING": "ascii",
    }
    command = [sys.executable, ROOT / "manage.py", "replay", SCENES / "warehouse.json"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
    assert "Brant takes 11." in done.stdout


def test_the_example_in_the_docs_checks_itself(replay):
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    code, out, err = replay(json.loads(page.split("```json")[1].split("```")[0]))
    assert (code, err) == (0, "")
    assert "The dodge fails, 17 against 20. Bandit takes 8." in out
