"""The Cypher System as the gate, the pages and `replay` see it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import convert
from msgspec.structs import asdict, replace

from combat.services.core.interfaces import Arrival, HouseRule, Outcome

from . import adjustments, changeables, commands, decide, events, preferences, rounds, secrecy, visibility
from .bots import bot_fight
from .decide import card_name
from .fight import TRACK, Fight, Pc
from .house_rules import BY_THE_BOOK, HOUSE_RULES, HouseRules
from .narration import chronicle, recap
from .scenes import schema, script
from .sheet import STATS, NpcSheet, PcSheet

_STEPS: dict[type, str] = {
    commands.Rule: "the ruling on",
    commands.Roll: "the roll of",
    commands.Reroll: "the reroll of",
    commands.OfferReroll: "the offer to reroll",
}


class Cypher:
    name = "cypher"
    title = "Cypher System"
    demo = "ford.json"
    pitch = "Raiders ambush two travellers at a ford. A Cypher System fight, live or by post."
    house_rules: tuple[HouseRule, ...] = HOUSE_RULES
    by_the_book: Mapping[str, Any] = BY_THE_BOOK
    tactics: tuple[str, ...] = bot_fight.TACTICS
    vitality = "Pools (all three) and Health"
    period = "After round"
    state_type: Any = Fight
    command_type: Any = commands.Command
    event_type: Any = events.Event

    sides = staticmethod(bot_fight.sides)
    beyond_bots = staticmethod(bot_fight.beyond_bots)
    play_bot_fight = staticmethod(bot_fight.play_bot_fight)
    as_seen = staticmethod(visibility.as_seen)
    fall_back = staticmethod(visibility.fall_back)
    inherit = staticmethod(preferences.inherit)
    without = staticmethod(changeables.without)
    read_sheet = staticmethod(schema.read_sheet)
    read_scene = staticmethod(schema.read_scene)
    awaited = staticmethod(decide.awaited)
    vitals = staticmethod(recap.vitals)
    period_closed = staticmethod(recap.period_closed)
    dealer = staticmethod(recap.dealer)
    overkill = staticmethod(recap.overkill)
    secrets = staticmethod(secrecy.secrets)
    with_secrets = staticmethod(secrecy.with_secrets)
    whose_secrecy = staticmethod(secrecy.whose_secrecy)
    replay = staticmethod(script.replay)
    scripted_source = staticmethod(script.ScriptedDice)
    chronicle = staticmethod(chronicle.chronicle)
    decide = staticmethod(decide.decide)

    def begin(
        self, read: schema.CypherScene, ids: Sequence[str], house_rules: Mapping[str, Any], secret: bool
    ) -> Outcome[Fight, events.Event]:
        fight = schema.start_fight(read, ids, house_rules, secret)
        if not fight.npcs:
            fight.ended = True
            return Outcome(fight, [events.Ended(fought=False)])
        rolled = (
            rounds.set_scene(fight, "start", npcs_act=False) if fight.rules.initiative == "rolled" else []
        )
        return Outcome(fight, [events.RoundBegan(fight.round), *rolled])

    def roster(self, fight: Fight) -> dict[str, str]:
        return {each.id: each.name for each in fight.everyone}

    def roll_call(self, fight: Fight) -> list[str]:
        return [each.name for each in fight.pcs.values()] + [each.sheet.name for each in fight.npcs.values()]

    def ended(self, fight: Fight) -> bool:
        return fight.ended

    def house_rules_of(self, fight: Fight) -> dict[str, Any]:
        return asdict(fight.rules)

    def set_house_rules(self, values: Mapping[str, Any]) -> commands.Command:
        return commands.SetHouseRules(convert(values, HouseRules))

    def standings(self, fight: Fight) -> dict[str, dict[str, str]]:
        numbers: dict[str, dict[str, str]] = {}
        for each in fight.everyone:
            own: dict[str, object] = {
                "conditions": ", ".join(held.name for held in each.conditions) or "none"
            }
            if isinstance(each, Pc):
                own |= {**asdict(each.pools), "XP": each.xp, "track": TRACK[each.track]}
            else:
                own |= {"Health": each.health, "state": each.fate}
            numbers[each.sheet.name] = {name: str(value) for name, value in own.items()}
        return numbers

    def is_result(self, event: events.Event) -> bool:
        return isinstance(event, events.Rolled | events.Rerolled | events.RecoveryRolled | events.Dealt)

    def is_under_way(self, fight: Fight, scope: str) -> bool:
        return scope in fight.cards

    def moment(self, fight: Fight) -> int:
        """Cards don't wait for each other."""
        return 0

    def is_adjustment(self, command: commands.Command) -> bool:
        return isinstance(command, commands.Edit)

    def answer_in(self, command: commands.Command) -> None:
        return None

    def carried(self, fight: Fight) -> dict[str, dict[str, Any]]:
        return {
            who: {
                "current": asdict(pc.pools),
                "xp": pc.xp,
                "track": TRACK[pc.track],
                "recoveries": pc.recoveries,
            }
            for who, pc in fight.pcs.items()
        }

    def set_carried(self, fight: Fight, who: str, fields: Mapping[str, Any]) -> list[commands.Command]:
        pc = fight.pcs[who]
        wanted: dict[Any, int] = {
            stat: now for stat, now in fields.get("current", {}).items() if now is not None
        }
        wanted |= {name: fields[name] for name in ("xp", "recoveries") if name in fields}
        numbers = {name: value for name, value in wanted.items() if value != adjustments.value_of(pc, name)}
        # Last, because a Pool that empties or fills moves the track.
        if fields.get("track") and (numbers.keys() & set(STATS) or TRACK[pc.track] != fields["track"]):
            numbers["track"] = TRACK.index(fields["track"])
        return [commands.SetNumber(who, name, value) for name, value in numbers.items()]

    def wrap_up(self, fight: Fight) -> commands.Command | None:
        return commands.CloseCards() if fight.cards else None

    def set_sheet(self, who: str, sheet: Mapping[str, Any]) -> commands.Command:
        return commands.SetSheet(who, schema.read_sheet(sheet, []))

    def rest(self, who: str) -> commands.Command:
        return commands.Rest(who)

    def reinforce(self, fight: Fight, sheets: Mapping[str, Any], arrival: Arrival) -> commands.Reinforce:
        read = convert(sheets, dict[str, PcSheet | NpcSheet])
        command = commands.Reinforce(read, arrival.near, arrival.hidden, arrival.secret)
        if not arrival.carried:
            return command
        pc = convert({**next(iter(sheets.values())), **arrival.carried}, schema.ScenePc)
        return replace(command, pools=pc.pools_now, xp=pc.xp, track=pc.track_now, recoveries=pc.recoveries)

    def describe(self, fight: Fight, command: commands.Command) -> str:
        if card := fight.cards.get(getattr(command, "card", "")):
            return f"{_STEPS.get(type(command), 'the last step of')} {card_name(fight, card)}"
        if isinstance(command, commands.ByPlayer) and command.who in fight.pcs:
            deed = "move" if isinstance(command, commands.Place | commands.SetDoor) else "declaration"
            return f"{fight.pcs[command.who].name}'s {deed}"
        if isinstance(command, commands.AllNpcsAttack):
            return "the NPCs' attacks"
        if isinstance(command, commands.NpcAttack):
            return f"{fight.npcs[command.npc].name}'s attack" if command.npc in fight.npcs else "a hazard"
        return "a ruling"
