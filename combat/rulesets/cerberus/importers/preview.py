"""A Cerberus sheet as an import's preview shows it."""

from typing import Any

from combat.transfer.formats.parsed_file import Fields


def as_role(combatant: Fields, npc: bool) -> Fields | None:
    return {"side": "foes" if npc else "party", **combatant, "npc": npc}


def fill_derived(fields: Fields, combatant: Any) -> None:
    usual = {
        "reflex": combatant.dexterity + combatant.level,
        "current_hp": combatant.hp,
        "current_spell_slots": combatant.spell_slots,
    }
    fields |= {name: value for name, value in usual.items() if fields[name] is None}
    for item, weapon in zip(fields["weapons"], combatant.weapons, strict=True):
        item["damage_bonus"] = sum(each.value for each in combatant.damage_bonus(weapon))
        item["range"] = weapon.reach
    for item, spell in zip(fields["spells"], combatant.spells, strict=True):
        if spell.effect == "heal":
            item["range"] = spell.reach


def summarize(fields: Fields) -> list[str]:
    lines = [
        "Level {level} · Strength {strength:+} · Dexterity {dexterity:+} · HP {current_hp}/{hp} · DR {dr} · "
        "Reflex {reflex:+} · {speed} ft".format_map(fields),
        "Attacks {attacks} · spells {spells} · dodges {dodges} · general {general}".format_map(
            fields["reserves"]
        ),
    ]
    labels = {"board": "Board width", "shield_level": "Shield level", "breaks_over": "Spell limit"}
    extras = [f"{label} {fields[name]}" for name, label in labels.items() if fields[name] is not None]
    if fields["caster_level"] or fields["spell_slots"]:
        casting = "Caster level {caster_level} · Spell slots {current_spell_slots}/{spell_slots}"
        extras.append(casting.format_map(fields))
    if extras:
        lines.append(" · ".join(extras))
    for weapon in fields["weapons"]:
        line = "{name}: {dice}{damage_bonus:+}, ×{critical}, {kind}, {range} ft".format_map(weapon)
        lines.append(f"{line}, inflicts {weapon['inflicts']['name']}" if weapon["inflicts"] else line)
    feats = [*fields["feats"], *(each["name"] for each in fields["traits"])]
    named = {"Spells": [each["name"] for each in fields["spells"]], "Feats": feats}
    return lines + [f"{label}: {', '.join(names)}" for label, names in named.items() if names]
