"""Tactical bots against random legal play, at the ford.

PCs and NPCs follow different rules, so no side can face its own image. A mirror match is therefore two fights
from one seed: the same party meets the same tactical foes, played once by bots and once at random. The bots
beat random play if their outcome is better (a win, a draw, a loss). With equal outcomes, they must leave the
foes less Health, or failing that keep more points in their Pools. A tie is not a win.
"""

from random import Random

from msgspec.structs import astuple

from combat.services.cypher.bots.bot_fight import FOES, PARTY, play, winner
from combat.services.rulesets import read_scene
from tests.support.servers import ROOT

from .random_bot import RandomBots


def ford():
    file = read_scene((ROOT / "combat" / "scenes" / "ford.json").read_bytes())
    return file.ruleset.begin(file.scene, [role.name for role in file.scene.roles], {}, False).state


def party_score(begun, seed, at_random=()):
    """How well the party has done. Higher is better."""
    generator = Random(seed)
    *_, last = play(begun, generator, RandomBots(at_random, generator))
    fight = last.state
    return (
        {PARTY: 1, "": 0, FOES: -1}[winner(fight)],
        -sum(npc.health for npc in fight.npcs.values()),
        sum(sum(astuple(pc.pools)) for pc in fight.pcs.values()),
    )


def win_rate(runs: int) -> float:
    begun = ford()
    return sum(party_score(begun, seed) > party_score(begun, seed, {PARTY}) for seed in range(runs)) / runs
