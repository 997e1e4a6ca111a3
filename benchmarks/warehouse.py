"""The warehouse round, as the presses that its players' pages send."""

from benchmarks.clients import COMMANDS
from tests.support.tables import scene_file

SCENE = scene_file()


def _tap(column, row, corner=False):
    return f"tap?x={100 * column + 50 * (not corner)}&y={100 * row + 50 * (not corner)}"


_TICKS = (
    (
        ("Séra", *[_tap(13, 2)] * 3, "declare?open=1"),
        ("Maelis", "add?do=cast&spell=Fireball", _tap(13, 4), "declare"),
        ("Osseur", _tap(7, 2), "declare"),
        ("Brant", "declare"),
        ("Maelis", "answer?choice=dodge", "answer?choice=dodge"),
    ),
    (
        ("Osseur", _tap(13, 4), "declare?open=1"),
        ("Séra", "repeat", "declare"),
        ("Maelis", _tap(1, 12), "declare"),
        ("Brant", "declare", "answer?choice=strike"),
        ("Osseur", "answer?choice=take"),
    ),
    (
        ("Osseur", _tap(13, 4), _tap(13, 4), "declare?open=1"),
        ("Maelis", "add?do=cast&spell=Wall of Stone&quickened=1", _tap(13, 2, True), _tap(13, 8, True)),
        ("Maelis", _tap(16, 4), "when?after=1", "declare"),
        ("Séra", _tap(13, 4), _tap(13, 4), "yields?on=1", "declare"),
        ("Brant", "declare"),
        ("Séra", "answer?choice=target {Brant}"),
        ("Brant", "answer?choice=parry", "answer?choice=parry"),
    ),
)
PRESSES = [(tick, who, press) for tick, steps in enumerate(_TICKS, 1) for who, *own in steps for press in own]


def _moves():
    move = []
    for step in PRESSES:
        move.append(step)
        if step[2].startswith(COMMANDS):
            yield move
            move = []


# Each command, after the taps that draft it.
MOVES = list(_moves())


async def make(clients, move):
    return [await clients.play(*step) for step in move][-1]
