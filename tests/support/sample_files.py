"""Small files in the shapes that people bring."""

import base64
import json
from io import BytesIO

from openpyxl import Workbook
from PIL import Image

from combat.transfer.formats import detection

ROSTER = """Name,Level,Strength,Dexterity,HP,DR,Weapon,Damage,Critical,Attacks,Spells,Dodges,General
Zoé,2,-2,6,50,1,Longbow,1d8+6,2,6,0,2,1
Osseur,3,10,8,200,2,Greataxe,1d12+19,3,6,2,1,3
"""
PASTED = """| Zoé | Osseur | |
|---|---|---|
| Level | 2 | 3 |
| Strength / Dexterity | −2 / +6 | +10 / +8 |
| HP | 50 | 200 |
| Reflex | +8 | +11 |
| Armor (DR) | Level 3 cloak, 1 | leather, 2 |
| Weapon | longbow, 1d8+6 | greataxe, 1d12+19, ×3 |
| Reserves | 6 · 0 · 2 · 1 | 6 · 2 · 1 · 3 |
"""
CYPHER_ROSTER = """The party
Name;Tier;Might;Edge;Speed;Edge;Intellect;Edge;Weapons;Skills
Ash;2;8/12;1;10;0;9;2;Bow (medium, ranged), Knife;Speed defense (specialized)

Foes
Name;Level;Health;Armor
Boar;3 (9);;1
"""


def inspect(content, **options):
    content = json.dumps(content) if isinstance(content, dict | list) else content
    return detection.describe(
        detection.read_file(content.encode() if isinstance(content, str) else content, **options)
    )


def workbook(rows):
    book, data = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def vtt_map(**changes):
    picture = BytesIO()
    Image.new("RGB", (60, 40), "teal").save(picture, "PNG")
    return {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 6, "y": 4}},
        "line_of_sight": [points((8, 21), (12, 21), (12, 21), (12, 22.5)), points((40, 1), (41, 1))],
        "objects_line_of_sight": [points((13, 22), (15, 22), (15, 23), (13, 23), (13, 22))],
        "portals": [
            {"bounds": points((12, 23), (12, 24))},
            {"bounds": points((11, 20), (12, 20)), "closed": False},
            {"bounds": points((0, 0), (1, 0))},
        ],
        "image": base64.b64encode(picture.getvalue()).decode(),
        **changes,
    }


def creature(name="Eel", level=2, health=6, notes=""):
    pools = {"health": {"value": health, "max": health}}
    return {
        "name": name,
        "type": "npc",
        "system": {"basic": {"level": level}, "pools": pools, "notes": notes},
    }


def actor_with(*items):
    """Each item is a type, a name and its fields."""
    return actor() | {"items": _items("system", *items)}


def _items(key, *items):
    return [{"type": kind, "name": name, key: fields} for kind, name, fields in items]


def actor():
    knife = {"type": "light weapon", "damage": 2, "modifier": "eased", "steps": 1, "skillRating": "Trained"}
    system = {
        "basic": {"tier": 2, "effort": 2, "xp": 3},
        "pools": {
            "might": {"value": 0, "max": 9, "edge": 0},
            "speed": {"value": 11, "max": 12, "edge": 2},
            "intellect": {"value": 10, "max": 10, "edge": 1},
        },
        "combat": {"damageTrack": {"state": "Impaired"}, "armor": {"ratingTotal": 7, "costTotal": 7}},
        "notes": "<p>Owes <b>Pim</b> &amp; co.</p><script>x()</script>",
    }
    items = _items(
        "system",
        ("attack", "Knife", {"basic": knife}),
        ("skill", "Speed defense", {"basic": {"rating": "Specialized"}}),
        ("ability", "Dash", {"basic": {"cost": "2+", "pool": "Speed"}, "description": "<p>Run.</p>"}),
        ("ability", "Old", {"archived": True}),
        ("armor", "Coat", {"basic": {"rating": 1, "cost": 1}, "active": True}),
        ("armor", "Plate", {"basic": {"rating": 3, "cost": 3}, "active": False}),
        ("armor", "Pads", {"basic": {"rating": 1}, "settings": {"general": {"unmaskedForm": "Teen"}}}),
        ("cypher", "Stim", {"basic": {"level": "4"}}),
    )
    return {"name": "Wren", "type": "pc", "system": system, "items": items}


def old_actor():
    pools = {stat: {"value": now, "max": most} for stat, now, most in [("might", 0, 9), ("speed", 11, 12)]}
    data = {
        "basic": {"tier": 2, "effort": 2, "xp": 3},
        "pools": {**pools, "intellect": {"value": 10, "max": 10}, "speedEdge": 2, "intellectEdge": "1"},
        "damage": {"damageTrack": "Impaired"},
        "armor": {"armorValueTotal": 1, "speedCostTotal": 1},
        "notes": "<p>Owes Pim &amp; co.</p>",
    }
    knife = {"attackType": "light weapon", "damage": 2, "modifiedBy": 1, "skillRating": "Trained"}
    items = _items(
        "data",
        ("attack", "Knife", knife),
        ("skill", "Speed defense", {"skillLevel": "Specialized"}),
        ("ability", "Dash", {"costPoints": "2+", "costPool": "Speed", "description": "Run."}),
        ("teen Skill", "Skating", {}),
        ("cypher", "Stim", {"level": 4}),
    )
    return {"name": "Wren", "type": "PC", "data": data, "items": items}
