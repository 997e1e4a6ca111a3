"""Seeded fights that differ from table to table, and the presses that play them."""

from math import dist
from random import Random

from combat.services.cypher import rounds
from tests.support.tables import scene_file

PCS, WIDTH, HEIGHT = 4, 20, 14
# The share of moves that are somebody's words.
POSTS = 0.1
_SYLLABLES = ("ba", "dor", "el", "fen", "ga", "hal", "is", "kor", "lu", "mir", "no", "ras", "tha", "vek")


def _names(random, count):
    names = {}
    while len(names) < count:
        names["".join(random.sample(_SYLLABLES, 3)).title()] = None
    return list(names)


def _cerberus_scene(random):
    sera, osseur, maelis, brant = scene_file()["combatants"]
    sheets = random.choices([sera, osseur, brant], k=PCS) + random.sample([sera, osseur, maelis, brant], 3)
    squares = random.sample([[x, y] for x in range(4, WIDTH - 4) for y in range(2, HEIGHT - 2)], 15)
    combatants = [
        sheet
        | {"name": name, "side": "party" if number < PCS else "foes", "at": squares.pop()}
        | {"hp": random.randint(300, 500), "strength": random.randint(2, 10), "dr": random.randint(0, 4)}
        | {"dexterity": random.randint(5, 10)}
        for number, (name, sheet) in enumerate(zip(_names(random, len(sheets)), sheets, strict=True))
    ]
    ground = {"width": WIDTH, "height": HEIGHT, "obstacles": squares}
    return {"ruleset": "cerberus", "map": ground, "combatants": combatants}


def _cypher_scene(random):
    names, sheets = _names(random, PCS + 3), scene_file("ford")["combatants"][:2]
    pcs = [
        random.choice(sheets)
        | {"name": name, "pools": {stat: random.randint(20, 30) for stat in ("might", "speed", "intellect")}}
        for name in names[:PCS]
    ]
    npcs = [
        {"name": name, "kind": "npc", "level": random.randint(2, 5), "health": random.randint(30, 60)}
        for name in names[PCS:]
    ]
    return {"ruleset": "cypher", "combatants": pcs + npcs}


def seeded_scene(seed):
    """Return a scene of four PCs and three foes: Cerberus for an even seed, and Cypher for an odd one."""
    build = _cypher_scene if seed % 2 else _cerberus_scene
    return {"format": 1, "title": f"Fight {seed}", **build(Random(seed))}


def _cerberus_move(table, random):
    fight, awaited = table.current.state, random.choice(table.current.awaiting)
    if fight.open:
        choice = random.choice(fight.open.prompt.options)
        return awaited.who, [{"op": "answer", "token": awaited.token, "choice": choice}]
    fields = {"tick": str(fight.tick), "who": awaited.who}
    if not table.player_of(awaited.who):
        return "", [{"op": name, **fields} for name in ("fill", "seal_all")]
    own = fight.combatants[awaited.who].at
    foe = min((each.at for each in fight.standing if each.npc), key=lambda at: dist(at, own))
    tap = {"op": "tap", "x": str(100 * foe[0] + 50), "y": str(100 * foe[1] + 50), **fields}
    attacks = random.randint(1, 3) if dist(foe, own) < 2 else 1
    return awaited.who, [*[tap] * attacks, {"op": "declare", **fields}]


def _cypher_move(table, random):
    fight = table.current.state
    for card in fight.cards.values():
        if card.kind == "intrusion":
            return "", [{"op": "withdraw", "card": card.id}]
        if card.step == "ruling":
            return "", [{"op": "rule", "card": card.id, "stat": "might"}]
        if card.step == "check":
            check = {"card": card.id, "skill": "trained", "assets": str(random.randint(0, 2))}
            return card.who, [{"op": "weigh", **check}, {"op": "roll", **check}]
        return card.who, [{"op": "accept", "card": card.id}]
    who = random.choice(rounds.to_act(fight))
    if who.id in fight.npcs:
        target = random.choice([each for each in fight.pcs.values() if each.standing])
        return "", [{"op": "assail", "who": who.id, "target": target.id, "stat": "speed"}]
    target = random.choice([each for each in fight.npcs.values() if each.in_play])
    return who.id, [{"op": "attack", "who": who.id, "mode": who.sheet.attacks[0].name, "target": target.id}]


def next_move(table, random):
    """Return who moves next (empty for the GM) and their presses: any that draft, then one that all see."""
    if random.random() < POSTS:
        text = " ".join(random.choices(_SYLLABLES, k=30))
        return random.choice(table.characters[:PCS]).key, [{"op": "post", "text": f"*Look out!* {text}"}]
    return (_cypher_move if table.campaign.ruleset == "cypher" else _cerberus_move)(table, random)
