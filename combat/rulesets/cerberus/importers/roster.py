"""Cerberus sheets in rosters."""

import re

from combat.services.cerberus.sheet import RESERVES
from combat.transfer.formats.importer import RosterFormat
from combat.transfer.formats.parsed_file import Fields
from combat.transfer.formats.rosters import cell_text
from combat.transfer.formats.rosters.merging import merge_fields
from combat.transfer.formats.rosters.record import COMMON_COLUMNS, Record

from .weapons import FIELDS, read_weapons

_COLUMNS = COMMON_COLUMNS | cell_text.index_spellings(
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


def _read_reserves(record: Record, old: Fields | None) -> Fields:
    if re.search(r"[^\W\d]{2}", record.text("spells")):
        record.leave_out(f"the spells {cell_text.quote(record.text('spells'))}, which need more than names.")
        record.put("spells", "", "spells")
    record.split_into("reserves", RESERVES)
    if old is None and not any(name in record.cells for name in RESERVES):
        raise record.error("reserves", f"{record.name} needs reserves: Attacks, Spells, Dodges and General")
    return merge_fields(old or {}, record.numbers(*RESERVES))


def _derived_numbers(sheet: Fields) -> Fields:
    """Return the numbers that the rules give unless the sheet sets them (C2, C4)."""
    most = max(sheet["reserves"].values(), default=0)
    return {"reflex": sheet["dexterity"] + sheet["level"], "board": max(1, -(-most // 3))}


def _from_record(record: Record, old: Fields, npc: bool | None) -> Fields:
    record.split_current("hp")
    record.extract_armor("dr", "dr" if record.raw("dr") else "armor")
    new: Fields = {
        "name": record.name,
        "side": record.text("side") or ("foes" if npc else "party"),
        "npc": npc,
    }
    new |= {name: record.required_number(name, old.get(name)) for name in _NEEDED}
    new |= {"reserves": _read_reserves(record, old.get("reserves")), **record.numbers(*_OPTIONAL)}
    if record.raw("spell_limit"):
        new["breaks_over"] = record.number("spell_limit")
    if record.raw("notes"):
        new["notes"] = record.raw("notes")
    if record.raw("feats"):
        new["feats"] = cell_text.split_list(record.text("feats"))
    for name, usual in _derived_numbers(new).items():
        # A number that the rules would give anyway goes on following the sheet.
        if new.get(name) == usual and old.get(name) != usual:
            new[name] = None
    sheet = merge_fields(old, new)
    return sheet | {"weapons": read_weapons(record, sheet)}


def _to_row(combatant: Fields) -> tuple[Fields, Fields]:
    feats, weapons = combatant["feats"], combatant["weapons"]
    row = {"name": combatant["name"], "role": "NPC" if combatant["npc"] else "PC"}
    row |= {name: combatant[name] for name in (*_NEEDED, *_OPTIONAL)} | combatant["reserves"]
    row |= {"spell_limit": combatant["breaks_over"], "feats": None, "notes": combatant["notes"]}
    rest = {name: combatant[name] for name in ("spells", "traits")}
    rest |= {name: usual for name, usual in _derived_numbers(combatant).items() if combatant[name] == usual}
    if cell_text.can_join(feats):
        row["feats"] = cell_text.join_list(feats)
    else:
        rest["feats"] = feats
    if any(each["inflicts"] or cell_text.is_blank(each["name"]) for each in weapons):
        rest["weapons"] = weapons
    for number, weapon in enumerate(weapons, 1):
        cells = weapon | {"weapon": weapon["name"], "damage": weapon["dice"], "weapon_level": weapon["level"]}
        row |= {f"{name} {number}".removesuffix(" 1"): cells[name] for name in FIELDS}
    return row, rest


ROSTER = RosterFormat(
    columns=_COLUMNS,
    weapon_columns=FIELDS,
    distinctive_columns=("strength", "dexterity", "reflex", "reserves", "dodges", "general", "dr"),
    missing_note="Spells and feats are missing, but for feats named under “Feats”. Add them on each sheet.",
    more_fields=("spells", "traits", "weapons", "feats", "reflex", "board"),
    minimal_sheet={"name": "A", "level": 1, "strength": 0, "dexterity": 0, "hp": 1, "reserves": {}},
    from_record=_from_record,
    to_row=_to_row,
)
