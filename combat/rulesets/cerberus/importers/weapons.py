"""Cerberus weapons from a roster's cells, such as `greataxe, 1d12+19, ×3`."""

import re
from functools import partial

from combat.services.core.dice import Dice, parse_dice
from combat.services.core.errors import Malformed
from combat.transfer.formats.parsed_file import Fields
from combat.transfer.formats.rosters.cell_text import SIGNS, index_spellings, normalize, quote
from combat.transfer.formats.rosters.merging import WeaponSlots, merge_fields, merge_weapons
from combat.transfer.formats.rosters.record import Record

FIELDS = ("weapon", "damage", "kind", "critical", "range", "style_bonus", "damage_bonus", "weapon_level")
_NUMBERS = {
    "critical": "critical",
    "style_bonus": "style_bonus",
    "damage_bonus": "damage_bonus",
    "weapon_level": "level",
}
_KINDS = {
    word: kind.replace("_", "-")
    for word, kind in index_spellings(
        ranged="missile,thrown,projectile",
        one_handed="1h,1 handed,one hand",
        two_handed="2h,2 handed,two hands",
    ).items()
} | {"melee": "melee"}
_RANGES = {"longbow": 150, "bow": 120, "rifle": 150, "musket": 120, "sling": 60, "pistol": 60, "gun": 60}
_RANGES |= dict.fromkeys(("javelin", "dart", "throwing", "shuriken"), 30)
_TWO_HANDED = re.compile(r"great|two hand|halberd|glaive|maul|pike|polearm|claymore|zweihander|scythe|staff")
_DICE = re.compile(r"(?<![^\W_])\d{0,12} ?d\d+(?:(?: ?[-+])+ ?(?:\d*d)?\d+)*", re.IGNORECASE)
_EXTRA = re.compile(
    r"(?:crit(?:ical)? ?)?[x×*] ?(?P<critical>\d+)|(?:range |reach )?(?P<range>\d+) ?(?:ft\.?|feet|')"
    r"|(?P<kind>ranged|melee|(?:one|two)[- ]handed)|slashing|piercing|bludgeoning|damage",
    re.IGNORECASE,
)


def _extract_dice(record: Record, source: str, suffix: str) -> str:
    """Split a cell into the weapon's fields, and return what stands before its dice."""
    text = " ".join(record.text(source).split())
    found = _DICE.search(text.translate(SIGNS)) if len(text) <= 400 else None
    if not found:
        return text
    rest = text[found.end() :]
    if _EXTRA.sub("", rest).strip(" ,()/"):
        raise record.error(source, f"{quote(text)} isn't dice; write something like 1d12+19, ×3")
    for extra in _EXTRA.finditer(rest):
        if extra.lastgroup:
            record.put(extra.lastgroup + suffix, extra[extra.lastgroup], source)
    record.put("damage" + suffix, text[found.start() : found.end()], source)
    return text[: found.start()].strip(" ,(:-–—")


