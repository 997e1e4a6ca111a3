"""One blow, from the defence to the damage (C15 to C20)."""

from typing import Literal

from ..dice import parse_dice
from ..resolution import Prompt
from ..working import Die, Modifier
from . import reach
from .events import Blow, Defence, Duel, Foiled
from .fight import Combatant, Fight
from .harm import hurt
from .play import Play
from .sheet import DEFLECT, Spell, Weapon

COVER_BONUS = 2
CHANCE_DIE, CHANCE_TO_HIT = 5, 4
_SHIELD_MARGIN = 2

Parry = Literal["stops", "halves"]


def parry_against(target: Combatant, means: Weapon | Spell) -> Parry | None:
    """What a won parry would do, going by equipment alone."""
    sheet = target.sheet
    if isinstance(means, Weapon) and not means.melee:
        if sheet.shield_level is None or sheet.shield_level < means.level or not sheet.has(DEFLECT):
            return None
        return "stops" if sheet.shield_level - means.level >= _SHIELD_MARGIN else "halves"
    if sheet.shield_level is None and not sheet.melee_weapon:
        return None
    return "stops" if isinstance(means, Weapon) else "halves"


def can_pay_attack(who: Combatant) -> bool:
    return who.left.attacks > 0 and who.free_slots > 0


def pay_attack(who: Combatant) -> None:
    who.left = who.left.less(attacks=1)
    who.free_slots -= 1


def _defences(fight: Fight, target: Combatant, means: Weapon | Spell) -> list[Defence]:
    defences: list[Defence] = []
    if isinstance(means, Weapon) and target.left.dodges and fight.walker(target).has_room():
        defences.append("dodge")
    if can_pay_attack(target) and parry_against(target, means):
        defences.append("parry")
    return defences


def _defend(
    play: Play, key: str, attacker: Combatant, target: Combatant, means: Weapon | Spell, cover: bool
) -> Duel | None:
    defences = _defences(play.fight, target, means)
    if not defences:
        return None
    facts = [parry_against(target, means) if "parry" in defences else None, "cover" if cover else None]
    why = " ".join(filter(None, facts))
    choice = play.resolution.ask(
        Prompt(key, "defence", target.id, (*defences, "take"), attacker.id, means.name, why)
    ).choice
    if choice == "take":
        return None
    defence: Defence = "dodge" if choice == "dodge" else "parry"
    if defence == "dodge":
        target.left = target.left.less(dodges=1)
    else:
        pay_attack(target)
    attack = play.roll_reflex(key, attacker, "duel")
    against = play.roll_reflex(key, target, "duel", Modifier("light cover", COVER_BONUS * cover))
    tie = attack.total == against.total
    return Duel(
        defence,
        attack,
        against,
        attack.total > against.total or (tie and play.fight.rules.ties == "attacker"),
    )


def strike(
    play: Play,
    key: str,
    attacker: Combatant,
    target: Combatant,
    means: Weapon | Spell,
    opportunity: bool = False,
) -> None:
    key = f"{key}>{target.id}"
    play.reach_question(key)
    if not (attacker.standing and target.standing):
        fallen = attacker if target.standing else target
        play.tell(Foiled(attacker.id, means.name, fallen.id, reach.Obstruction("down")))
        return
    weapon = means if isinstance(means, Weapon) else None
    melee = weapon is not None and weapon.melee
    cover = not melee and reach.in_light_cover(play.fight, attacker, target)
    duel = _defend(play, key, attacker, target, means, cover)
    chance = play.resolution.roll(key, attacker.id, "chance", CHANCE_DIE) if cover and not duel else None
    defended = duel is not None and not duel.attacker_won
    halved = (
        duel is not None and defended and duel.defence == "parry" and parry_against(target, means) == "halves"
    )

    damage = harm = None
    critical_die: Die | None = None
    multiplier = 1
    if (halved or not defended) and not (chance and chance.face > CHANCE_TO_HIT):
        if isinstance(means, Spell):
            damage = play.roll(key, attacker, "damage", attacker.sheet.spell_dice(means))
        else:
            damage = play.roll(
                key, attacker, "damage", parse_dice(means.dice), attacker.sheet.damage_bonus(means)
            )
            critical_die = (
                duel.attack.dice[0] if duel else play.resolution.roll(key, attacker.id, "critical", 20)
            )
            if critical_die.face == 20 and not defended:
                multiplier = means.critical
        harm = hurt(target, max(0, damage.total) * multiplier // (2 if halved else 1))
    play.tell(
        Blow(
            attacker.id,
            target.id,
            means.name,
            "melee" if melee else "projectile" if weapon else "spell",
            opportunity=opportunity,
            light_cover=cover,
            duel=duel,
            chance=chance,
            damage=damage,
            critical_die=None if duel else critical_die,
            multiplier=multiplier,
            halved=halved,
            harm=harm,
        )
    )
