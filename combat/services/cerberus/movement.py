"""Walking a path, and the attacks of opportunity along it (C21, G4)."""

from combat.services.core.grid.geometry import Path, adjacent
from combat.services.core.resolution import Prompt

from . import reach
from .attack import can_pay_attack, pay_attack, resolve_attack
from .events import GivenAnswer, Moved, OpportunityPassed, Prevented, Revealed
from .fight import Combatant, Fight
from .sheet import Weapon
from .tick_run import Board, TickRun


def _can_strike(fight: Fight, watcher: Combatant, weapon: Weapon | None, mover: Combatant) -> bool:
    affordable = fight.rules.opportunity_cost == "free" or can_pay_attack(watcher)
    return (
        watcher.standing
        and affordable
        and not (weapon and reach.to_hit(fight, watcher.at, mover, weapon.reach))
    )


def reveal(play: TickRun, who: Combatant) -> None:
    if who.hidden:
        who.hidden = False
        play.emit(Revealed(who.id))


def _open_path(play: TickRun, mover: Combatant, path: Path) -> Path:
    """Walking into someone hidden finds them. A hidden mover keeps off the others who hide."""
    path = play.fight.pathfinder(mover).cut_back(path)
    for other in (each for each in play.fight.present if each.hidden and each.standing and each is not mover):
        if mover.hidden and path[-1:] == (other.at,):
            path = play.fight.pathfinder(mover).cut_back(path[:-1])
        elif not mover.hidden and other.at in (path if other.opposes(mover) else path[-1:]):
            reveal(play, other)
            path = play.fight.pathfinder(mover).cut_back(path)
    return path


def _offer(
    play: TickRun, key: str, watcher: Combatant, weapon: Weapon, mover: Combatant, on_trust: bool = False
) -> None:
    play.apply_edits_at(key)
    if not _can_strike(play.fight, watcher, None if on_trust else weapon, mover):
        return
    cost = play.fight.rules.opportunity_cost
    prompt = Prompt(key, "opportunity", watcher.id, ("strike", "pass"), mover.id, weapon.name, cost)
    answer = GivenAnswer(key, play.ask(prompt).choice, prompt.options)
    if answer.choice == "pass":
        play.emit(OpportunityPassed(watcher.id, mover.id, answer))
        return
    reveal(play, watcher)
    if cost == "attack":
        pay_attack(watcher)
    resolve_attack(play, key, watcher, mover, weapon, answer)


def walk(
    play: TickRun,
    board: Board,
    key: str,
    path: Path,
    *,
    forced: bool = False,
    following: str = "",
    answer: GivenAnswer | None = None,
) -> None:
    fight, mover, start = play.fight, board.who, board.who.at
    if mover.kept_from_moving and not forced:
        play.emit(Prevented(mover.id, mover.kept_from_moving, moving=True))
        return
    # A path from where the GM has since moved them leads nowhere, forced or not.
    open_path = path if forced and adjacent(start, path[0]) else _open_path(play, mover, path)
    watchers = [
        (each, weapon)
        for each in fight.present
        if each.opposes(mover) and not mover.hidden and (weapon := reach.opportunity_weapon(each))
    ]
    steps = 0
    for square in open_path:
        for watcher, weapon in list(watchers):
            if not mover.stopped and _can_strike(fight, watcher, weapon, mover):
                watchers.remove((watcher, weapon))
                _offer(play, f"{key}!{watcher.id}", watcher, weapon, mover)
        if mover.stopped or mover.at != (path[steps - 1] if steps else start):
            break
        mover.at = square
        steps += 1
    feet = fight.ground.path_cost(start, path[:steps])
    board.feet_left -= feet
    play.emit(Moved(mover.id, start, path[:steps], feet, steps < len(path), following, answer, mover.hidden))


def offer_provoked(play: TickRun) -> None:
    """The attacks of opportunity that the GM has offered by hand. They take feat and reach on trust."""
    fight = play.fight
    while fight.provoked:
        (watcher, mover), fight.provoked = (
            (fight.combatants[who] for who in fight.provoked[0]),
            fight.provoked[1:],
        )
        play.offers_made += 1
        if watcher.sheet.melee_weapon and watcher.standing and mover.standing:
            key = f"{play.key(mover, f'provoked{play.offers_made}')}!{watcher.id}"
            if _can_strike(fight, watcher, None, mover):
                _offer(play, key, watcher, watcher.sheet.melee_weapon, mover, on_trust=True)
            else:
                play.emit(Prevented(watcher.id, "no attack or slot is left for an opportunity", moving=False))


def make_move(play: TickRun, board: Board) -> None:
    move = board.plan.declaration.move
    if move and board.move_to_come and not board.who.stopped:
        board.move_to_come = False
        walk(play, board, play.key(board.who, "move"), move.path, forced=move.forced)
