"""Cerberus sheets in rosters and previews."""

import re
from typing import Any

from . import cerberus_weapons
from .record import COMMON_COLUMNS, Record
from .result import Fields, given
from .words import joined, listed, quoted, synonyms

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
REPEATED: tuple[str, ...] = cerberus_weapons.FIELDS
TELLTALES: tuple[str, ...] = ("strength", "dexterity", "reflex", "reserves", "dodges", "general", "dr")
LACKS = "Spells and feats are missing, but for feats named under “Feats”. Add them on each sheet."

_RESERVES = ("attacks", "spells", "dodges", "general")
_OPTIONAL = ("speed", "shield_level", "caster_level", "spell_slots", "current_hp", "current_spell_slots")


def _reserves(record: Record) -> Fields:
    if re.search(r"[^\W\d]{2}", record.text("spells")):
        record.leave_out(f"the spells {quoted(record.text('spells'))}, which need more than names.")
        record.put("spells", "", "spells")
    record.spread("reserves", _RESERVES)
    if not any(name in record.cells for name in _RESERVES):
        raise record.error("reserves", f"{record.name} needs reserves: Attacks, Spells, Dodges and General")
    reserves = {name: record.number(name) or 0 for name in _RESERVES}
    board, width = record.number("board"), max(1, -(-max(reserves.values()) // 3))
    if board not in (None, width):
        record.leave_out(f"{board} slots a tick, because these reserves give {width}.")
    return reserves


def from_record(record: Record) -> Fields:
    record.split_current("hp")
    npc = record.is_npc()
    sheet: Fields = {"name": record.name, "side": record.text("side") or ("foes" if npc else "party")}
    sheet |= {name: record.needed(name) for name in ("level", "strength", "dexterity", "hp")}
    reflex = record.number("reflex")
    sheet |= given(
        npc=npc,
        dr=record.armor("dr" if "dr" in record.cells else "armor"),
        reserves=_reserves(record),
        notes=record.text("notes") or None,
        feats=listed(record.text("feats")) if "feats" in record.cells else None,
        **{name: record.number(name) for name in _OPTIONAL},
    )
    if "reflex" in record.cells:
        # One that the rules would give anyway goes on following the sheet.
        sheet["reflex"] = None if reflex == sheet["dexterity"] + sheet["level"] else reflex
    if "weapon" in record.cells or "damage" in record.cells:
        sheet["weapons"] = cerberus_weapons.weapons(record, sheet)
    return sheet


def to_row(combatant: Fields) -> Fields:
    numbers = ("level", "strength", "dexterity", "hp", "dr", "reflex", *_OPTIONAL)
    row = {"name": combatant["name"], "role": "NPC" if combatant["npc"] else "PC"}
    row |= {name: combatant.get(name) for name in numbers} | combatant["reserves"]
    row |= {"feats": joined(combatant.get("feats", [])), "notes": combatant.get("notes")}
    for number, weapon in enumerate(combatant.get("weapons", ()), 1):
        cells = {"weapon": weapon["name"], "damage": weapon["dice"], "weapon_level": weapon.get("level")}
        cells |= {name: weapon.get(name) for name in ("kind", "critical", "range", "damage_bonus")}
        cells["style_bonus"] = weapon.get("style_bonus", 0)
        row |= {f"{name} {number}".removesuffix(" 1"): cells[name] for name in REPEATED}
    return row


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
    weapon = "{name}: {dice}{damage_bonus:+}, ×{critical}, {kind}, {range} ft"
    lines += map(weapon.format_map, written["weapons"])
    feats = [*written["feats"], *(each["name"] for each in written["traits"])]
    named = {"Spells": [each["name"] for each in written["spells"]], "Feats": feats}
    return lines + [f"{label}: {', '.join(names)}" for label, names in named.items() if names]
