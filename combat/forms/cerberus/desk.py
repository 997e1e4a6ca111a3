"""What one seat has half done at a Cerberus table."""

from msgspec import Struct

from combat.services.cerberus import commands
from combat.services.cerberus.declaration import Declaration
from combat.services.cerberus.drafting import Drafter, due_releases
from combat.services.cerberus.fight import Combatant, Fight
from combat.services.cerberus.view import declaration_seen
from combat.services.ground.geometry import Corner
from combat.services.ruleset import Viewer

# Drafts outlive their tick, so that an undo finds them again.
_TICKS_KEPT = 3


class Desk(Struct, omit_defaults=True):
    tick: int = 0
    drafts: dict[int, dict[str, Declaration]] = {}
    focus: str = ""
    picking: bool = False
    # The place on the board of the spell being aimed, and the first corner of its wall.
    aiming: int | None = None
    corner: Corner | None = None
    extending: bool = False
    # The next tap is a move, though a spell has still to be aimed.
    moving: bool = False
    force: bool = False
    # The GM has chosen to see this tick's sealed declarations.
    looking: bool = False

    def cleared_for(self, fight: Fight) -> "Desk":
        if self.tick == fight.tick:
            return self
        return Desk(
            fight.tick, {tick: each for tick, each in self.drafts.items() if tick >= fight.tick - _TICKS_KEPT}
        )

    def close_panels(self) -> None:
        self.picking = self.extending = self.moving = False
        self.aiming = self.corner = None

    def focused(self, fight: Fight, viewer: Viewer) -> Combatant | None:
        chosen = fight.combatants.get(self.focus)
        if chosen and chosen.standing and viewer.may_act_for(chosen.id):
            return chosen
        undeclared = next((each for each in fight.undeclared if each.id in viewer.plays), None)
        return undeclared or next((each for each in fight.standing if each.id in viewer.plays), None)

    def drafter(self, fight: Fight, who: Combatant, viewer: Viewer) -> Drafter:
        draft = self.drafts.get(self.tick, {}).get(who.id) or declaration_seen(
            fight, who.id, viewer, self.looking
        )
        return Drafter(fight, who, draft or due_releases(fight, who), self.force and viewer.gm)

    def aimed(self, drafter: Drafter) -> int | None:
        """A spell that has no aim yet takes the next tap by itself."""
        deeds = drafter.plan.deeds
        if self.aiming is not None and self.aiming < len(deeds) and deeds[self.aiming].action.releases:
            return self.aiming
        return None if self.moving or self.extending else drafter.unaimed()

    def take_up(self, who: str, anchor: str) -> None:
        self.close_panels()
        self.focus = who

    def take_back(self, command: commands.Command) -> None:
        """Make a draft of what a change has sent back."""
        if isinstance(command, commands.Declare):
            self.drafts.setdefault(command.tick, {})[command.who] = command.declaration
        elif isinstance(command, commands.DeclareAll | commands.Resolve):
            self.drafts.setdefault(command.tick, {}).update(command.declarations)

    def keep(self, who: str, draft: Declaration) -> None:
        self.drafts.setdefault(self.tick, {})[who] = draft


def is_sealed(fight: Fight, who: str) -> bool:
    return who in fight.declarations and who not in fight.unconfirmed
