"""Small scenes, written tersely and played through the strict replay.

Names that begin with A are the party, and the rest are foes. Unless a test says otherwise, everyone has
100 HP, no DR, Reflex 5, no dodges and two board slots. A sword deals 1d8+2, and a bow 1d6+3.
"""

import json

from combat.services.rulesets import read_scene

SWORD = {"name": "Sword", "kind": "one-handed", "dice": "1d8"}
PIKE = {"name": "Pike", "kind": "one-handed", "dice": "1d10", "range": 10}
BOW = {"name": "Bow", "kind": "ranged", "dice": "1d6", "range": 60}
SPELLS = [
    {"name": "Blast", "effect": "area", "dice": "2d6", "radius": 5, "range": 60},
    {"name": "Bolt", "effect": "target", "dice": "2d6", "range": 60},
    {"name": "Wall", "effect": "wall", "length": 30, "range": 60},
    {"name": "Cure", "effect": "heal", "dice": "1d8", "range": 30},
    {"name": "Hold", "effect": "narrated", "range": 30},
    {"name": "Storm", "effect": "target", "dice": "1d4", "range": 60, "ticks": 3, "slots": 2},
]


def dummy(name, x, y, *, attacks=6, tokens=3, dodges=0, general=3, **sheet):
    """Unarmed, and so never asked to parry."""
    return {
        "name": name,
        "side": "party" if name.startswith("A") else "foes",
        "at": [x, y],
        "level": 2,
        "strength": 2,
        "dexterity": 3,
        "hp": 100,
        "reserves": {"attacks": attacks, "spells": tokens, "dodges": dodges, "general": general},
        **sheet,
    }


def _kind(**gear):
    return lambda name, x, y, **sheet: dummy(name, x, y, **{**gear, **sheet})


fighter = _kind(weapons=[SWORD])
archer = _kind(weapons=[BOW])
guard = _kind(weapons=[SWORD], feats=["Attack of Opportunity"])
mage = _kind(spells=SPELLS, spell_slots=20, caster_level=3, feats=["Quicken Spell"])


def attack(target, **more):
    return {"do": "attack", "target": target, **more}


def cast(spell):
    return {"do": "cast", "spell": spell}


def quick(spell, **aim):
    return {**cast(spell), "quickened": True, **aim}


def release(spell, **aim):
    return {"do": "release", "spell": spell, **aim}


def general(**more):
    return {"do": "general", "text": "Shove", **more}


def squares(text):
    return [[int(axis) for axis in square.split(",")] for square in text.split()]


def does(who, *actions, before=None, after=None, speaks=False, yields=False):
    """A declaration. Its move is `before` or `after`, as in "1,0 2,0"."""
    move = {"path": squares(before or after or ""), "when": "after" if after else "before"}
    written = {"who": who, "actions": list(actions), "open": speaks, "yield": yields}
    return {**written, "move": move} if move["path"] else written


def _by_name(text):
    return [part.strip().split(" ", 1) for part in text.split(";") if part.strip()]


def _faces(text):
    purposes = {}
    for word in text.split():
        if word.isalpha():
            faces = purposes.setdefault(word, [])
        else:
            faces.append(int(word))
    return purposes


def tick(*declarations, dice="", answers=""):
    """A step, with dice as "Ann duel 9 damage 4 2; Bob duel 3" and answers as "Bob dodge, take"."""
    return {
        "declarations": list(declarations),
        "dice": {name: _faces(rest) for name, rest in _by_name(dice)},
        "answers": {name: rest.split(", ") for name, rest in _by_name(answers)},
    }


def document(roster, *steps, rules=None, **ground):
    return {
        "format": 1,
        "ruleset": "cerberus",
        "house_rules": rules or {},
        "map": {"width": 20, "height": 10, **ground},
        "combatants": roster,
        "script": list(steps),
    }


def read(scene):
    return read_scene(json.dumps(scene).encode())


class Result:
    """A step's RESULT, with `priority` and `hits` as tuples."""

    def __init__(self, result):
        self.reason = result.get("reason")
        self.combatants = result["combatants"]
        self.priority = [tuple(each) for each in result.get("priority", ())]
        self.hits = [tuple(each) for each in result.get("hits", ())]
        self.damage = [amount for *_, amount in self.hits]
        self.strikers = " ".join(name for name, *_ in self.hits)

    def of(self, name, *fields):
        values = tuple(self.combatants[name][field] for field in fields)
        return values if len(values) > 1 else values[0]


def play_all(roster, *steps, **options):
    file = read(document(roster, *steps, **options))
    assert not file.warnings
    return [Result(step.result) for step in file.ruleset.scripts.replay(file.scene)]


def play(roster, *steps, **options):
    """The last step's result. No step may be refused."""
    results = play_all(roster, *steps, **options)
    assert [result.reason for result in results] == [None] * len(steps)
    return results[-1]


def refusal(roster, *steps, **options):
    """Why the last step, and no other, was refused."""
    *earlier, last = play_all(roster, *steps, **options)
    assert not any(result.reason for result in earlier)
    assert last.reason
    return last.reason
