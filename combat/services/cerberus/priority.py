"""The order of play (C12)."""

from combat.services.core.rolls import total

from .events import Contest, Priority
from .tick_run import TickRun


def settle_order(run: TickRun, contests: list[Contest]) -> None:
    """Roll priority, and fix the order of play. Ties keep the declaration order of `run.boards`."""
    fight = run.fight
    yielders = [who for who, board in run.boards.items() if board.plan.declaration.yields]
    conceded = tuple(each for each in contests if each.a in yielders or each.b in yielders)
    contested = tuple(each for each in contests if each.a not in yielders and each.b not in yielders)
    paired = {who for each in contested for who in (each.a, each.b)}
    fixed = tuple(who for who in fight.order if who in run.boards)
    rolls = {
        who: run.roll_reflex(f"t{fight.tick}", board.who, "priority")
        for who, board in run.boards.items()
        if not fixed and fight.rollers.get(who, who in paired)
    }
    rollers = sorted(rolls, key=lambda who: (-rolls[who].total, -total(fight.combatants[who].reflex)))
    others = sorted((who for who in run.boards if who not in rolls), key=lambda who: who in yielders)
    # The GM may also have fixed the order while a real die was awaited.
    fixed = tuple(who for who in fight.order if who in run.boards)
    fight.order, fight.settled = tuple(dict.fromkeys((*fixed, *rollers, *others))), True
    fight.totals = {who: roll.total for who, roll in rolls.items()}
    by_gm = {
        who: rolls for who, rolls in fight.rollers.items() if who in run.boards and rolls != (who in paired)
    }
    acting = tuple(who for who in fight.order if who in rolls or not run.boards[who].plan.declaration.holds)
    rolled = tuple((who, rolls[who]) for who in rollers)
    run.emit(Priority(contested, conceded, tuple(yielders), by_gm, rolled, acting, bool(fixed)))
