"""The Cerberus sheet in the editor, with the working of its derived numbers."""

from combat.services.cerberus.scenes.schema import read_sheet
from combat.services.cerberus.sheet import FEATS, RESERVES, TICKS_A_ROUND, Sheet, Spell, Weapon
from combat.services.core.rolls import Modifier, Modifiers, add_up, total
from combat.services.core.state import under_new_maximum
from combat.services.core.wording import counted, signed, write_sum
from combat.sheets.layout import NAME, NOTES, Fields, Input, Layout, Section, SheetLayouts

from . import rulebook

_FEATS = {name: name for name in FEATS}
_SECTIONS = (
    Section("", (NAME,)),
    Section(
        "Numbers",
        (
            Input("level", "Level"),
            Input("hp", "Maximum HP"),
            Input("strength", "Strength", "signed"),
            Input("dexterity", "Dexterity", "signed"),
            Input("dr", "DR", placeholder="0"),
            Input("speed", "Speed (ft)", placeholder="30"),
            Input("reflex", "Reflex", "signed", "worked out"),
            Input("shield_level", "Shield level", placeholder="no shield"),
        ),
        hint="Strength and Dexterity are modifiers, such as +4 or −2.",
    ),
    Section(
        "Reserves",
        (
            *(Input(f"reserves.{name}", name.capitalize(), placeholder="0") for name in RESERVES),
            Input("board", "Board width", placeholder="worked out"),
        ),
    ),
    rulebook.WEAPONS,
    Section(
        "Magic",
        (
            Input("caster_level", "Caster level", placeholder="0"),
            Input("spell_slots", "Spell slots", placeholder="0"),
            Input("breaks_over", "Spell limit", placeholder="worked out"),
        ),
    ),
    rulebook.SPELLS,
    Section("Feats", (Input("feats", "Other feats", "names", hint="One a line.", options=_FEATS),)),
    rulebook.TRAITS,
    Section("", (NOTES,)),
)
_NEW = {
    "level": 1,
    "strength": 3,
    "dexterity": 3,
    "hp": 50,
    "reserves": {"attacks": 3, "spells": 2, "dodges": 1, "general": 2},
    "weapons": [{"name": "Sword", "kind": "one-handed", "dice": "1d8"}],
}


def _explained(parts: Modifiers, override: int | None = None) -> str:
    terms = write_sum(add_up((), parts)).rpartition(" = ")[0]
    if override is None:
        return f"{signed(total(parts))} = {terms}"
    return f"{signed(override)}, set by hand in place of {signed(total(parts))}"


def _weapon_working(sheet: Sheet, weapon: Weapon) -> str:
    by_the_rule = sheet.damage_bonus(Weapon(weapon.name, weapon.kind, weapon.dice, weapon.style_bonus))
    bonus = _explained(by_the_rule, weapon.damage_bonus)
    return " · ".join([f"{weapon.dice}, bonus {bonus}", *rulebook.weapon_notes(weapon)])


def _why_uncastable(sheet: Sheet, spell: Spell) -> list[str]:
    if spell.slots > sheet.spell_slots:
        return [f"can't be cast: Spell slots is {sheet.spell_slots}"]
    if not sheet.reserves.spells:
        return ["can't be cast: the Spells reserve is 0"]
    return []


def _working(sheet: Sheet) -> dict[str, str]:
    reflex = Modifier("Dexterity", sheet.dexterity), Modifier("level", sheet.level)
    largest = max(getattr(sheet.reserves, name) for name in RESERVES)
    working = {
        "Numbers": f"Reflex {_explained(reflex, sheet.reflex)}",
        "Reserves": f"Board width {sheet.board_width} = {largest} (largest reserve) ÷ {TICKS_A_ROUND}, "
        "rounded up and at least 1",
        "Magic": f"Spell limit {sheet.spell_limit} = {sheet.hp} (HP) ÷ 4, rounded down. "
        "More damage than that breaks a spell under way.",
    }
    if sheet.board is not None:
        usual = sheet.reserves.board_width
        working["Reserves"] = f"Board width {sheet.board}, as typed; the reserves give {usual}"
    if sheet.breaks_over is not None:
        usual = sheet.hp // 4
        working["Magic"] = f"Spell limit {sheet.breaks_over}, as typed; a quarter of the HP is {usual}"
    for index, weapon in enumerate(sheet.weapons):
        working[f"weapons.{index}"] = _weapon_working(sheet, weapon)
    for index, spell in enumerate(sheet.spells):
        scaled = f" = {spell.dice} × {sheet.caster_level} (caster level)" if spell.per_caster_level else ""
        dice = [f"{sheet.spell_dice(spell)}{scaled}"] if spell.dice else []
        working[f"spells.{index}"] = " · ".join(
            [*dice, *rulebook.spell_notes(spell), *_why_uncastable(sheet, spell)]
        )
    for index, trait in enumerate(sheet.traits):
        working[f"traits.{index}"] = rulebook.trait_summary(trait)
    return working


def _summary(sheet: Sheet) -> str:
    attacks = [each.name for each in sheet.weapons]
    if sheet.spells:
        attacks.append(counted(len(sheet.spells), "spell"))
    return " · ".join([f"Level {sheet.level}", f"{sheet.hp} HP", f"DR {sheet.dr}", *attacks[:4]])


def _maximums(sheet: Sheet) -> dict[str, int]:
    return {"current_hp": sheet.hp, "current_spell_slots": sheet.spell_slots}


def _describe_carried(sheet: Sheet, carried: Fields) -> list[str]:
    maximums = zip(("HP", "Spell slots"), _maximums(sheet).items(), strict=True)
    return [f"{label} {carried.get(name, most)} of {most}" for label, (name, most) in maximums if most]


def _carried_over(carried: Fields, old: Sheet, new: Sheet) -> Fields:
    kept = dict(carried)
    if "current_hp" in kept:
        kept["current_hp"] = under_new_maximum(kept["current_hp"], old.hp, new.hp)
    if "current_spell_slots" in kept:
        kept["current_spell_slots"] = max(0, kept["current_spell_slots"] + new.spell_slots - old.spell_slots)
    return kept


_LAYOUT = Layout(_SECTIONS, _NEW, lambda fields: read_sheet(fields, []), _working, _summary)
SHEETS = SheetLayouts(
    _LAYOUT, _LAYOUT, _describe_carried, _carried_over, rulebook.RULEBOOK_LAYOUTS, rulebook.EXAMPLES
)
