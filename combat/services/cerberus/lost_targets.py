"""An attack or targeted spell whose target is no longer there to be hit (C14)."""

import re
from itertools import count

from combat.services.core.errors import Refused
from combat.services.core.grid.geometry import Path
from combat.services.core.resolution import Prompt

from . import reach
from .declaration import LONGEST_PATH
from .events import GivenAnswer, TargetLost
from .fight import Combatant, Fight
from .movement import walk
from .plan import PlannedAction
from .tick_run import Board, TickRun

LET_GO = "let go"


def follow_choice(path: Path) -> str:
    return " ".join(["follow", *(f"{x},{y}" for x, y in path)])


def followed_path(choice: str) -> Path:
    """The path in a choice such as `follow 4,2 5,3`; none in any other choice."""
    if not re.fullmatch(rf"follow(\s+-?[0-9]{{1,4}},\s*-?[0-9]{{1,4}}){{1,{LONGEST_PATH}}}", choice):
        return ()
    return tuple((int(x), int(y)) for x, y in re.findall(r"(-?[0-9]+),\s*(-?[0-9]+)", choice))


def _way_to_follow(fight: Fight, board: Board, deed: PlannedAction, target: Combatant) -> Path | None:
    if (
        not (deed.weapon and deed.weapon.melee and target.standing)
        or target.hidden
        or board.who.kept_from_moving
    ):
        return None
    return fight.pathfinder(board.who).shortest_path(
        lambda square: not reach.to_hit(fight, square, target, deed.reach), max(0, board.feet_left)
    )


def _ask(
    play: TickRun, key: str, board: Board, deed: PlannedAction, target: Combatant, block: reach.Obstruction
) -> GivenAnswer | None:
    """None when there is nothing to choose."""
    fight, who = play.fight, board.who
    if not target.opposes(who):
        return None
    options = [
        f"target {each.id}"
        for each in fight.standing
        if each.opposes(who) and not reach.to_hit(fight, who.at, each, deed.reach)
    ]
    if way := _way_to_follow(fight, board, deed, target):
        options.append(follow_choice(way))
    if not options:
        return None

    def check_other_way(choice: str) -> None:
        path = followed_path(choice)
        if not (way and path):
            raise Refused("That isn't one of the choices.")
        if problem := fight.pathfinder(who).find_problem(path, board.feet_left):
            raise Refused(problem)
        if still := reach.to_hit(fight, path[-1], target, deed.reach):
            raise Refused(f"From the end of that path, {still.explain(target.name)}.")

    prompt = Prompt(key, "retarget", who.id, (*options, LET_GO), target.id, deed.means, block.kind)
    return GivenAnswer(key, play.ask(prompt, check_other_way).choice, prompt.options)


def find_target(play: TickRun, board: Board, deed: PlannedAction) -> Combatant | None:
    """Whom the deed strikes in the end, if anyone."""
    fight, who = play.fight, board.who
    for attempt in count():
        target = fight.combatants[deed.target]
        key = f"{play.key(who, deed.index)}>{target.id}/gone{attempt}"
        play.apply_edits_at(key)
        if who.stopped or deed.let_go:
            break
        block = reach.to_hit(fight, who.at, target, deed.reach)
        if not block or (deed.action.forced and target.standing and target.id == deed.action.target):
            return target
        answer = _ask(play, key, board, deed, target, block)
        choice = answer and answer.choice
        if choice and (path := followed_path(choice)):
            board.move_to_come = False
            walk(play, board, key, path, following=target.id, answer=answer)
            continue
        new_target = choice.removeprefix("target ") if choice and choice != LET_GO else ""
        play.emit(TargetLost(who.id, deed.means, target.id, block, choice == LET_GO, new_target, answer))
        if not choice:
            break
        for each in (deed, *board.to_play):
            if each.target == target.id and each.effect in ("attack", "target"):
                each.target, each.let_go = new_target or target.id, each.let_go or not new_target
    return None
