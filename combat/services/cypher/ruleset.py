"""The Cypher System as the gate, the pages and `replay` see it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import convert
from msgspec.structs import asdict

from ..ruleset import HouseRule, Outcome
from . import chronicle, commands, decide, events, rounds, scene, script
from .decide import card_name
from .fight import Fight
from .house_rules import BY_THE_BOOK, HOUSE_RULES, HouseRules

_STEPS: dict[type, str] = {
    commands.Rule: "the ruling on",
    commands.Roll: "the roll of",
    commands.Reroll: "the reroll of",
}


class Cypher:
    name = "cypher"
    title = "Cypher System"
    demo = "ford.json"
    pitch = "Raiders ambush two travellers at a ford. A Cypher System fight, live or by post."
    house_rules: tuple[HouseRule, ...] = HOUSE_RULES
    by_the_book: Mapping[str, Any] = BY_THE_BOOK
    state_type: Any = Fight
    command_type: Any = commands.Command
    event_type: Any = events.Event

    read_scene = staticmethod(scene.read_scene)
    awaited = staticmethod(decide.awaited)
    knowledge = staticmethod(chronicle.knowledge)
    replay = staticmethod(script.replay)
    scripted_source = staticmethod(script.ScriptedDice)
    chronicle = staticmethod(chronicle.chronicle)
    decide = staticmethod(decide.decide)

    def begin(
        self, read: scene.CypherScene, ids: Sequence[str], house_rules: Mapping[str, Any], secret: bool
    ) -> Outcome[Fight, events.Event]:
        fight = scene.start_fight(read, ids, house_rules, secret)
        rolled = (
            rounds.set_scene(fight, "start", npcs_act=False) if fight.rules.initiative == "rolled" else []
        )
        return Outcome(fight, [events.RoundBegan(fight.round), *rolled])

    def roster(self, fight: Fight) -> dict[str, str]:
        return {each.id: each.name for each in fight.everyone}

    def ended(self, fight: Fight) -> bool:
        return fight.ended

    def house_rules_of(self, fight: Fight) -> dict[str, Any]:
        return asdict(fight.rules)

    def set_house_rules(self, values: Mapping[str, Any]) -> commands.Command:
        return commands.SetHouseRules(convert(values, HouseRules))

    def describe(self, fight: Fight, command: commands.Command) -> str:
        if card := fight.cards.get(getattr(command, "card", "")):
            return f"{_STEPS.get(type(command), 'the last step of')} {card_name(fight, card)}"
        if isinstance(command, commands.ByPlayer):
            deed = "move" if isinstance(command, commands.Place) else "declaration"
            return f"{fight.find(command.who).name}'s {deed}"
        return "the NPC's attack" if isinstance(command, commands.Assail) else "the GM's ruling"
