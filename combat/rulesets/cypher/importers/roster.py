"""Cypher System sheets in rosters and previews."""

import re
from typing import Any

from combat.services.core.wording import counted
from combat.transfer.formats.parsed_file import Fields, given
from combat.transfer.formats.rosters.cell_text import (
    bracketed,
    can_be_listed,
    is_blank,
    joined,
    listed,
    plain,
    synonyms,
)
from combat.transfer.formats.rosters.merging import patched, patched_list
from combat.transfer.formats.rosters.record import COMMON_COLUMNS, Record

from . import attacks
from .attacks import FLAG_WORDS, FLAGS, RATINGS, STAT_WORDS

STATS = ("might", "speed", "intellect")
TRACK = synonyms(hale="", impaired="", debilitated="", dead="")

COLUMNS = COMMON_COLUMNS | FLAG_WORDS
COLUMNS |= synonyms(
    role="kind,type",
    tier="",
    effort="",
    xp="experience,experience points",
    pools="",
    edge="edges",
    armor="armour",
    armor_cost="armour cost,speed cost,speed effort cost,armor speed cost",
    recovery_bonus="",
    recovery_roll="recovery",
    recoveries="recoveries used",
    track="damage track",
    health="hp,hit points,max health",
    defends_as="defense,defence,defends as level,defense level,defence level",
    weapon="attack,attacks",
    weight="weapon weight,weapon type,weapon class,attack weight,weapon size",
    cost="attack cost",
    stat="attack stat",
    attack_skill="weapon skill",
    eased="",
    range="weapon range",
    skills="",
    abilities="special abilities",
    cyphers="",
)
for _word, _stat in STAT_WORDS.items():
    COLUMNS |= synonyms(
        **{
            _stat: f"{_word},{_word} pool,{_word} max,max {_word},{_word} pool max",
            f"{_stat}_edge": f"{_word} edge,edge {_word}",
            f"current_{_stat}": f"current {_word},{_word} current,{_word} now,{_word} left",
        }
    )
REPEATED: tuple[str, ...] = attacks.FIELDS
TELLTALES: tuple[str, ...] = ("might", "intellect", "tier", "effort", "pools", "edge", "defends_as")
LACKS = "A roster has no text for abilities or cyphers. Add it on each PC's sheet."
BARE_SHEET: Fields = {"name": "A", "pools": dict.fromkeys(STATS, 1)}
BEYOND_CELLS: tuple[str, ...] = ("attacks", "skills", "abilities", "cyphers")

_PC_NUMBERS = ("tier", "effort", "xp", "armor_cost", "recovery_bonus", "recoveries")
_NPC_NUMBERS = ("health", "damage", "defends_as")
_NPC_COLUMNS = {"name", "role", "npc", "notes", "armor", "level", "health_at_most", *_NPC_NUMBERS}
# For each list: what is read in an item's brackets, and what is written there.
_LISTS = {
    "skills": (f"(?P<rating>{'|'.join(RATINGS)})", "{name} ({rating})"),
    "abilities": (
        rf"(?P<cost>\d{{1,9}})(?: (?P<stat>{'|'.join(STATS)}))?(?: points?)?",
        "{name} ({cost} {stat})",
    ),
    "cyphers": (r"(?:level )?(?P<level>\d{1,9})", "{name} (level {level})"),
}


def _named(record: Record, column: str) -> list[Fields]:
    """A list such as `Onslaught (1 Intellect); Ward`. Brackets that say something else stay in the name."""
    items = []
    for text in listed(record.text(column)):
        name, details = bracketed(text)
        found = re.fullmatch(_LISTS[column][0], plain(" ".join(details)))
        said = given(**found.groupdict()) if found else {}
        values = {
            key: int(word) if word.isdecimal() else RATINGS.get(word, word) for key, word in said.items()
        }
        items.append({"name": name if found else text, **values})
    return items


