"""Beginning spells, and releasing areas, walls and healing (C23, C26, C27)."""

from combat.services.core.grid.geometry import Square
from combat.services.core.grid.ground import Wall

from . import reach
from .conditions import apply_effect
from .damage import regain_hp, take_damage
from .events import AreaReleased, Healed, SpellBegun, TargetLost, WallRaised
from .fight import Casting, Combatant, RaisedWall
from .plan import PlannedAction
from .sheet import Spell
from .tick_run import TickRun


def begin(play: TickRun, who: Combatant, deed: PlannedAction, spell: Spell) -> None:
    who.casting += (Casting(play.key(who, deed.index), spell.name, play.fight.tick + spell.ticks - 1),)
    play.emit(SpellBegun(who.id, spell.name, spell.level, spell.ticks, who.sheet.spell_limit))


def finish_casting(who: Combatant, deed: PlannedAction) -> bool:
    """End the casting that a release is for. False if the spell broke first."""
    if deed.action.do != "release":
        return True
    others = tuple(each for each in who.casting if not deed.casting or each.key != deed.casting.key)
    held, who.casting = len(others) < len(who.casting), others
    return held


def _lost(
    play: TickRun, who: Combatant, deed: PlannedAction, block: reach.Obstruction | None, target: str = ""
) -> bool:
    if not block or deed.action.forced:
        return False
    play.emit(TargetLost(who.id, deed.means, target, block))
    return True


def release_area(play: TickRun, who: Combatant, deed: PlannedAction, spell: Spell, centre: Square) -> None:
    fight, radius = play.fight, spell.radius or 0
    if _lost(play, who, deed, reach.to_square(fight, who.at, centre, spell.reach)):
        return
    damage = play.roll(play.key(who, deed.index), who, "damage", who.sheet.spell_dice(spell))
    near = [
        each for each in fight.present if each.standing and fight.ground.distance(centre, each.at) <= radius
    ]
    near = [each for each in near if deed.action.may_catch(each.id)]
    sheltered = tuple(each.id for each in near if not reach.catches(fight, centre, spell, each, each.at))
    harms = tuple(
        take_damage(play.resolution, play.key(who, deed.index), each, damage.total)
        for each in near
        if each.id not in sheltered
    )
    play.emit(
        AreaReleased(who.id, spell.name, centre if fight.mapped else None, radius, damage, harms, sheltered)
    )
    for harm in harms:
        apply_effect(play, fight.combatants[harm.who], spell.grants, spell.name)


def release_wall(play: TickRun, who: Combatant, deed: PlannedAction, spell: Spell, wall: Wall) -> None:
    if not _lost(play, who, deed, reach.to_wall(play.fight, who.at, wall, spell)):
        play.fight.walls += (RaisedWall(play.key(who, deed.index), spell.name, wall),)
        play.emit(WallRaised(who.id, spell.name, wall))


def release_healing(play: TickRun, who: Combatant, deed: PlannedAction, spell: Spell) -> None:
    target = play.fight.combatants[deed.target]
    block = None if target is who else reach.to_touch(play.fight, who.at, target, spell.reach)
    if _lost(play, who, deed, block, target.id):
        return
    roll = play.roll(play.key(who, deed.index), who, "damage", who.sheet.spell_dice(spell))
    play.emit(Healed(who.id, target.id, spell.name, roll, *regain_hp(target, roll.total)))
    apply_effect(play, target, spell.grants, spell.name)


def release_condition(play: TickRun, who: Combatant, deed: PlannedAction, spell: Spell) -> None:
    target = play.fight.combatants[deed.target]
    block = None if target is who else reach.to_hit(play.fight, who.at, target, spell.reach)
    if not _lost(play, who, deed, block, target.id):
        apply_effect(play, target, spell.grants, spell.name)
