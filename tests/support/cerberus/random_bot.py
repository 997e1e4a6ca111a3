"""Bots that choose at random among the options that the declaration form offers."""

from random import Random

from msgspec.structs import replace

from combat.services.cerberus.bots.bot_fight import Bots
from combat.services.cerberus.declaration import Action, Declaration, Move
from combat.services.cerberus.drafting import Drafter, due_releases
from combat.services.cerberus.fight import Combatant, Fight
from combat.services.cerberus.legality import find_problems
from combat.services.cerberus.plan import Plan
from combat.services.core.resolution import Reply

_TRIES_AT_AIMING = 6


def _aimed(fight: Fight, who: Combatant, action: Action, generator: Random) -> Action:
    other = generator.choice([each for each in fight.present if each.in_play] or [who])
    spell = who.sheet.spell(action.spell)
    x, y = (axis + generator.randint(-1, 1) for axis in other.at)
    if not action.is_step or action.do in ("attack", "use") or action.door is not None:
        return action
    if not spell or spell.effect == "narrated":
        return replace(action, hinders=other.id if generator.random() < 0.7 else "")
    if spell.effect == "area" and not fight.mapped:
        return replace(action, at=who.at, caught=(other.id,))
    if spell.effect == "area":
        return replace(action, at=(x, y))
    if spell.effect == "wall":
        return replace(action, wall=((x, y), (x + generator.randint(-3, 3), y + generator.randint(-3, 3))))
    return replace(action, target=other.id)


def _extended(drafter: Drafter, action: Action, generator: Random) -> Declaration:
    fight, who = drafter.fight, drafter.who
    for _ in range(_TRIES_AT_AIMING):
        offer = drafter.assess(_aimed(fight, who, action, generator))
        if not offer.why_not and not find_problems(fight, Plan(fight, who, drafter.add(offer))):
            return drafter.add(offer)
    return drafter.draft


def random_declaration(fight: Fight, who: Combatant, generator: Random) -> Declaration:
    draft = Declaration(yields=generator.random() < 0.1)
    for release in due_releases(fight, who).actions:
        draft = _extended(Drafter(fight, who, draft), release, generator)
    for _ in range(generator.randint(0, who.sheet.board_width + 1)):
        drafter = Drafter(fight, who, draft)
        offers = [offer for weapon in who.sheet.weapons for offer in drafter.attack_candidates(weapon)]
        offers += [
            *drafter.spell_candidates(),
            *drafter.other_candidates(),
            drafter.assess(Action("general", text="Shove")),
        ]
        if legal := [offer.action for offer in offers if not offer.why_not]:
            draft = _extended(drafter, generator.choice(legal), generator)
    paths = fight.pathfinder(who).reachable_paths(Plan(fight, who, draft).speed)
    if paths and not draft.move and generator.random() < 0.6:
        moving = replace(draft, move=Move(generator.choice(paths), generator.choice(("before", "after"))))
        return draft if find_problems(fight, Plan(fight, who, moving)) else moving
    return draft


class RandomBots(Bots):
    """Plays these sides at random."""

    def __init__(self, sides, fight, generator):
        super().__init__(fight, generator)
        self.sides = sides

    def reply(self, prompt):
        if self.fight.combatants[prompt.who].side in self.sides:
            return Reply(self.generator.choice(prompt.options))
        return super().reply(prompt)

    def draft(self, who, bot):
        if who.side in self.sides:
            return random_declaration(self.fight, who, self.generator)
        return super().draft(who, bot)

    def speaking_priority(self, who, draft):
        priority = super().speaking_priority(who, draft)
        return self.generator.uniform(-1, 1) if priority and who.side in self.sides else priority
