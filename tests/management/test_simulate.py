"""The tally, and `manage.py simulate`."""

import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from combat.screens.simulation import findings, format_as_text, percent, verdict
from combat.services.core.interfaces import BotFightResult
from combat.services.core.simulation import CombatantTally, Tally
from combat.services.rulesets import RULESETS
from tests.support.servers import ROOT, site_environment
from tests.support.tables import scene_file

SCENES = ROOT / "combat" / "scenes"


def tally_of(party, foes, draws=0):
    tally = Tally(
        {"party": 0, "foes": 0}, {"a": CombatantTally("Ann", "party"), "b": CombatantTally("Bob", "foes")}
    )
    bouts = [BotFightResult("party", 2, frozenset("b"), {"a": {"Dodges": 3}})] * party
    for bout in (
        bouts
        + [BotFightResult("foes", 4, frozenset("a"), {})] * foes
        + [BotFightResult("", 30, frozenset(), {})] * draws
    ):
        tally.add(bout)
    return tally


def test_a_tally_adds_up():
    tally = tally_of(6, 3, 1)
    assert (tally.runs, tally.wins, tally.draws) == (10, {"party": 6, "foes": 3}, 1)
    assert (tally.rounds, tally.mean_rounds) == ({2: 6, 4: 3, 30: 1}, 5.4)
    assert tally.fighters == {
        "a": CombatantTally("Ann", "party", 3, {"Dodges": 18}),
        "b": CombatantTally("Bob", "foes", 6),
    }
    assert "Ann is most at risk, and fell in 30% of the fights." in findings(tally)


@pytest.mark.parametrize(
    ("won", "runs", "interval"),
    # Newcombe's worked examples (Statistics in Medicine, 1998).
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (29, 29, (0.883, 1))],
)
def test_the_interval_is_wilsons(won, runs, interval):
    assert tally_of(won, runs - won).interval == pytest.approx(interval, abs=5e-5)


def test_words_never_claim_more_than_the_figures():
    assert [percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert "100% (99.6–100.0%)" in format_as_text(tally_of(1000, 0))
    assert verdict(tally_of(3, 0)) == "Too few fights to tell"
    assert verdict(tally_of(99, 1)) == "The party should win"
    assert verdict(tally_of(30, 30, 40)) == "It could go either way"
    assert verdict(tally_of(0, 100)) == "The party will very likely lose"
    assert verdict(tally_of(10, 0, 90)) == "Most fights end with no winner"


@pytest.mark.parametrize("name", ["warehouse", "ford"])
def test_a_seed_gives_the_same_figures_in_any_process_and_with_no_database(name, tmp_path, capsys):
    arguments = ["simulate", str(SCENES / f"{name}.json"), "--json", "--runs", "8", "--seed"]
    environment = site_environment(TICKTABLE_DATA=str(tmp_path / "none"), PYTHONHASHSEED="5")
    command = [sys.executable, ROOT / "manage.py", *arguments, "3"]
    there = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
    call_command(*arguments, "3")
    assert json.loads(capsys.readouterr().out) == there
    call_command(*arguments, "4")
    assert json.loads(capsys.readouterr().out)["combatants"] != there["combatants"]
    assert len(there["wins"]) == 2
    assert there["runs"] == sum(there["wins"].values()) + there["draws"] == 8
    assert not (tmp_path / "none").exists()


def test_the_plain_report_names_everyone(capsys):
    call_command("simulate", SCENES / "warehouse.json", "--runs", "1")
    report = capsys.readouterr().out
    assert all(words in report for words in ("Too few fights to tell.", "Chance to fall", "Séra", "Maelis"))


def refusal(*arguments):
    with pytest.raises(CommandError) as raised:
        call_command("simulate", *arguments)
    return raised.value.returncode, str(raised.value)


@pytest.mark.parametrize("runs", [0, -5, 100_001])
def test_a_bad_number_of_runs_is_refused(runs):
    assert refusal(SCENES / "ford.json", f"--runs={runs}") == (
        2,
        f"--runs must be from 1 to 100,000, not {runs}.",
    )


def test_a_scene_that_cannot_be_tested_is_refused(tmp_path):
    path = tmp_path / "scene.json"
    assert refusal(path)[0] == 2
    path.write_text(json.dumps(scene_file(combatants=scene_file()["combatants"][:1], script=[])))
    assert refusal(path) == (2, f"{path}: There is nobody to fight: a test needs combatants on two sides.")


def test_a_fault_in_the_rules_names_its_fight(monkeypatch):
    monkeypatch.setattr(RULESETS["cypher"].bots, "play", lambda *_: 1 / 0)
    code, message = refusal(SCENES / "ford.json", "--seed=9")
    assert code == 1
    assert message.startswith("Fight 1 of seed 9 broke off, by a fault in Ticktable")
