"""Fights between bots, with no database: how long they take, and how they fare against random play."""

from random import Random
from statistics import mean
from time import process_time
from unittest.mock import patch

from combat.services.cerberus.bots import bot_fight
from combat.services.rulesets import RULESETS
from tests.support.cerberus.mirror_matches import warehouse, win_rates
from tests.support.cypher.mirror_matches import ford, win_rate

FIGHTS, MIRRORS_EACH, FORD_MIRRORS = 1000, 40, 200


def _timed(ruleset, state):
    start = process_time()
    rounds = [RULESETS[ruleset].bots.play(state, Random(seed)).rounds for seed in range(FIGHTS)]
    return round(process_time() - start, 1), round(mean(rounds), 1)


def _ticks_a_fight():
    """Counted apart, so that the counting isn't timed."""
    state, fights = warehouse(), FIGHTS // 10
    with patch.object(bot_fight, "play_tick", wraps=bot_fight.play_tick) as played:
        for seed in range(fights):
            bot_fight.play_bot_fight(state, Random(seed))
    return round(played.call_count / fights, 1)


def measure():
    warehouse_s, warehouse_rounds = _timed("cerberus", warehouse())
    ford_s, ford_rounds = _timed("cypher", ford())
    rates = win_rates(MIRRORS_EACH)
    return {
        "fights": FIGHTS,
        "warehouse_s": warehouse_s,
        "warehouse_rounds": warehouse_rounds,
        "warehouse_ticks": _ticks_a_fight(),
        "ford_s": ford_s,
        "ford_rounds": ford_rounds,
        "cerberus_win_rate": round(mean(rates.values()), 3),
        "cypher_win_rate": round(win_rate(FORD_MIRRORS), 3),
        "cerberus_matches": rates,
    }


def report(figures):
    rows = {name: value for name, value in figures.items() if name != "cerberus_matches"}
    rows |= {f"  {title}": rate for title, rate in figures["cerberus_matches"].items()}
    return "\n".join(f"{name:<34}{value:>8}" for name, value in rows.items())
