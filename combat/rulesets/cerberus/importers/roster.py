"""Cerberus sheets in rosters and previews."""

import re
from typing import Any

from combat.transfer.formats.parsed_file import Fields
from combat.transfer.formats.rosters.cell_text import (
    can_be_listed,
    is_blank,
    joined,
    listed,
    quoted,
    synonyms,
)
from combat.transfer.formats.rosters.merging import patched
from combat.transfer.formats.rosters.record import COMMON_COLUMNS, Record

from .weapons import FIELDS, read_weapons

COLUMNS = COMMON_COLUMNS | synonyms(
    role="type",
    side="team,faction",
    strength="str,str mod,strength mod,strength modifier,strength bonus,force",
    dexterity="dex,dex mod,dexterity mod,dexterity modifier,dexterity bonus,dextérité",
    hp="hit points,hitpoints,health,max hp,hp max,maximum hp,max hit points,pv",
    current_hp="hp current,hp now,hp left,current hit points",
    dr="damage reduction,armor dr,armour dr,dr armor,rd",
    armor="armour",
    reflex="ref,reflexes,reflex mod,reflex modifier,reflex bonus",
    speed="move,movement,spd",
    reserves="reserve,tokens",
    attacks="atk,atks,attack reserve,attack tokens,attacks per round",
    spells="spell reserve,spell tokens,spells per round",
    dodges="dodge,dedicated dodges,dodge reserve,dodge tokens",
    general="general actions,general action,gen,actions,general reserve,general tokens",
    board="slots per tick,action board,board width",
    spell_limit="spells break over,breaks over",
    shield_level="shield",
    feats="feat,talents",
    caster_level="cl",
    spell_slots="",
    current_spell_slots="spell slots left",
    damage="dice,damage dice,weapon dice",
    kind="weapon kind,weapon type,grip",
    critical="crit,critical multiplier,crit multiplier,multiplier,crit mult,weapon critical",
    range="reach,weapon range",
    style_bonus="style,fighting style,fighting style bonus",
    damage_bonus="bonus,dmg bonus",
    weapon_level="projectile level",
)
REPEATED: tuple[str, ...] = FIELDS
TELLTALES: tuple[str, ...] = ("strength", "dexterity", "reflex", "reserves", "dodges", "general", "dr")
LACKS = "Spells and feats are missing, but for feats named under “Feats”. Add them on each sheet."
BARE_SHEET: Fields = {"name": "A", "level": 1, "strength": 0, "dexterity": 0, "hp": 1, "reserves": {}}
BEYOND_CELLS: tuple[str, ...] = ("spells", "traits", "weapons", "feats", "reflex", "board")

_RESERVES = ("attacks", "spells", "dodges", "general")
_NEEDED = ("level", "strength", "dexterity", "hp")
_OPTIONAL = (
    "dr",
    "reflex",
    "speed",
    "board",
    "shield_level",
    "caster_level",
    "spell_slots",
    "current_hp",
    "current_spell_slots",
)


def _reserves(record: Record, old: Fields | None) -> Fields:
    if re.search(r"[^\W\d]{2}", record.text("spells")):
        record.leave_out(f"the spells {quoted(record.text('spells'))}, which need more than names.")
        record.put("spells", "", "spells")
    record.spread("reserves", _RESERVES)
    if old is None and not any(name in record.cells for name in _RESERVES):
        raise record.error("reserves", f"{record.name} needs reserves: Attacks, Spells, Dodges and General")
    return patched(old or {}, record.numbers(*_RESERVES))


