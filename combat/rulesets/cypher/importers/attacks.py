"""Cypher System attacks from a roster's cells, such as `Bow (medium, ranged)`."""

import re
from dataclasses import replace

from combat.transfer.formats.parsed_file import Fields, given
from combat.transfer.formats.rosters.cell_text import bracketed, listed, plain, quoted, synonyms
from combat.transfer.formats.rosters.merging import Slots, patched
from combat.transfer.formats.rosters.record import YES, Record

RATINGS = synonyms(inability="", practiced="practised,untrained", trained="", specialized="specialised")
WEIGHTS = synonyms(light="light weapon", medium="medium weapon", heavy="heavy weapon")
STAT_WORDS = synonyms(might="mgt", speed="spd", intellect="int")
FLAG_WORDS = synonyms(ranged="", area="", ignores_armor="ignores armour")
FLAGS = ("ranged", "area", "ignores_armor")
FIELDS = ("weapon", "weight", "damage", "cost", "stat", "attack_skill", "eased", "range", *FLAGS)

_IMMEDIATE_FEET = 10
_FAR = re.compile(r"\b(?:short|long|ranged|thrown)\b", re.IGNORECASE)
_NEAR = re.compile(r"\b(?:immediate|melee|touch)\b", re.IGNORECASE)
_DISTANCE = re.compile(r"(\d[\d,]{0,8}(?:\.\d{1,3})?)[- ]?(km|m|y|)", re.IGNORECASE)
# By a unit's first letters. A bare number is in feet.
_FEET = {"": 1, "y": 3, "m": 3.3, "km": 3300}
_SHOOTS = re.compile(r"bow\b|gun\b|pistol|rifle|sling|dart|blaster|revolver")
_LIGHT = re.compile(r"\blight\b|dagger|knife|unarmed|punch|fist|rapier|dart|sling|whip")
_HEAVY = re.compile(r"\bheavy\b|great|maul|halberd|two handed")


def is_far(reach: str) -> bool | None:
    """Whether a range such as `long` or `200 feet` is beyond immediate. None if it can't be told."""
    if _FAR.search(reach):
        return True
    if found := _DISTANCE.search(reach):
        return float(found[1].replace(",", "")) * _FEET[found[2].lower()] > _IMMEDIATE_FEET
    return False if _NEAR.search(reach) else None


def sounds_ranged(name: str) -> bool:
    return bool(_SHOOTS.search(plain(name)))


def _take_detail(record: Record, slot: str, detail: str) -> None:
    words, source = plain(detail), "weapon" + slot
    if words in WEIGHTS:
        record.put("weight" + slot, words, source)
    elif found := re.fullmatch(r"(?:damage )?(\d+)(?: damage| dmg| points?)?", words):
        record.put("damage" + slot, found[1], source)
    elif found := re.fullmatch(r"costs? (\d+)|(\d+) (might|speed|intellect)(?: points?)?", words):
        record.put("cost" + slot, found[1] or found[2], source)
        record.put("stat" + slot, found[3] or "", source)
    elif words in RATINGS:
        record.put("attack_skill" + slot, words, source)
    elif words in FLAG_WORDS:
        record.put(FLAG_WORDS[words] + slot, "yes", source)
    elif re.fullmatch(r"(?:range )?(?:(?:very )?[a-z]+|\d+ (?:ft|feet|m))(?: range)?", words) and (
        is_far(words) is not None
    ):
        record.put("range" + slot, words, source)
    else:
        record.leave_out(f"{quoted(detail)} in {record.where(source)}.")


def _name(record: Record, slot: str) -> str:
    """Also spreads a cell that says more than the name."""
    name = record.text("weapon" + slot)
    if record.text("weight" + slot) or record.text("damage" + slot):
        return name
    first, _, rest = name.partition(",")
    name, details = bracketed(name) if "(" in name else (first.strip(), listed(rest))
    for detail in details:
        _take_detail(record, slot, detail)
    return name


def _guess_weight(record: Record, name: str, damage: int | None) -> str | None:
    by_name = "light" if _LIGHT.search(plain(name)) else "heavy" if _HEAVY.search(plain(name)) else "medium"
    weight = by_name if damage is None else {2: "light", 4: "medium", 6: "heavy"}.get(damage)
    if weight:
        record.guess(f"{name} is taken to be a {weight} weapon.")
    return weight


def _take_attack(record: Record, slot: str, place: int, slots: Slots) -> None:
    name = _name(record, slot)
    old = slots.old(place, name)
    if not (old or name or record.text("weight" + slot) or record.text("damage" + slot)):
        record.leave_cells_out([field + slot for field in FIELDS], "because it belongs to no attack")
        return
    name = old.get("name") or name or f"Attack{slot}"
    new = given(
        name=name,
        weight=record.choice("weight" + slot, WEIGHTS),
        stat=record.choice("stat" + slot, STAT_WORDS),
        skill=record.choice("attack_skill" + slot, RATINGS),
        **{flag: record.choice(flag + slot, YES) for flag in FLAGS},
    )
    new |= {
        each: record.number(each + slot)
        for each in ("damage", "cost", "eased")
        if record.written(each + slot)
    }
    weightless = new.get("damage") is not None and "weight" + slot in record.cells
    if not (old or "weight" in new or weightless or new.get("cost")):
        new["weight"] = _guess_weight(record, name, new.get("damage"))
    if "ranged" not in new and (reach := record.text("range" + slot)):
        if is_far(reach) is None:
            problem = f"{quoted(reach)} isn't a range; write immediate, short, long or a number of feet"
            raise record.error("range" + slot, problem)
        new["ranged"] = is_far(reach)
    elif not old and "ranged" + slot not in record.cells and sounds_ranged(name):
        new["ranged"] = True
        record.guess(f"{name} is taken to be ranged.")
    slots.put(place, patched(old, new))


def _several(record: Record, slot: str) -> list[str]:
    """The attacks that one cell lists."""
    text = record.text("weapon" + slot)
    parts = listed(text)
    # “Spear, medium” is one attack.
    is_one = any(plain(part) in WEIGHTS or part[0].isdigit() for part in parts)
    return [text] if is_one or record.text("weight" + slot) or record.text("damage" + slot) else parts


def attacks(record: Record, old: list[Fields]) -> list[Fields]:
    """A sheet's attacks, as the record changes them."""
    slots, shift = Slots(old), 0
    for place, slot in record.slots().items():
        source, several = "weapon" + slot, _several(record, slot)
        if len(several) > 1:
            record.forbid_sharing([name + slot for name in FIELDS[1:]])
            for nth, text in enumerate(several):
                cells = {"name": record.cells["name"], source: replace(record.cells[source], text=text)}
                _take_attack(replace(record, cells=cells), slot, place + shift + nth, slots)
            shift += len(several) - 1
        elif any(record.text(name + slot) for name in FIELDS):
            _take_attack(record, slot, place + shift, slots)
        elif record.written(source):
            slots.clear(place + shift)
    return slots.weapons()
