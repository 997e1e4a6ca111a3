"""Cerberus as the gate, the pages and `replay` see it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from msgspec import convert
from msgspec.structs import asdict

from ..resolution import Source
from ..ruleset import HouseRule, Outcome
from . import chronicle, commands, decide, events, scene, script
from .fight import Fight
from .house_rules import HOUSE_RULES, HouseRules


class Cerberus:
    name = "cerberus"
    title = "Cerberus"
    demo = "warehouse.json"
    pitch = "Two adventurers corner a witch and her guard in a harbor warehouse. A Cerberus fight."
    house_rules: tuple[HouseRule, ...] = HOUSE_RULES
    by_the_book: Mapping[str, Any] = {}
    state_type: Any = Fight
    command_type: Any = commands.Command
    event_type: Any = events.Event

    read_scene = staticmethod(scene.read_scene)
    awaited = staticmethod(decide.awaited)
    knowledge = staticmethod(chronicle.knowledge)
    replay = staticmethod(script.replay)
    chronicle = staticmethod(chronicle.chronicle)
    decide = staticmethod(decide.decide)

    def begin(
        self, read: scene.CerberusScene, ids: Sequence[str], house_rules: Mapping[str, Any], secret: bool
    ) -> Outcome[Fight, events.Event]:
        fight = scene.start_fight(read, ids, house_rules, secret)
        return Outcome(fight, [events.TickBegan(fight.tick)])

    def roster(self, fight: Fight) -> dict[str, str]:
        return {who: each.name for who, each in fight.combatants.items()}

    def ended(self, fight: Fight) -> bool:
        return fight.ended

    def house_rules_of(self, fight: Fight) -> dict[str, Any]:
        return asdict(fight.rules)

    def set_house_rules(self, values: Mapping[str, Any]) -> commands.Command:
        return commands.SetHouseRules(convert(values, HouseRules))

    def describe(self, fight: Fight, command: commands.Command) -> str:
        match command:
            case commands.Declare():
                return f"{fight.combatants[command.who].name}'s declaration"
            case commands.DeclareAll():
                return "the GM's declarations"
            case commands.Withdraw():
                return f"{fight.combatants[command.who].name}'s change of mind"
            case commands.Answer() if fight.open and not fight.open.prompt.for_gm:
                return f"{fight.combatants[fight.open.prompt.who].name}'s answer"
            case commands.Resolve():
                return "resolving the tick"
            case commands.SetHP():
                return f"the change to {fight.combatants[command.who].name}'s HP"
            case commands.End():
                return "the end of the fight"
        return "the GM's ruling"

    def scripted_source(
        self, read: scene.CerberusScene, fight: Fight, generator: Random, thrown: list[str]
    ) -> Source:
        return script.ScriptedDice(read, fight, generator)
