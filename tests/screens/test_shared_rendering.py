"""Seats share what is drawn, but no seat's view depends on who looked before it."""

import gc

import pytest

from combat.lru import LRUCache
from combat.screens.table import build_view
from tests.support.tables import ford, play_to_dodge_prompt, warehouse

from .test_writing import landed_hit


def drafting():
    game = warehouse(secret=True)
    game.sera.tap("Séra", 13, 2)
    game.osseur.do("declare", who="Osseur")
    return game


def asking():
    game = warehouse(secret=True)
    play_to_dodge_prompt(game)
    return game


def narrating():
    game = ford(secret=True)
    landed_hit(game)
    return game


@pytest.mark.parametrize("moment", [drafting, asking, narrating])
def test_a_view_is_the_same_whoever_looked_first(db, settings, moment):
    settings.SCRIPTED_DICE = True
    table = moment().table
    memos = [each for each in gc.get_objects() if type(each) is LRUCache]

    def last_view(*seats):
        for memo in memos:
            memo._values.clear()
        return [build_view(table, seat, {}) for seat in seats][-1]

    for seat in table.seats.values():
        alone = last_view(seat)
        for first in table.seats.values():
            assert last_view(first, seat) == alone, (first.name, seat.name)
