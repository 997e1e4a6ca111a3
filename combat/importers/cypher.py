"""Cypher System sheets in rosters and previews."""

import re
from dataclasses import replace
from typing import Any

from .record import COMMON_COLUMNS, YES, Record
from .result import Fields, given
from .words import joined, listed, plain, quoted, synonyms

STATS = ("might", "speed", "intellect")
RATINGS = synonyms(inability="", practiced="practised,untrained", trained="", specialized="specialised")
WEIGHTS = synonyms(light="light weapon", medium="medium weapon", heavy="heavy weapon")
TRACK = synonyms(hale="", impaired="", debilitated="", dead="")
_STAT_WORDS = synonyms(might="mgt", speed="spd", intellect="int")

COLUMNS = COMMON_COLUMNS | synonyms(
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
    ranged="",
    range="weapon range",
    area="",
    ignores_armor="ignores armour",
    skills="",
    abilities="special abilities",
    cyphers="",
)
for _word, _stat in _STAT_WORDS.items():
    COLUMNS |= synonyms(
        **{
            _stat: f"{_word},{_word} pool,{_word} max,max {_word},{_word} pool max",
            f"{_stat}_edge": f"{_word} edge,edge {_word}",
            f"current_{_stat}": f"current {_word},{_word} current,{_word} now,{_word} left",
        }
    )
_FLAGS = ("ranged", "area", "ignores_armor")
REPEATED: tuple[str, ...] = (
    "weapon",
    "weight",
    "damage",
    "cost",
    "stat",
    "attack_skill",
    "eased",
    "range",
    *_FLAGS,
)
TELLTALES: tuple[str, ...] = ("might", "intellect", "tier", "effort", "pools", "edge", "defends_as")
LACKS = "A roster has no text for abilities or cyphers. Add it on each PC's sheet."

_PC_NUMBERS = ("tier", "effort", "xp", "armor_cost", "recovery_bonus", "recoveries")
_NPC_NUMBERS = ("health", "damage", "defends_as")
_FAR = re.compile(r"\b(?:short|long|ranged)\b", re.IGNORECASE)
_SHOOTS = re.compile(r"bow\b|gun\b|pistol|rifle|sling|dart|blaster|revolver")
_LIGHT = re.compile(r"\blight\b|dagger|knife|unarmed|punch|fist|rapier|dart|sling|whip")
_HEAVY = re.compile(r"\bheavy\b|great|maul|halberd|two handed")


def is_far(reach: str) -> bool:
    return bool(_FAR.search(reach))


def _bracketed(text: str) -> tuple[str, list[str]]:
    """`Bow (medium, ranged)` as a name and its details."""
    found = re.fullmatch(r"(.+)\(([^()]*)\)", text[:400], re.DOTALL)
    return (found[1].strip(), listed(found[2])) if found else (text, [])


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
    elif COLUMNS.get(words) in _FLAGS or is_far(words):
        record.put(COLUMNS.get(words, "ranged") + slot, "yes", source)
    elif words not in ("melee", "immediate"):
        record.leave_out(f"{quoted(detail)} in {record.where(source)}.")


