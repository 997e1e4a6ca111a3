"""Cerberus weapons from a roster's cells, such as `greataxe, 1d12+19, ×3`."""

import re
from dataclasses import replace

from combat.services.dice import Dice, parse_dice
from combat.services.errors import Malformed

from .record import Record
from .result import Fields, given
from .words import SIGNS, plain, quoted, synonyms

FIELDS = ("weapon", "damage", "kind", "critical", "range", "style_bonus", "damage_bonus", "weapon_level")
_KINDS = {
    word: kind.replace("_", "-")
    for word, kind in synonyms(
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


def _take_dice(record: Record, source: str, slot: str) -> str:
    """Spread a cell over the weapon's fields. Gives what stands before its dice."""
    text = " ".join(record.text(source).split())
    found = _DICE.search(text.translate(SIGNS)) if len(text) <= 400 else None
    if not found:
        return text
    rest = text[found.end() :]
    if _EXTRA.sub("", rest).strip(" ,()/"):
        raise record.error(source, f"{quoted(text)} isn't dice; write something like 1d12+19, ×3")
    for extra in _EXTRA.finditer(rest):
        if extra.lastgroup:
            record.put(extra.lastgroup + slot, extra[extra.lastgroup], source)
    record.put("damage" + slot, text[found.start() : found.end()], source)
    return text[: found.start()].strip(" ,(:-–—")


def _ability(kind: str, sheet: Fields) -> int:
    """C3."""
    bonuses = {"ranged": sheet["dexterity"], "two-handed": sheet["strength"] * 3 // 2}
    return int({"one-handed": sheet["strength"], **bonuses}[kind])


def _kind_and_range(record: Record, slot: str, name: str) -> tuple[str, int | None]:
    said, reach, words = record.choice("kind" + slot, _KINDS), record.number("range" + slot), plain(name)
    usual = next((feet for word, feet in _RANGES.items() if word in words), None)
    kind = said or ("ranged" if usual or (reach or 0) > 15 else "melee")
    if kind == "melee":
        kind = "two-handed" if _TWO_HANDED.search(words) else "one-handed"
    guesses = [kind] * (kind != said)
    if reach is None and kind == "ranged":
        reach = usual or 60
        guesses.append(f"with a range of {reach} ft")
    elif reach is None and guesses:
        guesses.append("with a reach of 5 ft")
    if guesses:
        record.guess(f"{name} is taken to be {', '.join(guesses)}.")
    return kind, reach


def _weapon(record: Record, slot: str, sheet: Fields) -> Fields:
    name, damage = record.text("weapon" + slot), "damage" + slot
    if not record.text(damage):
        name = _take_dice(record, "weapon" + slot, slot)
        name = name[:1].upper() + name[1:]
        if not record.text(damage):
            where = damage if damage in record.cells else "weapon" + slot
            raise record.error(where, f"{quoted(name)} needs its damage, such as 1d8+6")
    elif _DICE.match(record.text(damage)):
        _take_dice(record, damage, slot)
    name = name or f"Weapon{slot}"
    try:
        dice = parse_dice(record.text(damage))
    except Malformed as error:
        raise record.error(damage, error.problem) from None
    kind, reach = _kind_and_range(record, slot, name)
    style, whole = record.number("style_bonus" + slot), record.number("damage_bonus" + slot)
    printed = dice.flat or not dice.sides or re.search(r"\+ ?0$", record.text(damage))
    written = record.text(damage)
    explained = dice.flat in (whole, _ability(kind, sheet) + (style or 0))
    if printed and whole is None and style is None:
        # The total stays as printed. What the ability doesn't explain shows in the working as style.
        rest = dice.flat - _ability(kind, sheet)
        style, whole = (rest or None, None) if rest >= 0 and dice.sides else (None, dice.flat)
        if style:
            record.guess(f"{name}'s {dice.flat:+} is taken to include {style:+} from a fighting style.")
        written = str(Dice(dice.sides))
    elif dice.flat and explained and "weapon_level" + slot not in record.cells:
        # The cells beside it only explain the total. An export, which has a weapon level, never prints one.
        written = str(Dice(dice.sides))
    elif whole is None and style is None:
        written = str(dice)
        record.guess(f"{name} has no printed bonus, so the rules add {_ability(kind, sheet):+}.")
    return given(
        name=name,
        kind=kind,
        dice=written,
        style_bonus=style,
        damage_bonus=whole,
        critical=record.number("critical" + slot),
        range=reach,
        level=record.number("weapon_level" + slot),
    )


def weapons(record: Record, sheet: Fields) -> list[Fields]:
    found = []
    for slot in record.slots():
        source = "weapon" + slot
        several = re.split(r"[;\n]", record.text(source))
        if len(several) > 1 and not record.text("damage" + slot):
            record.forbid_sharing([name + slot for name in FIELDS[1:]])
            for text in filter(str.strip, several):
                cells = {"name": record.cells["name"], source: replace(record.cells[source], text=text)}
                found.append(_weapon(replace(record, cells=cells), slot, sheet))
        elif record.text(source) or record.text("damage" + slot):
            found.append(_weapon(record, slot, sheet))
    return found
