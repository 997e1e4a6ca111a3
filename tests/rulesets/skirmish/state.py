"""Skirmish's sheets, state, commands and events."""

from typing import Annotated

from msgspec import Meta

from combat.services.core.commands import BaseCommand
from combat.services.core.default_scene import BaseSheet
from combat.services.core.events import BaseEvent
from combat.services.core.rolls import Roll
from combat.services.core.state import BaseCombatant, BaseFight

Number = Annotated[int, Meta(ge=1, le=1000)]


class Sheet(BaseSheet, frozen=True):
    hp: Number
    defence: Number
    damage: Number


class Fighter(BaseCombatant[Sheet], kw_only=True):
    hp: int
    acted_in_round: int = 0


class Fight(BaseFight[Fighter], kw_only=True):
    combatants: dict[str, Fighter]
    round: int = 0

    @property
    def standing(self) -> list[Fighter]:
        return [each for each in self.in_sight if each.hp]

    @property
    def to_act(self) -> list[Fighter]:
        return [each for each in self.standing if each.acted_in_round < self.round and not self.ended]


class Attack(BaseCommand, frozen=True):
    who: str
    round: int
    target: str


class RoundBegan(BaseEvent, frozen=True):
    round: int


class Passed(BaseEvent, frozen=True):
    who: str


class Attacked(BaseEvent, frozen=True):
    who: str
    target: str
    roll: Roll
    damage: int
