"""Taking damage: DR, spells that break, and falling (C20, C22, C24)."""

from msgspec.structs import replace

from ..working import total
from .events import Harm, Strain
from .fight import Combatant


def fall(combatant: Combatant) -> None:
    combatant.hp = 0
    combatant.casting = ()
    combatant.stopped = True


def hurt(target: Combatant, dealt: int) -> Harm:
    taken = max(0, dealt - total(target.dr))
    before, limit = target.hp, target.sheet.spell_limit
    target.hp = max(0, before - taken)
    strains: tuple[Strain, ...] = ()
    if taken and target.casting:
        strained = [replace(casting, damage=casting.damage + taken) for casting in target.casting]
        strains = tuple(Strain(each.spell, each.damage, limit, each.damage > limit) for each in strained)
        target.casting = tuple(casting for casting in strained if casting.damage <= limit)
    lost: tuple[str, ...] = ()
    if not target.standing:
        lost = tuple(casting.spell for casting in target.casting)
        fall(target)
    return Harm(target.id, dealt, target.dr, taken, before, target.hp, strains, lost)
