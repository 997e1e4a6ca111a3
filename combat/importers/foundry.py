"""Actors of Foundry VTT's Cypher System. Where two paths are given, the second is that of system 1.x."""

import html
import re
from collections import defaultdict

from combat.services.errors import Malformed
from combat.services.scene import LONGEST_NAME, clean_text

from . import sheets
from .cypher import RATINGS, STATS, TRACK, WEIGHTS, is_far
from .grids import MOST_ROWS, TOO_MANY
from .node import Node
from .result import Fields, Imported, given
from .words import SIGNS, plain, quoted

_LONGEST_NOTES, _LONGEST_TEXT = 10_000, 2000
_MOST_ITEMS = 2000
_RECOVERIES = ("oneAction", "tenMinutes", "oneHour", "tenHours")


def is_actor(node: Node) -> bool:
    return bool(node.at("type") and node.at("system", "data"))


def text_of(markup: str) -> str:
    markup = re.sub(r"<(script|style)\b.*?(?:</\1>|$)", "", markup, flags=re.IGNORECASE | re.DOTALL)
    markup = re.sub(r"<(?:br|/p|/h\d|/li|/tr|/div)\b[^<>]*>", "\n", markup, flags=re.IGNORECASE)
    markup = re.sub(r"</?[a-zA-Z!][^<>]*>", "", re.sub(r"</t[dh]>", " ", markup))
    markup = re.sub(r"@\w{1,20}\[[^\[\]]*\](?:\{([^{}]*)\})?", lambda found: found[1] or "", markup)
    markup = re.sub(r"\[\[/\w+ ([^\[\]#]*)(?:#[^\[\]]*)?\]\]", r"\1", markup)
    lines = (" ".join(line.split()) for line in html.unescape(markup).splitlines())
    return clean_text("\n".join(filter(None, lines)))


