"""Typical presses on a 60 × 60 map with 500 wall segments and 30 combatants, and in the warehouse."""

from collections import defaultdict
from random import Random
from statistics import median
from time import perf_counter

from accounts.models import new_key
from combat.live.commands import SeatRef, carry_out
from combat.screens.table import build_view
from tests.support.tables import Game, scene_file

SIDE, ROOM, WALLS, PCS, COMBATANTS = 60, 10, 500, 6, 30
FIGHTS = 7


def large_scene(seed):
    """Rooms with doors and gaps. The party starts in one, and its foes are all over the map."""
    random, scene = Random(seed), scene_file(script=[])
    edges = [(line, step) for line in range(ROOM, SIDE, ROOM) for step in range(SIDE) if step % ROOM != 5]
    walls = [[[a, b], [a, b + 1]] for a, b in edges] + [[[b, a], [b + 1, a]] for a, b in edges]
    squares = [[x, y] for x in range(SIDE) for y in range(SIDE) if not (20 <= x < 30 and 20 <= y < 30)]
    random.shuffle(squares)
    places = [[22 + number, 22] for number in range(PCS)] + squares[: COMBATANTS - PCS]
    sera, osseur, maelis, brant = scene["combatants"]
    sheets = [osseur, sera] * (PCS // 2) + [brant, {**sera, "side": "foes"}, brant, maelis] * COMBATANTS
    scene["map"] = {
        "width": SIDE,
        "height": SIDE,
        "walls": random.sample(walls, WALLS),
        "doors": [
            {"line": [[x, y], [x, y + 1]], "open": random.random() < 0.5}
            for x in range(ROOM, SIDE, ROOM)
            for y in range(5, SIDE, ROOM)
        ],
        "obstacles": squares[-150:],
    }
    scene["combatants"] = [
        {**sheet, "name": f"{sheet['name']} {number}" if number else "Osseur", "at": at}
        for number, (sheet, at) in enumerate(zip(sheets, places, strict=False))
    ]
    return scene


def _play(scene, times):
    game = Game(scene)
    player, gm, who = game.player("Osseur"), game.gm, game.ids["Osseur"]
    fight = {"fight": game.table.current.encounter.key, "tick": str(game.state.tick), "who": who}

    def press(label, seat_client, name, **fields):
        start = perf_counter()
        receipt = carry_out(SeatRef.of(seat_client.seat), {"op": name, "id": new_key(), **fight, **fields})
        assert receipt.ok, f"{name}: {receipt.notice}"
        for each in (player, gm) if receipt.public else (seat_client,):
            build_view(receipt.table, receipt.table.seats[each.seat.pk], {})
        times[label].append(1000 * (perf_counter() - start))

    def tap(label, x, y):
        press(label, player, "tap", x=str(x * 100 + 50), y=str(y * 100 + 50))

    x, y = game["Osseur"].at
    tap("tap to move", x + 2, y + 3)
    press("open the picker", player, "panel", picking="1")
    player.do("stay", who="Osseur")
    tap("tap a foe", *game[scene["combatants"][-1]["name"]].at)
    for each in game.state.present:
        if not each.npc:
            gm.do("declare", who=each.id)
    press("fill in all NPCs", gm, "fill")
    press("resolve for all NPCs", gm, "seal_all")
    assert game.state.open or str(game.state.tick) != fight["tick"]


def measure():
    small, large = defaultdict(list), defaultdict(list)
    # Templates are compiled on first use.
    _play(scene_file(), defaultdict(list))
    for seed in range(FIGHTS):
        _play(scene_file(), small)
        _play(large_scene(seed), large)
    return {
        label: {
            "warehouse_ms": round(median(small[label]), 1),
            "large_ms": round(median(times), 1),
            "large_worst_ms": round(max(times), 1),
            "ratio": round(median(times) / median(small[label]), 1),
        }
        for label, times in large.items()
    }


def report(figures):
    rows = [("Press", "Warehouse ms", "Large ms", "Worst ms", "Ratio")]
    rows += [(label, *each.values()) for label, each in figures.items()]
    return "\n".join(f"{label:<22}" + "".join(f"{cell:>14}" for cell in cells) for label, *cells in rows)
