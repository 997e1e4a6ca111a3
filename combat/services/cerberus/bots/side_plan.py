"""What the bots of one side share while they draft a tick."""

from combat.services.cerberus.declaration import Declaration
from combat.services.cerberus.fight import Combatant, Fight
from combat.services.core.grid.geometry import Square

from .estimates import target_value


class SidePlan:
    """One side's friends, foes and drafts so far. It never reads the fight's declarations."""

    def __init__(self, fight: Fight, name: str) -> None:
        self.fight, self.ground = fight, fight.ground
        self.friends = [each for each in fight.present if each.side == name]
        self.foes = [each for each in fight.standing if each.side != name]
        urgencies = {each.id: target_value(each) for each in self.foes}
        most = max(urgencies.values(), default=1)
        # What a point of damage to each foe is worth, from 0 to 1.
        self.weights = {who: each / most for who, each in urgencies.items()}
        self.ends: dict[str, Square] = {}
        self.areas: list[tuple[Square, int]] = []
        self.doors: set[int] = set()

    def record_draft(self, who: Combatant, draft: Declaration) -> None:
        if draft.path:
            self.ends[who.id] = draft.path[-1]
        for action in draft.actions:
            if action.door is not None:
                self.doors.add(action.door)
            if action.at and (spell := who.sheet.spell(action.spell)):
                self.areas.append((action.at, spell.radius or 0))

    def reaches(self, who: Combatant, origin: Square, target: Combatant, feet: int) -> bool:
        return target is who or (target.cover != "total" and self.ground.in_sight(origin, target.at, feet))

    def is_free(self, square: Square) -> bool:
        """Return whether no friend plans to end a move on the square, or to hit it with an area."""
        return square not in self.ends.values() and not (
            self.areas and any(self.ground.in_sight(centre, square, radius) for centre, radius in self.areas)
        )