def _ability_bonus(kind: str, sheet: Fields) -> int:
    """Return what Strength or Dexterity adds to this kind of weapon (C3)."""
    bonuses = {"ranged": sheet["dexterity"], "two-handed": sheet["strength"] * 3 // 2}
    return int({"one-handed": sheet["strength"], **bonuses}[kind])


def _read_kind_and_range(record: Record, suffix: str, name: str, old: Fields) -> tuple[str, int | None]:
    said, reach = record.choice("kind" + suffix, _KINDS), record.number("range" + suffix)
    words = normalize(name)
    if old and said in (None, old["kind"], "melee" if old["kind"] != "ranged" else None):
        said, reach = old["kind"], reach if record.raw("range" + suffix) else old.get("range")
    usual = next((feet for word, feet in _RANGES.items() if word in words), None)
    kind = said or ("ranged" if usual or (reach or 0) > 15 else "melee")
    if kind == "melee":
        kind = "two-handed" if _TWO_HANDED.search(words) else "one-handed"
    guesses = [kind] if kind != said else []
    if reach is None and kind == "ranged":
        reach = usual or 60
        guesses.append(f"with a range of {reach} ft")
    elif reach is None and guesses:
        guesses.append("with a reach of 5 ft")
    if guesses:
        record.guess(f"{name} is taken to be {', '.join(guesses)}.")
    return kind, reach


def _read_damage(record: Record, suffix: str, weapon: Fields, ability: int, bonuses: Fields) -> Fields:
    """Return the dice, and the bonuses that a printed total implies. `bonuses` have cells of their own."""
    written, name = record.text("damage" + suffix), weapon["name"]
    try:
        dice = parse_dice(written)
    except Malformed as error:
        raise record.error("damage" + suffix, error.problem) from None
    style, whole = bonuses.get("style_bonus"), bonuses.get("damage_bonus")
    bare = str(Dice(dice.sides))
    if style is not None or whole is not None:
        # The cells beside a total only explain it. An export, which has a weapon level, never prints one.
        explained = dice.flat and dice.flat in (whole, ability + (style or 0))
        return {"dice": bare if explained and "weapon_level" + suffix not in record.cells else written}
    if dice.flat or not dice.sides or re.search(r"\+ ?0$", written):
        # The total stays as printed. What the ability doesn't explain shows in the working as style.
        rest = dice.flat - ability
        if rest < 0 or not dice.sides:
            return {"dice": bare, "style_bonus": None, "damage_bonus": dice.flat}
        if rest:
            record.guess(f"{name}'s {dice.flat:+} is taken to include {rest:+} from a fighting style.")
        return {"dice": bare, "style_bonus": rest or None, "damage_bonus": None}
    if "dice" not in weapon:
        record.guess(f"{name} has no printed bonus, so the rules add {ability:+}.")
    return {"dice": str(dice)}


def _read_name(record: Record, suffix: str) -> str:
    """Return a weapon's name, after splitting up any cell that says more than the name or the dice."""
    damage = "damage" + suffix
    if record.text(damage):
        if _DICE.match(record.text(damage)):
            _extract_dice(record, damage, suffix)
        return record.text("weapon" + suffix)
    name = _extract_dice(record, "weapon" + suffix, suffix)
    return name[:1].upper() + name[1:]


def _read_weapon(sheet: Fields, record: Record, suffix: str, place: int, slots: WeaponSlots) -> None:
    name, damage = _read_name(record, suffix), "damage" + suffix
    old = slots.old(place, name)
    if not (old or name or record.text(damage)):
        record.leave_cells_out([field + suffix for field in FIELDS], "because it belongs to no weapon")
        return
    if not (old or record.text(damage)):
        where = damage if damage in record.cells else "weapon" + suffix
        raise record.error(where, f"{quote(name)} needs its damage, such as 1d8+6")
    name = old.get("name") or name or f"Weapon{suffix}"
    kind, reach = _read_kind_and_range(record, suffix, name, old)
    numbers = {
        field: record.number(column + suffix)
        for column, field in _NUMBERS.items()
        if record.raw(column + suffix)
    }
    weapon = merge_fields(old, {"name": name, "kind": kind, "range": reach, **numbers})
    if record.text(damage):
        damage_fields = _read_damage(record, suffix, weapon, _ability_bonus(kind, sheet), numbers)
        weapon = merge_fields(weapon, damage_fields)
    slots.put(place, weapon)


def _split_cell(record: Record, suffix: str) -> list[str]:
    parts = [part for part in re.split(r"[;\n]", record.text("weapon" + suffix)) if part.strip()]
    return [] if record.text("damage" + suffix) else parts


def read_weapons(record: Record, sheet: Fields) -> list[Fields]:
    """Return the sheet's weapons as the record changes them."""
    return merge_weapons(record, sheet.get("weapons", ()), FIELDS, _split_cell, partial(_read_weapon, sheet))