def _worked_out(sheet: Fields) -> Fields:
    """The numbers that the rules give unless the sheet sets them (C2, C4)."""
    most = max(sheet["reserves"].values(), default=0)
    return {"reflex": sheet["dexterity"] + sheet["level"], "board": max(1, -(-most // 3))}


def is_npc(record: Record) -> bool | None:
    return record.is_npc()


def from_record(record: Record, old: Fields, npc: bool | None) -> Fields:
    record.split_current("hp")
    record.take_armor("dr", "dr" if record.written("dr") else "armor")
    new: Fields = {
        "name": record.name,
        "side": record.text("side") or ("foes" if npc else "party"),
        "npc": npc,
    }
    new |= {name: record.needed(name, old.get(name)) for name in _NEEDED}
    new |= {"reserves": _reserves(record, old.get("reserves")), **record.numbers(*_OPTIONAL)}
    if record.written("spell_limit"):
        new["breaks_over"] = record.number("spell_limit")
    if record.written("notes"):
        new["notes"] = record.written("notes")
    if record.written("feats"):
        new["feats"] = listed(record.text("feats"))
    for name, usual in _worked_out(new).items():
        # A number that the rules would give anyway goes on following the sheet.
        if new.get(name) == usual and old.get(name) != usual:
            new[name] = None
    sheet = patched(old, new)
    return sheet | {"weapons": read_weapons(record, sheet)}


def to_row(combatant: Fields) -> tuple[Fields, Fields]:
    feats, weapons = combatant["feats"], combatant["weapons"]
    row = {"name": combatant["name"], "role": "NPC" if combatant["npc"] else "PC"}
    row |= {name: combatant[name] for name in (*_NEEDED, *_OPTIONAL)} | combatant["reserves"]
    row |= {"spell_limit": combatant["breaks_over"], "feats": None, "notes": combatant["notes"]}
    rest = {name: combatant[name] for name in ("spells", "traits")}
    rest |= {name: usual for name, usual in _worked_out(combatant).items() if combatant[name] == usual}
    if can_be_listed(feats):
        row["feats"] = joined(feats)
    else:
        rest["feats"] = feats
    if any(each["inflicts"] or is_blank(each["name"]) for each in weapons):
        rest["weapons"] = weapons
    for number, weapon in enumerate(weapons, 1):
        cells = weapon | {"weapon": weapon["name"], "damage": weapon["dice"], "weapon_level": weapon["level"]}
        row |= {f"{name} {number}".removesuffix(" 1"): cells[name] for name in REPEATED}
    return row, rest


def cast_as(combatant: Fields, npc: bool) -> Fields | None:
    return {"side": "foes" if npc else "party", **combatant, "npc": npc}


def derive(written: Fields, entrant: Any) -> None:
    usual = {
        "reflex": entrant.dexterity + entrant.level,
        "current_hp": entrant.hp,
        "current_spell_slots": entrant.spell_slots,
    }
    written |= {name: value for name, value in usual.items() if written[name] is None}
    for fields, weapon in zip(written["weapons"], entrant.weapons, strict=True):
        fields["damage_bonus"] = sum(each.value for each in entrant.damage_bonus(weapon))
        fields["range"] = weapon.reach
    for fields, spell in zip(written["spells"], entrant.spells, strict=True):
        if spell.effect == "heal":
            fields["range"] = spell.reach


def summary(written: Fields) -> list[str]:
    lines = [
        "Level {level} · Strength {strength:+} · Dexterity {dexterity:+} · HP {current_hp}/{hp} · DR {dr} · "
        "Reflex {reflex:+} · {speed} ft".format_map(written),
        "Attacks {attacks} · spells {spells} · dodges {dodges} · general {general}".format_map(
            written["reserves"]
        ),
    ]
    labels = {"board": "Board width", "shield_level": "Shield level", "breaks_over": "Spell limit"}
    extras = [f"{label} {written[name]}" for name, label in labels.items() if written[name] is not None]
    if written["caster_level"] or written["spell_slots"]:
        casting = "Caster level {caster_level} · Spell slots {current_spell_slots}/{spell_slots}"
        extras.append(casting.format_map(written))
    if extras:
        lines.append(" · ".join(extras))
    for weapon in written["weapons"]:
        line = "{name}: {dice}{damage_bonus:+}, ×{critical}, {kind}, {range} ft".format_map(weapon)
        lines.append(f"{line}, inflicts {weapon['inflicts']['name']}" if weapon["inflicts"] else line)
    feats = [*written["feats"], *(each["name"] for each in written["traits"])]
    named = {"Spells": [each["name"] for each in written["spells"]], "Feats": feats}
    return lines + [f"{label}: {', '.join(names)}" for label, names in named.items() if names]
