"""Random fights with planted secrets, in which the GM adjusts anything and changes the past."""

from random import Random

import pytest
from msgspec.structs import astuple, replace

from combat.services.cerberus import commands
from combat.services.cerberus.bots.tactical_bot import TacticalBot
from combat.services.cerberus.combatant_view import combatant_views
from combat.services.cerberus.drafting import Drafter, due_releases
from combat.services.cerberus.sheet import Reserves, Sheet, Weapon
from combat.services.core.errors import Refused
from combat.services.core.interfaces import GM, SPECTATOR
from combat.services.core.resolution import Source
from combat.services.core.secrecy import Meter
from combat.services.core.storage import dump, load
from tests.support.cerberus.random_bot import random_declaration
from tests.support.cerberus.random_fights import CERBERUS, any_command, random_start
from tests.support.engine_journal import play_and_revise

from .driver import player

PLAYER = player("id0")
HIDDEN_SECRETS = ("lurker", "Lurker", "Garrotte")
LASTING_SECRETS = ("Truename", "a secret", "7919")


def _decide(fight, command, actor=GM):
    return CERBERUS.decide(fight, command, actor, Source(Random(0)))


def _sheet(name, weapon, hp):
    weapons, feats = (Weapon(weapon, "one-handed", "1d4"),), ("Attack of Opportunity",)
    numbers = {"level": 1, "strength": 1, "dexterity": 1, "hp": hp}
    return Sheet(name=name, reserves=Reserves(6, 0, 1, 0), weapons=weapons, feats=feats, **numbers)


def _fight_with_secrets(seed):
    fight = random_start(Random(seed))
    for command in (
        commands.Reinforce({"lurker": _sheet("Lurker", "Garrotte", 30)}, "B", (3, 2), hidden=True),
        commands.Reinforce({"masked": _sheet("Truename", "Club", 7919)}, "B", (0, 0), secret=True),
        commands.Mask("masked", "A stranger"),
        commands.SetSecret("masked", True, "none"),
    ):
        fight = _decide(fight, command).state
    return fight


def _keeping_secrets(fight, generator):
    command, actor = any_command(fight, generator)
    if isinstance(command, commands.Mask | commands.SetSecret) and command.who == "masked":
        raise Refused
    if isinstance(command, commands.Reinforce):
        command = replace(command, sheets={key: _sheet("Straggler", "Stick", 9) for key in command.sheets})
    return command, actor


@pytest.fixture(params=range(12), ids="seed{}".format)
def journals(request):
    return play_and_revise(CERBERUS, _fight_with_secrets(request.param), request.param, _keeping_secrets, 70)


def test_the_fight_stays_sound_and_can_always_go_on(journals):
    for journal in journals:
        fight = journal.fight
        data, parts = dump(fight)
        assert load(data, CERBERUS.state_type, parts.__getitem__) == fight
        assert not (fight.open and fight.open.stuck)
        for who in fight.combatants.values():
            assert 0 <= who.hp <= who.sheet.hp
            assert min(*astuple(who.left), who.spell_slots, who.free_slots) >= 0
            assert who.standing or not who.casting
        for awaited in (each for each in CERBERUS.awaited(fight)[:2] if each.who):
            _decide(fight, CERBERUS.timeout_command(fight, awaited.key, awaited.who))
            if awaited.task == "declare":
                board = TacticalBot(fight).draft(fight.combatants[awaited.who])
                _decide(fight, commands.Declare(fight.tick, awaited.who, board), player(awaited.who))


def _drafting(fight):
    """All that the player is offered and told on the way to a declaration."""
    seen = fight.as_seen(PLAYER)
    who = seen.combatants["id0"]
    if fight.open or not who.standing:
        return []
    drafter = Drafter(seen, who, due_releases(seen, who))
    emitted = [
        drafter.pathfinder.reachable_paths(drafter.plan.speed),
        *map(drafter.attack_candidates, who.sheet.weapons),
    ]
    board = random_declaration(seen, who, Random(0))
    try:
        return [*emitted, _decide(fight, commands.Declare(fight.tick, who.id, board, True), PLAYER).notice]
    except Refused as refusal:
        return [*emitted, str(refusal)]


def _shown(journal, viewer):
    fight = journal.fight
    seen = fight.as_seen(viewer)
    prompt = seen.open and seen.open.prompt
    return [
        combatant_views(fight, viewer),
        journal.lines(viewer),
        CERBERUS.roster(seen),
        [each.about for each in CERBERUS.awaited(seen)],
        prompt and (prompt.who, prompt.what, prompt.options),
    ]


def _was_ever_seen(journal):
    return any(not entry.before.combatants["lurker"].hidden for entry in journal.entries)


def test_planted_secrets_never_reach_a_player(journals):
    for journal in journals:
        fight = journal.fight
        lurker, drafting = fight.combatants["lurker"], _drafting(fight)
        unseen = lurker.hidden and not _was_ever_seen(journal)
        shown = repr([_shown(journal, PLAYER), _shown(journal, SPECTATOR), drafting])
        for secret in LASTING_SECRETS + HIDDEN_SECRETS * unseen:
            assert secret not in shown
        assert not any(line.changes for line in journal.lines(PLAYER))
        assert {each.hp for each in combatant_views(fight, PLAYER) if each.id == "masked"} <= {
            Meter(0, 1, "none"),
            Meter(1, 1, "none"),
        }
        if unseen:
            elsewhere = fight.copy()
            elsewhere.combatants["lurker"].at = (0, 0)
            assert (combatant_views(elsewhere, PLAYER), _drafting(elsewhere)) == (
                combatant_views(fight, PLAYER),
                drafting,
            )