def _attack(record: Record, slot: str) -> Fields:
    name = record.text("weapon" + slot) or f"Attack{slot}"
    if not record.text("weight" + slot) and not record.text("damage" + slot):
        name, details = (
            _bracketed(name)
            if "(" in name
            else (name.partition(",")[0].strip(), listed(name.partition(",")[2]))
        )
        for detail in details:
            _take_detail(record, slot, detail)
    weight, damage = record.choice("weight" + slot, WEIGHTS), record.number("damage" + slot)
    flags = {flag: record.choice(flag + slot, YES) for flag in _FLAGS}
    if (
        weight is None
        and (damage is None or "weight" + slot not in record.cells)
        and not record.text("cost" + slot)
    ):
        by_name = (
            "light" if _LIGHT.search(plain(name)) else "heavy" if _HEAVY.search(plain(name)) else "medium"
        )
        weight = by_name if damage is None else {2: "light", 4: "medium", 6: "heavy"}.get(damage)
        if weight:
            record.guess(f"{name} is taken to be a {weight} weapon.")
    if flags["ranged"] is None and record.text("range" + slot):
        flags["ranged"] = is_far(record.text("range" + slot))
    elif "ranged" + slot not in record.cells and _SHOOTS.search(plain(name)):
        flags["ranged"] = True
        record.guess(f"{name} is taken to be ranged.")
    return given(
        name=name,
        weight=weight,
        damage=damage,
        cost=record.number("cost" + slot),
        stat=record.choice("stat" + slot, _STAT_WORDS),
        skill=record.choice("attack_skill" + slot, RATINGS),
        eased=record.number("eased" + slot),
        **flags,
    )


def _attacks(record: Record) -> list[Fields]:
    found = []
    for slot in record.slots():
        source = "weapon" + slot
        if record.text("weight" + slot) or record.text("damage" + slot):
            found.append(_attack(record, slot))
            continue
        text = record.text(source)
        several = listed(text)
        # “Spear, medium” is one attack.
        if any(plain(part) in WEIGHTS or part[0].isdigit() for part in several):
            several = [text]
        if len(several) > 1:
            record.forbid_sharing([name + slot for name in REPEATED[1:]])
        for part in several:
            cells = record.cells if len(several) == 1 else {"name": record.cells["name"]}
            own = cells | {source: replace(record.cells[source], text=part)}
            found.append(_attack(replace(record, cells=own), slot))
    return found


def _named(record: Record, column: str, pattern: str) -> list[Fields] | None:
    """A list such as `Onslaught (1 Intellect); Ward`. Brackets that say something else stay in the name."""
    if column not in record.cells:
        return None
    items = []
    for text in listed(record.text(column)):
        name, details = _bracketed(text)
        found = re.fullmatch(pattern, plain(" ".join(details)))
        said = given(**found.groupdict()) if found else {}
        values = {
            key: int(word) if word.isdecimal() else RATINGS.get(word, word) for key, word in said.items()
        }
        items.append({"name": name if found else text, **values})
    return items


def _pc(record: Record) -> Fields:
    record.spread("pools", STATS)
    record.spread("edge", tuple(f"{stat}_edge" for stat in STATS))
    for stat in STATS:
        if found := re.fullmatch(r"([\d/ ]+?),? ?\(?edge:? ?(\d+)\)?", record.text(stat)[:40], re.IGNORECASE):
            record.put(f"{stat}_edge", found[2], stat)
            record.put(stat, found[1], stat)
        record.split_current(stat)
    if record.text("level") and not record.text("tier"):
        record.put("tier", record.text("level"), "level")
        record.guess("the level is taken for a tier.")
    sheet = given(
        kind="pc",
        pools={stat: record.needed(stat) for stat in STATS},
        current=given(**{stat: record.number(f"current_{stat}") for stat in STATS}) or None,
        edge=given(**{stat: record.number(f"{stat}_edge") for stat in STATS}) or None,
        track=record.choice("track", TRACK),
        attacks=_attacks(record) if "weapon" in record.cells or "damage" in record.cells else None,
        skills=_named(record, "skills", f"(?P<rating>{'|'.join(RATINGS)})"),
        abilities=_named(
            record, "abilities", rf"(?P<cost>\d{{1,9}})(?: (?P<stat>{'|'.join(STATS)}))?(?: points?)?"
        ),
        cyphers=_named(record, "cyphers", r"(?:level )?(?P<level>\d{1,9})"),
        **{name: record.number(name) for name in _PC_NUMBERS},
    )
    if roll := record.text("recovery_roll"):
        record.put("recovery_roll", re.sub(r"^1?d6", "", roll, flags=re.IGNORECASE) or "0", "recovery_roll")
        sheet.setdefault("recovery_bonus", record.needed("recovery_roll") - sheet.get("tier", 1))
    return sheet