def _by_stat(record: Record, column: str) -> Fields:
    return {stat: record.number(name) for stat in STATS if record.written(name := column.format(stat))}


def _pc(record: Record, old: Fields) -> Fields:
    record.spread("pools", STATS)
    record.spread("edge", tuple(f"{stat}_edge" for stat in STATS))
    for stat in STATS:
        if found := re.fullmatch(r"([\d/ ]+?),? ?\(?edge:? ?(\d+)\)?", record.text(stat)[:40], re.IGNORECASE):
            record.put(f"{stat}_edge", found[2], stat)
            record.put(stat, found[1], stat)
        record.split_current(stat)
    unread = ["health", "defends_as"]
    if record.text("tier"):
        unread.append("level")
    elif record.text("level"):
        record.put("tier", record.text("level"), "level")
        record.guess("the level is taken for a tier.")
    record.leave_cells_out(unread, "which a PC's sheet has no place for")
    new = given(
        kind="pc",
        pools={stat: record.needed(stat, old.get("pools", {}).get(stat)) for stat in STATS},
        current=given(**_by_stat(record, "current_{}")) or None,
        edge=patched(old.get("edge", {}), _by_stat(record, "{}_edge")),
        track=record.choice("track", TRACK),
        attacks=attacks.attacks(record, old.get("attacks", [])),
    )
    new |= record.numbers(*_PC_NUMBERS)
    for column in filter(record.written, _LISTS):
        new[column] = patched_list(old.get(column, ()), _named(record, column))
    if (roll := record.text("recovery_roll")) and "recovery_bonus" not in new:
        record.put("recovery_roll", re.sub(r"^1?d6", "", roll, flags=re.IGNORECASE) or "0", "recovery_roll")
        new["recovery_bonus"] = record.needed("recovery_roll") - patched(old, new).get("tier", 1)
    return new


def _npc(record: Record, old: Fields) -> Fields:
    # The book prints a level with its target number: 3 (9).
    found = re.fullmatch(r"(\d{1,3}) ?\((\d{1,3})\)", record.text("level"))
    if found and int(found[1]) * 3 == int(found[2]):
        record.put("level", found[1], "level")
    if found := re.fullmatch(r"(\d+) points?", record.text("damage"), re.IGNORECASE):
        record.put("damage", found[1], "damage")
    record.split_current("health")
    unread = [name for name in record.cells if name not in _NPC_COLUMNS]
    record.leave_cells_out(unread, "which an NPC's sheet has no place for")
    new = {"kind": "npc", "level": record.needed("level", old.get("level")), **record.numbers(*_NPC_NUMBERS)}
    # Only an export, which has More, is believed about that.
    if new.get("health") == 0 and "more" not in record.cells:
        record.guess(f"Health 0 in {record.where('health')} is taken as the usual 3 for each level.")
        new["health"] = None
    return new


def is_npc(record: Record) -> bool | None:
    if (said := record.is_npc()) is not None:
        return said
    if any(record.text(name) for name in ("might", "intellect", "pools", "tier")):
        return False
    return True if record.text("health") or record.text("defends_as") else None


def from_record(record: Record, old: Fields, npc: bool | None) -> Fields:
    if npc is None:
        npc = "level" in record.cells or not any(name in record.cells for name in (*_PC_NUMBERS, *STATS))
    record.take_armor("armor", "armor")
    new = given(name=record.name, notes=record.written("notes") or None) | record.numbers("armor")
    return patched(old, new | (_npc(record, old) if npc else _pc(record, old)))


