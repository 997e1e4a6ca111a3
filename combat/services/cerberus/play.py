"""One run of a tick: the fight as it changes, its dice and questions, and what each has still to do."""

from collections.abc import Mapping

from ..dice import Dice
from ..resolution import Resolution
from ..working import Modifier, Modifiers, Roll, add_up, total
from . import edits
from .commands import Edit
from .events import Event
from .fight import Combatant, Fight
from .plan import Deed, Plan

_SPEAKERS_BONUS = 5


class Board:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.who = plan.who
        self.to_play: list[Deed] = list(plan.steps)
        self.move_to_come = bool(plan.path)
        self.feet_left = plan.speed

    @property
    def done(self) -> bool:
        return self.who.stopped or not (self.to_play or self.move_to_come)


class Play:
    def __init__(
        self, fight: Fight, resolution: Resolution, gm_edits: Mapping[str, tuple[Edit, ...]]
    ) -> None:
        self.fight = fight
        self.resolution = resolution
        self.boards: dict[str, Board] = {}
        self.events: list[Event] = []
        self._edits = gm_edits

    def key(self, who: Combatant, part: int | str) -> str:
        return f"t{self.fight.tick}/{who.id}/{part}"

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def reach_question(self, key: str) -> None:
        """Apply what the GM changed while this question was open. Work out the question only afterwards."""
        for edit in self._edits.get(key, ()):
            self.events += edits.apply(self.fight, edit, mid_tick=True)

    def roll(self, key: str, who: Combatant, purpose: str, dice: Dice, bonus: Modifiers = ()) -> Roll:
        faces = [
            self.resolution.roll(f"{key}/{nth}", who.id, purpose, sides)
            for nth, sides in enumerate(dice.sides)
        ]
        return add_up(faces, (Modifier("flat", dice.flat), *bonus))

    def roll_reflex(self, key: str, who: Combatant, purpose: str, *more: Modifier) -> Roll:
        die = self.resolution.roll(key, who.id, purpose, 20)
        bonus = 0
        if who.id == self.fight.speaker:
            quarter = (die.face + total(who.reflex)) // 4
            bonus = {"+5": _SPEAKERS_BONUS, "+25%": quarter, "none": 0}[self.fight.rules.declaration_bonus]
        return add_up([die], (*who.reflex, Modifier("spoke first", bonus), *more))