def _npc(record: Record) -> Fields:
    # The book prints a level with its target number: 3 (9).
    found = re.fullmatch(r"(\d{1,3}) ?\((\d{1,3})\)", record.text("level"))
    if found and int(found[1]) * 3 == int(found[2]):
        record.put("level", found[1], "level")
    if found := re.fullmatch(r"(\d+) points?", record.text("damage"), re.IGNORECASE):
        record.put("damage", found[1], "damage")
    for column in ("weapon", "skills", "abilities", "cyphers"):
        if record.text(column):
            record.leave_out(f"{quoted(record.text(column))}, which an NPC's sheet has no place for.")
    return given(
        kind="npc", level=record.needed("level"), **{name: record.number(name) for name in _NPC_NUMBERS}
    )


def from_record(record: Record) -> Fields:
    npc = record.is_npc()
    if npc is None:
        npc = not any(record.text(name) for name in ("might", "intellect", "pools", "tier"))
    common = given(name=record.name, armor=record.armor("armor"), notes=record.text("notes") or None)
    return common | (_npc(record) if npc else _pc(record))


def to_row(combatant: Fields) -> Fields:
    row = {"name": combatant["name"], "role": combatant["kind"].upper()}
    row |= {name: combatant.get(name) for name in ("armor", "notes")}
    if combatant["kind"] == "npc":
        return row | {name: combatant.get(name) for name in ("level", *_NPC_NUMBERS)}
    row |= {name: combatant.get(name, int(name in ("tier", "effort"))) for name in _PC_NUMBERS}
    row |= combatant["pools"] | {"track": combatant.get("track")}
    row |= {f"{stat}_edge": combatant.get("edge", {}).get(stat, 0) for stat in STATS}
    row |= {f"current_{stat}": combatant.get("current", {}).get(stat) for stat in STATS}
    usual = {"rating": "trained", "cost": 0, "stat": "intellect", "level": 1}
    for column, details in {
        "skills": "{rating}",
        "abilities": "{cost} {stat}",
        "cyphers": "level {level}",
    }.items():
        items = combatant.get(column, ())
        row[column] = joined([f"{each['name']} ({details.format_map(usual | each)})" for each in items])
    for number, attack in enumerate(combatant.get("attacks", ()), 1):
        cells = attack | {"weapon": attack["name"], "attack_skill": attack.get("skill")}
        cells |= {flag: "yes" if attack.get(flag) else None for flag in _FLAGS}
        row |= {
            f"{name} {number}".removesuffix(" 1"): cells.get(name) for name in REPEATED if name != "range"
        }
    return row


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


def summary(written: Fields) -> list[str]:
    if written["kind"] == "npc":
        return ["Level {level} · Health {health} · damage {damage} · Armor {armor}".format_map(written)]
    head = "Tier {tier} · Effort {effort} · {xp} XP · Armor {armor}, Speed cost {armor_cost} · {track}"
    now, most, edge = written["current"], written["pools"], written["edge"]
    pools = (f"{stat.title()} {now[stat]}/{most[stat]}, Edge {edge[stat]}" for stat in STATS)
    lines = [head.format_map(written), " · ".join(pools)]
    for attack in written["attacks"]:
        details = [
            f"{attack['damage']} damage",
            attack["weight"],
            attack["cost"] and f"costs {attack['cost']}",
        ]
        details += [attack["skill"], *(flag.replace("_", " ") for flag in _FLAGS if attack[flag])]
        lines.append(f"{attack['name']}: {', '.join(filter(None, details))}")
    for column in ("skills", "abilities", "cyphers"):
        if written[column]:
            lines.append(f"{column.title()}: {'; '.join(each['name'] for each in written[column])}")
    return lines