class _Actor:
    def __init__(self, actor: Node, imported: Imported) -> None:
        self.actor, self.imported = actor, imported
        self.name, self.system = actor.at("name").text(), actor.at("system", "data")
        self.items: dict[str, list[tuple[str, Node]]] = defaultdict(list)
        items, skipped = actor.at("items").items(), []
        if len(items) > _MOST_ITEMS:
            raise Malformed(f"an actor may have {_MOST_ITEMS:,} items at most", "items")
        for item in items:
            kind, name = plain(item.at("type").text()), item.at("name").text()[:LONGEST_NAME].strip()
            system = item.at("system", "data")
            form = plain(system.at("settings.general.unmaskedForm").text())
            if system.at("archived").flag(False) or form == "teen" or kind.startswith("teen"):
                skipped.append(name)
            else:
                self.items[kind].append((name or kind.title(), system))
        if skipped:
            self.leave_out(f"archived or Teen items: {'; '.join(skipped)}.")

    def leave_out(self, text: str) -> None:
        self.imported.left_out.append(f"{self.name}: {text}")

    def guess(self, text: str) -> None:
        self.imported.guessed.append(f"{self.name}: {text}")

    def prose(self, what: str, longest: int, *nodes: Node) -> str:
        text = "\n".join(filter(None, (text_of(node.text()) for node in nodes)))
        if len(text) > longest:
            self.leave_out(f"the text of {what} beyond {longest:,} characters.")
        return text[:longest].strip()

    def rating(self, name: str, node: Node, default: str) -> str:
        word = plain(node.text()) or default
        if word not in RATINGS:
            nearest = "specialized" if word == "expert" else default
            self.leave_out(f"the rating {quoted(node.text())} of {name}, which counts as {nearest} here.")
            return nearest
        return RATINGS[word]

    def cost(self, name: str, node: Node) -> int:
        """Costs are text, such as `2+`."""
        text = node.text()
        found = re.match(r"\+?([0-9]{1,4})", text)
        if text and not re.fullmatch(r"\+?[0-9]+(?:\.0)? ?\+?", text):
            self.guess(f"{name} costs {quoted(text)}, which is taken as {found[1] if found else 0}.")
        return int(found[1]) if found else 0

    def attack(self, name: str, item: Node) -> Fields:
        weight = WEIGHTS.get(plain(item.at("basic.type", "attackType").text()))
        steps = item.at("basic.steps", "modifiedBy").whole(0)
        if plain(item.at("basic.modifier", "modified").text()) == "hindered":
            steps = -steps
        # The rules ease a light weapon, and Foundry's sheet holds that step already.
        if weight == "light" and steps > 0:
            steps -= 1
        reach = item.at("basic.range", "range").text()
        remarks = plain(f"{reach} {item.at('basic.notes', 'notes').text()}")
        area = bool(re.search(r"\b(?:radius|area)\b", remarks))
        piercing = bool(re.search(r"\bignor\w+ armou?r", remarks))
        if area or piercing:
            ways = ["to cover an area"] * area + ["to ignore Armor"] * piercing
            self.guess(f"{name} is taken {' and '.join(ways)}.")
        button, damage = item.at("settings.rollButton", "rollButton"), item.at("basic.damage", "damage")
        return given(
            name=name,
            weight=weight,
            damage=damage.whole(0) if damage or not weight else None,
            cost=self.cost(name, button.at("additionalCost")),
            stat=_stat(button.at("pool")),
            skill=self.rating(name, item.at("basic.skillRating", "skillRating"), "practiced"),
            eased=steps,
            ranged=is_far(reach),
            area=area,
            ignores_armor=piercing,
        )

    def attacks(self) -> list[Fields]:
        attacks: dict[str, Fields] = {}
        for name, item in self.items.pop("attack", []):
            numbered = (f"{name[: LONGEST_NAME - 5]} {n}" for n in range(2, _MOST_ITEMS + 2))
            own = next(each for each in numbered if each not in attacks) if name in attacks else name
            attacks[own] = self.attack(own, item)
        return list(attacks.values())

    def ability(self, name: str, item: Node) -> Fields:
        cost, pool = self.cost(name, item.at("basic.cost", "costPoints")), item.at("basic.pool", "costPool")
        if cost and not _stat(pool):
            self.guess(f"{name} is taken to be paid from Intellect.")
        text = self.prose(name, _LONGEST_TEXT, item.at("description"))
        return given(name=name, cost=cost, stat=_stat(pool), text=text)

    def cypher(self, name: str, item: Node) -> Fields:
        if not item.at("basic.identified", "identified").flag(True):
            self.leave_out(f"all about {name}, which its player hasn't identified.")
            return {"name": "Unidentified cypher"}
        level = item.at("basic.level", "level").text()
        found = re.fullmatch(r"(1?d\d+)? ?\+? ?([0-9]{1,2})?", level, re.IGNORECASE)
        lowest = (bool(found[1]) + int(found[2] or 0) if found else 0) or 1
        if level != str(lowest):
            self.guess(f"{name}'s level, {quoted(level)}, is taken as {lowest}.")
        return {
            "name": name,
            "level": lowest,
            "text": self.prose(name, _LONGEST_TEXT, item.at("description")),
        }

    def armor(self) -> Fields:
        pieces = [item for _, item in self.items.pop("armor", [])]
        worn = [item for item in pieces if item.at("active", "armorActive").flag(True)]
        if worn:
            return {
                "armor": sum(item.at("basic.rating", "armorValue").whole(0) for item in worn),
                "armor_cost": sum(item.at("basic.cost", "speedCost").whole(0) for item in worn),
            }
        return {
            "armor": self.system.at("combat.armor.ratingTotal", "armor.armorValueTotal").whole(0),
            "armor_cost": self.system.at("combat.armor.costTotal", "armor.speedCostTotal").whole(0),
        }

    def recovery(self, tier: int) -> Fields:
        recoveries = self.system.at("combat.recoveries", "recoveries")
        roll = recoveries.at("roll", "recoveryRoll").text()
        found = re.fullmatch(r"1?d6([-+][0-9]{1,2})?", roll.translate(SIGNS).replace(" ", "").lower())
        bonus = int(found[1] or 0) - tier if found else 0
        # A new sheet says 1d6+1, and many stay so as the tier rises.
        if bonus < 0 or (roll and not found):
            self.guess(f"the recovery roll {quoted(roll)} is taken as the usual 1d6+{tier}.")
        used = sum(recoveries.at(name).flag(False) for name in _RECOVERIES)
        return {"recovery_bonus": max(0, bonus), "recoveries": used}

    def pc(self) -> Fields:
        system = self.system
        pools = {stat: system.at(f"pools.{stat}.max").whole() for stat in STATS}
        current = {stat: system.at(f"pools.{stat}.value").whole(pools[stat]) for stat in STATS}
        for stat in STATS:
            if not 0 <= current[stat] <= pools[stat]:
                self.leave_out(f"{stat.title()} at {current[stat]}, outside its Pool of {pools[stat]}.")
        tier = system.at("basic.tier").whole(1)
        track = system.at("combat.damageTrack.state", "damage.damageTrack")
        if track and plain(track.text()) not in TRACK:
            self.leave_out(f"{quoted(track.text())} on the damage track.")
        if re.search(r"\bwounds?\b", text_of(system.at("notes").text()), re.IGNORECASE):
            self.leave_out("wounds, as in the 2026 edition. They stay in the notes, and have no effect.")
        if system.at("settings.general.additionalPool.active", "additionalPool.active").flag(False):
            self.leave_out("the additional Pool.")
        skills = [
            {"name": name, "rating": self.rating(name, item.at("basic.rating", "skillLevel"), "trained")}
            for name, item in self.items.pop("skill", [])
        ]
        return given(
            kind="pc",
            tier=tier,
            effort=system.at("basic.effort").whole(1),
            xp=system.at("basic.xp").whole(0),
            pools=pools,
            current={stat: max(0, min(current[stat], pools[stat])) for stat in STATS},
            edge={stat: system.at(f"pools.{stat}.edge", f"pools.{stat}Edge").whole(0) for stat in STATS},
            track=TRACK.get(plain(track.text())),
            attacks=self.attacks(),
            skills=skills,
            abilities=[self.ability(*each) for each in self.items.pop("ability", [])],
            cyphers=[self.cypher(*each) for each in self.items.pop("cypher", [])],
            **self.armor(),
            **self.recovery(tier),
        )

    def npc(self) -> Fields:
        system = self.system
        level = system.at("basic.level", "level").whole()
        health = system.at("pools.health.max", "health.max", "pools.health.value", "health.value").whole(
            3 * level
        )
        left = system.at("pools.health.value", "health.value").whole(health)
        if left != health:
            self.leave_out(f"Health at {left} of {health}, because an NPC starts each fight unhurt.")
        return {
            "kind": "npc",
            "level": level,
            "health": health,
            "damage": system.at("combat.damage", "damage").whole(level),
            "armor": system.at("combat.armor", "armor").whole(0),
        }

    def sheet(self) -> Fields:
        kind = self.actor.at("type")
        if not self.name:
            raise Malformed("this field is missing", self.actor.at("name").path)
        if plain(kind.text()) not in ("pc", "npc", "companion"):
            raise Malformed(f"only Cypher System PCs and NPCs are read, not {quoted(kind.text())}", kind.path)
        sheet = self.pc() if plain(kind.text()) == "pc" else self.npc()
        notes = self.prose(
            "the notes", _LONGEST_NOTES, *map(self.system.at, ("description", "biography", "notes"))
        )
        if self.system.at("gmNotes"):
            self.leave_out("the GM's notes, which a player could read on the sheet.")
        for what, items in self.items.items():
            self.leave_out(f"{what}: {'; '.join(name for name, _ in items)}.")
        return {"name": self.name, **sheet, "notes": notes}


def _stat(node: Node) -> str | None:
    return plain(node.text()) if plain(node.text()) in STATS else None


def read(actors: list[Node]) -> Imported:
    if len(actors) > MOST_ROWS:
        raise Malformed(TOO_MANY)
    imported = Imported("actor", "cypher")
    imported.combatants = [_Actor(actor, imported).sheet() for actor in actors]
    sheets.check(imported, lambda index, _: actors[index].path)
    return imported