def to_row(combatant: Fields) -> tuple[Fields, Fields]:
    row = {"name": combatant["name"], "role": combatant["kind"].upper()}
    row |= {name: combatant[name] for name in ("armor", "notes")}
    if combatant["kind"] == "npc":
        return row | {name: combatant[name] for name in ("level", *_NPC_NUMBERS)}, {}
    row |= {name: combatant[name] for name in (*_PC_NUMBERS, "track")} | combatant["pools"]
    row |= {f"{stat}_edge": combatant["edge"][stat] for stat in STATS}
    row |= {f"current_{stat}": combatant["current"][stat] for stat in STATS}
    rest = {}
    for column, (_, form) in _LISTS.items():
        items = combatant[column]
        fits = can_be_listed(each["name"] for each in items)
        row[column] = joined(list(map(form.format_map, items))) if fits else None
        if not fits or any(
            value and f"{{{part}}}" not in form for each in items for part, value in each.items()
        ):
            rest[column] = items
    for number, attack in enumerate(combatant["attacks"], 1):
        if attack["weight"] == "none" or is_blank(attack["name"]):
            rest["attacks"] = combatant["attacks"]
        cells = attack | {"weapon": attack["name"], "attack_skill": attack["skill"]}
        cells |= {flag: "yes" if attack[flag] else "no" for flag in FLAGS}
        row |= {f"{name} {number}".removesuffix(" 1"): cells[name] for name in REPEATED if name in cells}
    return row, rest


def cast_as(combatant: Fields, npc: bool) -> Fields | None:
    return combatant if (combatant["kind"] == "npc") == npc else None


def derive(written: Fields, entrant: Any) -> None:
    if written["kind"] == "npc":
        written.update(
            health=entrant.full_health, damage=entrant.usual_damage, defends_as=entrant.difficulty_to_hit
        )
        return
    written["current"] = {stat: entrant.pools_now[stat] for stat in STATS}
    written["track"] = entrant.track or list(TRACK)[list(written["current"].values()).count(0)]
    for fields, attack in zip(written["attacks"], entrant.attacks, strict=True):
        fields.update(damage=attack.base_damage, stat=attack.usual_stat)


def _steps(eased: int) -> str:
    return f"{'eased' if eased > 0 else 'hindered'} {abs(eased)}" if eased else ""


def _attack_line(attack: Fields) -> str:
    details = [f"{attack['damage']} damage", attack["weight"], attack["cost"] and f"costs {attack['cost']}"]
    details += [attack["skill"], _steps(attack["eased"])]
    details += [flag.replace("_", " ") for flag in FLAGS if attack[flag]]
    return f"{attack['name']}: {', '.join(filter(None, details))}"


def _skill_line(skill: Fields) -> str:
    details = [skill["rating"], skill["assets"] and counted(skill["assets"], "asset"), _steps(skill["eased"])]
    return f"{skill['name']} ({', '.join(filter(None, details))})"


def _ability_line(ability: Fields) -> str:
    cost = f" ({ability['cost']} {ability['stat'].title()})" if ability["cost"] else ""
    return f"{ability['name']}{cost}"


def summary(written: Fields) -> list[str]:
    if written["kind"] == "npc":
        line = "Level {level} · Health {health} · damage {damage} · Armor {armor}".format_map(written)
        usual = written["defends_as"] == written["level"]
        return [line if usual else f"{line} · defends as level {written['defends_as']}"]
    head = "Tier {tier} · Effort {effort} · {xp} XP · Armor {armor}, Speed cost {armor_cost} · {track}"
    now, most, edge = written["current"], written["pools"], written["edge"]
    pools = (f"{stat.title()} {now[stat]}/{most[stat]}, Edge {edge[stat]}" for stat in STATS)
    lines = [head.format_map(written), " · ".join(pools)]
    if written["recovery_bonus"] or written["recoveries"]:
        bonus = written["tier"] + written["recovery_bonus"]
        lines.append(f"Recovery roll 1d6{bonus:+}, {written['recoveries']} used")
    lines += map(_attack_line, written["attacks"])
    lists = {
        "Skills": list(map(_skill_line, written["skills"])),
        "Abilities": list(map(_ability_line, written["abilities"])),
        "Cyphers": list(map(_LISTS["cyphers"][1].format_map, written["cyphers"])),
    }
    return lines + [f"{label}: {'; '.join(items)}" for label, items in lists.items() if items]
