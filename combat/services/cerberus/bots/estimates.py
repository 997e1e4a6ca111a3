"""Quick estimates, in HP, by which a bot compares its choices."""

from functools import lru_cache

from msgspec import Struct

from combat.services.cerberus.effects import Effect
from combat.services.cerberus.fight import Combatant
from combat.services.cerberus.sheet import TICKS_A_ROUND, Sheet, Spell, Weapon
from combat.services.core.dice import Dice, parse_dice
from combat.services.core.rolls import total
from combat.services.core.storage import Shared

HARMFUL = ("area", "target")
_CRITICAL_CHANCE = 0.05
# A fight seldom leaves a condition more ticks than this to pay off in.
_HORIZON = 5
_CASTER_WEIGHT = 2


def mean(dice: Dice) -> float:
    return (dice.lowest + dice.highest) / 2


def _mean_after_dr(low: int, high: int, dr: int) -> float:
    """Return the mean damage after DR, taking every total from `low` to `high` to be equally likely."""
    if low >= dr:
        return (low + high) / 2 - dr
    return 0 if high <= dr else (high - dr) * (high - dr + 1) / 2 / (high - low + 1)


@lru_cache(maxsize=1024)
def _expected_damage(dice: Dice, bonus: int, critical: int, dr: int) -> float:
    low, high = dice.lowest + bonus, dice.highest + bonus
    plain = _mean_after_dr(low, high, dr)
    return plain + _CRITICAL_CHANCE * (_mean_after_dr(low * critical, high * critical, dr) - plain)


def expected_damage(attacker: Combatant, means: Weapon | Spell, target: Combatant) -> float:
    """Return the mean damage of an undefended hit, plus the value of the condition that it inflicts."""
    dr = total(target.dr)
    if isinstance(means, Spell):
        dealt = _expected_damage(attacker.sheet.spell_dice(means), 0, 1, dr)
        return dealt + max(0, -effect_value(means.grants, target))
    dealt = _expected_damage(parse_dice(means.dice), total(attacker.damage_bonus(means)), means.critical, dr)
    return dealt + max(0, -effect_value(means.inflicts, target)) if dealt else 0


class BestAttack(Struct, frozen=True):
    """The weapon or spell with which a combatant deals the most damage a tick, against no DR."""

    blow: float = 0
    blows_a_tick: float = 0
    feet: int = 0
    melee: bool = False
    spell: bool = False

    @property
    def a_tick(self) -> float:
        return self.blow * self.blows_a_tick


@lru_cache(maxsize=512)
def _best_attack(shared: Shared[Sheet], spell_slots: int) -> BestAttack:
    sheet, ways = shared.value, [BestAttack()]
    for weapon in sheet.weapons:
        bonus = total(sheet.damage_bonus(weapon))
        blow = _expected_damage(parse_dice(weapon.dice), bonus, weapon.critical, 0)
        ways.append(BestAttack(blow, sheet.reserves.attacks / TICKS_A_ROUND, weapon.reach, weapon.melee))
    for spell in sheet.spells:
        if spell.effect in HARMFUL and spell.slots <= spell_slots:
            rate = min(sheet.reserves.spells / TICKS_A_ROUND, sheet.board_width / spell.ticks)
            blow = _expected_damage(sheet.spell_dice(spell), 0, 1, 0)
            ways.append(BestAttack(blow, rate, spell.reach, spell=True))
    return max(ways, key=lambda way: way.a_tick)


def best_attack(who: Combatant) -> BestAttack:
    return _best_attack(who.shared_sheet, who.spell_slots + len(who.casting))


def effect_value(effect: Effect | None, bearer: Combatant) -> float:
    """Return an effect's value to its bearer over its duration, or 0 if they have it already."""
    if not effect or any(each.name == effect.name for each in bearer.effects):
        return 0
    own = best_attack(bearer)
    a_tick = (
        (effect.damage * own.blows_a_tick if bearer.sheet.weapons else 0)
        + 2 * effect.dr
        + (effect.reflex + effect.speed / 5) * (1 + own.a_tick) / 40
        + (effect.attacks + effect.spells + effect.dodges / 2) * own.blow / TICKS_A_ROUND
        + mean(parse_dice(effect.heals or "0"))
        - mean(parse_dice(effect.harms or "0"))
        - (effect.forbids_acting + effect.forbids_moving / 4) * (1 + own.a_tick)
    )
    return a_tick * min(effect.ticks or _HORIZON, _HORIZON)


def target_value(foe: Combatant) -> float:
    """Return the value of 1 damage to this foe. It is highest for the wounded, and for casters."""
    threat = 1 + best_attack(foe).a_tick
    if not foe.casting:
        return threat / foe.hp
    bearable = foe.sheet.spell_limit - max(each.damage for each in foe.casting)
    return threat * _CASTER_WEIGHT / max(1, min(foe.hp, bearable + 1))


def duel_chance(defender: Combatant, attacker: Combatant, advantage: int) -> float:
    """Return the chance that the defender's d20 + Reflex + `advantage` is at least the attacker's roll."""
    lead = max(-20, min(19, total(defender.reflex) + advantage - total(attacker.reflex)))
    if lead < 0:
        return (20 + lead) * (21 + lead) / 800
    return 1 - (19 - lead) * (20 - lead) / 800
