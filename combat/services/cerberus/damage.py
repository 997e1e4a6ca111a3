"""Taking damage: DR, spells that break, and falling (C20, C22, C24)."""

from msgspec.structs import replace

from combat.services.core.resolution import Resolution
from combat.services.core.rolls import total

from .events import Harm, SpellDamage
from .fight import Combatant


def go_down(combatant: Combatant) -> None:
    combatant.hp = 0
    combatant.casting = ()
    combatant.stopped = True


def regain_hp(target: Combatant, points: int) -> tuple[int, int]:
    """Heal the target, and return their HP before and after."""
    before, target.hp = target.hp, min(target.sheet.hp, target.hp + max(0, points))
    return before, target.hp


def _damage_spells(
    resolution: Resolution, key: str, target: Combatant, taken: int
) -> tuple[SpellDamage, ...]:
    """Count damage against the target's spells under way, except any that the GM has ruled to hold."""
    limit, spells, held = target.sheet.spell_limit, [], []
    for casting in target.casting:
        holds_key, damage = f"{key}/holds/{casting.key}", casting.damage + taken
        holds = resolution.ruling(holds_key)
        broken = damage > limit if holds is None else not holds
        ruled = broken != (damage > limit)
        if taken or ruled:
            spells.append(SpellDamage(casting.spell, damage, limit, broken, holds_key, ruled))
        if not broken:
            held.append(casting if ruled else replace(casting, damage=damage))
    target.casting = tuple(held)
    return tuple(spells)


def take_damage(resolution: Resolution, key: str, target: Combatant, dealt: int, soaked: bool = True) -> Harm:
    key, dealt, dr = f"{key}@{target.id}", max(0, dealt), target.dr if soaked else ()
    ruled = resolution.ruling(key)
    taken = max(0, dealt - total(dr)) if ruled is None else ruled
    before, target.hp = target.hp, max(0, target.hp - taken)
    spells = _damage_spells(resolution, key, target, taken)
    lost: tuple[str, ...] = ()
    if not target.standing:
        lost = tuple(casting.spell for casting in target.casting)
        go_down(target)
    return Harm(target.id, dealt, dr, taken, before, target.hp, spells, lost, key, ruled is not None)
