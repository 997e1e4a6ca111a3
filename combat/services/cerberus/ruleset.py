"""Cerberus as the gate, the pages and `replay` see it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import convert
from msgspec.structs import asdict

from combat.services.core.grid.terrain import square_name
from combat.services.core.interfaces import Arrival, HouseRule, Outcome, Step
from combat.services.core.resolution import Source

from . import commands, decide, events, preferences, secrecy, visibility
from .bots import bot_fight
from .fight import Fight, Preferences
from .house_rules import HOUSE_RULES, HouseRules
from .narration import chronicle, recap
from .scenes import schema, script
from .sheet import Sheet


class Cerberus:
    name = "cerberus"
    title = "Cerberus"
    demo = "warehouse.json"
    pitch = "Two adventurers corner a witch and her guard in a harbor warehouse. A Cerberus fight."
    house_rules: tuple[HouseRule, ...] = HOUSE_RULES
    by_the_book: Mapping[str, Any] = {}
    tactics: tuple[str, ...] = bot_fight.TACTICS
    vitality = "HP"
    period = "After round · tick"
    state_type: Any = Fight
    command_type: Any = commands.Command
    event_type: Any = events.Event

    as_seen = staticmethod(visibility.as_seen)
    fall_back = staticmethod(visibility.fall_back)
    inherit = staticmethod(preferences.inherit)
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
    chronicle = staticmethod(chronicle.chronicle)
    decide = staticmethod(decide.decide)
    sides = staticmethod(bot_fight.sides)
    beyond_bots = staticmethod(bot_fight.beyond_bots)
    play_bot_fight = staticmethod(bot_fight.play_bot_fight)

    def begin(
        self, read: schema.CerberusScene, ids: Sequence[str], house_rules: Mapping[str, Any], secret: bool
    ) -> Outcome[Fight, events.Event]:
        fight = schema.start_fight(read, ids, house_rules, secret)
        return Outcome(fight, [events.TickBegan(fight.tick)])

    def replay(self, read: schema.CerberusScene) -> Iterator[Step]:
        return script.replay(self, read)

    def roster(self, fight: Fight) -> dict[str, str]:
        return {each.id: each.name for each in fight.present}

    def roll_call(self, fight: Fight) -> list[str]:
        return [each.sheet.name for each in fight.combatants.values()]

    def ended(self, fight: Fight) -> bool:
        return fight.ended

    def house_rules_of(self, fight: Fight) -> dict[str, Any]:
        return asdict(fight.rules)

    def set_house_rules(self, values: Mapping[str, Any]) -> commands.Command:
        return commands.SetHouseRules(convert(values, HouseRules))

    def standings(self, fight: Fight) -> dict[str, dict[str, str]]:
        return {
            each.sheet.name: {
                "HP": str(each.hp),
                "square": square_name(each.at),
                **{name: str(count) for name, count in asdict(each.left).items()},
                "casting": ", ".join(casting.spell for casting in each.casting) or "nothing",
            }
            for each in fight.present
        }

    def is_result(self, event: events.Event) -> bool:
        results = events.Blow | events.AreaReleased | events.Healed | events.DirectDamage | events.CalledRoll
        return isinstance(event, results) or (isinstance(event, events.Priority) and bool(event.rolls))

    def is_under_way(self, fight: Fight, scope: str) -> bool:
        return fight.open is not None

    def moment(self, fight: Fight) -> int:
        return fight.tick

    def is_adjustment(self, command: commands.Command) -> bool:
        of_one_tick = commands.SetRoller | commands.Provoke | commands.NameSpeaker | commands.SetOrder
        return isinstance(command, commands.Edit) and not isinstance(command, of_one_tick)

    def answer_in(self, command: commands.Command) -> tuple[str, str] | None:
        return (command.prompt, command.choice) if isinstance(command, commands.Answer) else None

    def without(self, command: commands.Command, card: str) -> commands.Command:
        return command

    def carried(self, fight: Fight) -> dict[str, dict[str, Any]]:
        pcs = (each for each in fight.combatants.values() if not each.npc)
        return {each.id: {"current_hp": each.hp, "current_spell_slots": each.spell_slots} for each in pcs}

    def set_carried(self, fight: Fight, who: str, fields: Mapping[str, Any]) -> list[commands.Command]:
        pc, hp, slots = fight.combatants[who], fields.get("current_hp"), fields.get("current_spell_slots")
        found: list[commands.Command] = []
        if hp is not None and hp != pc.hp:
            found.append(commands.SetHP(who, hp))
        if slots is not None and slots != pc.spell_slots:
            found.append(commands.SetNumber(who, "spell_slots", slots))
        return found

    def wrap_up(self, fight: Fight) -> commands.Command | None:
        return commands.End() if fight.open else None

    def set_sheet(self, who: str, sheet: Mapping[str, Any]) -> commands.Command:
        return commands.SetSheet(who, schema.read_sheet(sheet, []))

    def rest(self, who: str) -> commands.Command:
        return commands.Rest(who)

    def reinforce(self, fight: Fight, sheets: Mapping[str, Any], arrival: Arrival) -> commands.Command:
        fellows = [each for each in fight.present if each.npc == arrival.npc]
        if not arrival.hidden:
            # To arrive beside someone hidden would show where they are.
            fellows = [each for each in fellows if not each.hidden]
        side = arrival.side or (fellows[0].side if fellows else "foes" if arrival.npc else "party")
        near = arrival.near or (fellows[0].at if fellows else (0, 0))
        read = convert(sheets, dict[str, Sheet])
        own = preferences.of_pcs(fight).get(next(iter(read), ""), Preferences())
        chosen = preferences.of_npcs(fight) if arrival.npc else own
        return commands.Reinforce(
            read,
            side,
            near,
            arrival.npc,
            arrival.hidden,
            arrival.secret,
            arrival.carried.get("current_hp"),
            arrival.carried.get("current_spell_slots"),
            chosen.orders,
            chosen.real_dice,
        )

    def describe(self, fight: Fight, command: commands.Command) -> str:
        match command:
            case commands.Declare():
                return f"{fight.combatants[command.who].name}'s declaration"
            case commands.DeclareAll():
                return "the NPCs' declarations"
            case commands.Withdraw():
                return f"{fight.combatants[command.who].name}'s change of mind"
            case commands.Answer() if fight.open and not fight.open.prompt.for_gm:
                return f"{fight.combatants[fight.open.prompt.who].name}'s answer"
            case commands.AnswerCalledRoll():
                return f"{fight.combatants[command.who].name}'s roll"
            case commands.SetStandingOrders():
                return "a change of standing orders"
            case commands.Resolve():
                return "resolving the tick"
            case commands.SetHP() | commands.SetMaxHP():
                return f"the change to {fight.combatants[command.who].name}'s HP"
            case commands.End():
                return "the end of the fight"
        return "a ruling"

    def scripted_source(
        self, read: schema.CerberusScene, fight: Fight, generator: Random, thrown: Iterable[str]
    ) -> Source:
        return script.ScriptedDice(read, fight, generator)
