"""Taking on conditions, and what they do as each tick ends."""

from msgspec.structs import replace

from combat.services.core.dice import parse_dice

from . import events
from .damage import regain_hp, take_damage
from .effects import Condition, Effect, Trait
from .fight import Combatant, Fight
from .sheet import RESERVES, Reserves
from .tick_run import TickRun


def _set_conditions(who: Combatant, conditions: tuple[Condition, ...]) -> None:
    before, who.conditions = who.reserves, conditions
    resize_reserves(who, before)


def resize_reserves(who: Combatant, before: Reserves) -> None:
    """A reserve that grows or shrinks does so at once, by the same amount."""
    left = {
        name: getattr(who.left, name) + getattr(who.reserves, name) - getattr(before, name)
        for name in RESERVES
    }
    who.left = replace(who.left, **{name: min(99, max(0, count)) for name, count in left.items()})


def add(fight: Fight, who: Combatant, effect: Effect, mid_tick: bool) -> None:
    """One that begins in the middle of a tick has all its ticks still to come. The same name never stacks."""
    until = effect.ticks and fight.tick + effect.ticks - (not mid_tick)
    others = (each for each in who.conditions if each.effect.name != effect.name)
    _set_conditions(who, (*others, Condition(effect, until)))


def apply_effect(play: TickRun, who: Combatant, effect: Effect | None, cause: str) -> None:
    if effect and who.standing:
        add(play.fight, who, effect, mid_tick=True)
        play.emit(events.ConditionGained(who.id, effect.name, cause, effect.summary, effect.ticks))


def use_feat(play: TickRun, who: Combatant, trait: Trait) -> None:
    if who.has_on(trait):
        remove(who, trait.name)
        play.emit(events.ConditionEnded(who.id, trait.name))
    else:
        apply_effect(play, who, trait.effect, "")


def remove(who: Combatant, name: str) -> None:
    _set_conditions(who, tuple(each for each in who.conditions if each.effect.name != name))


def apply_tick_effects(play: TickRun) -> None:
    for who in play.fight.present:
        # One that began in this very tick starts its work in the next.
        fresh = [
            each.effect
            for each in who.conditions
            if each.until == play.fight.tick + (each.effect.ticks or -1)
        ]
        for effect in (each for each in who.effects if each not in fresh):
            key = play.key(who, f"~{effect.name}")
            if effect.harms and who.standing:
                roll = play.roll(key, who, "damage", parse_dice(effect.harms))
                play.emit(
                    events.DirectDamage(
                        effect.name, roll, take_damage(play.resolution, key, who, roll.total, soaked=False)
                    )
                )
            if effect.heals and who.standing and who.hp < who.sheet.hp:
                roll = play.roll(f"{key}+", who, "damage", parse_dice(effect.heals))
                play.emit(events.Healed("", who.id, effect.name, roll, *regain_hp(who, roll.total)))


def expire(fight: Fight) -> list[events.Event]:
    told: list[events.Event] = []
    for who in fight.combatants.values():
        for each in who.conditions:
            if each.until is not None and each.until <= fight.tick:
                remove(who, each.effect.name)
                told.append(events.ConditionEnded(who.id, each.effect.name))
    return told
