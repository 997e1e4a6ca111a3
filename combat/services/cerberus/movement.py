"""Walking a path, and the attacks of opportunity along it (C21, G4)."""

from ..ground.geometry import Path
from ..resolution import Prompt
from . import reach
from .attack import can_pay_attack, pay_attack, strike
from .events import Moved, Spared
from .fight import Combatant, Fight
from .play import Board, Play
from .sheet import Weapon


def _can_strike(fight: Fight, watcher: Combatant, weapon: Weapon, mover: Combatant) -> bool:
    affordable = fight.rules.opportunity_cost == "free" or can_pay_attack(watcher)
    return watcher.standing and affordable and not reach.to_hit(fight, watcher.at, mover, weapon.reach)


def _offer(play: Play, key: str, watcher: Combatant, weapon: Weapon, mover: Combatant) -> None:
    play.reach_question(key)
    if not _can_strike(play.fight, watcher, weapon, mover):
        return
    cost = play.fight.rules.opportunity_cost
    prompt = Prompt(key, "opportunity", watcher.id, ("strike", "pass"), mover.id, weapon.name, cost)
    if play.resolution.ask(prompt).choice == "pass":
        play.tell(Spared(watcher.id, mover.id))
        return
    if cost == "attack":
        pay_attack(watcher)
    strike(play, key, watcher, mover, weapon, opportunity=True)


def walk(
    play: Play, board: Board, key: str, path: Path, *, forced: bool = False, following: str = ""
) -> None:
    fight, mover, start = play.fight, board.who, board.who.at
    open_path = path if forced else fight.walker(mover).cut_back(path)
    watchers = [
        (each, weapon)
        for each in fight.standing
        if each.opposes(mover) and (weapon := reach.opportunity_weapon(each))
    ]
    steps = 0
    for square in open_path:
        for watcher, weapon in list(watchers):
            if not mover.stopped and _can_strike(fight, watcher, weapon, mover):
                watchers.remove((watcher, weapon))
                _offer(play, f"{key}!{watcher.id}", watcher, weapon, mover)
        if mover.stopped:
            break
        mover.at = square
        steps += 1
    feet = fight.ground.path_cost(start, path[:steps])
    board.feet_left -= feet
    play.tell(Moved(mover.id, start, path[:steps], feet, steps < len(path), following))


def make_move(play: Play, board: Board) -> None:
    move = board.plan.declaration.move
    if move and board.move_to_come and not board.who.stopped:
        board.move_to_come = False
        walk(play, board, play.key(board.who, "move"), move.path, forced=move.forced)
