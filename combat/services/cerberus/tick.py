"""A tick from its payment to its last move, in the order of the rulebook (C4, C6, C10, C13)."""

from collections.abc import Iterator

from combat.services.core.resolution import Prompt

from . import conditions, events, first_speaker, reach, spells
from .attack import resolve_attack
from .declaration import HOLD
from .fight import Fight, round_and_tick
from .lost_targets import find_target
from .movement import make_move, offer_provoked, reveal
from .plan import Plan, PlannedAction
from .priority import settle_order
from .stakes import Stakes
from .tick_run import Board, TickRun

GO_ON, STOP_MOVE, STOP_BOARD = "go on", "stop move", "stop board"


def play_tick(play: TickRun) -> None:
    fight = play.fight
    plans = {
        who: Plan(fight, fight.combatants[who], fight.declarations.get(who, HOLD))
        for who in dict.fromkeys([*fight.declarations, *fight.combatants])
        if fight.combatants[who].standing
    }
    for plan in plans.values():
        if plan.actions:
            reveal(play, plan.who)
    sneaking = [Board(plans.pop(who)) for who in list(plans) if plans[who].who.hidden]
    play.boards = {who: Board(plan) for who, plan in plans.items()}
    _show_declarations(play, plans)
    stakes = Stakes(fight, plans)
    _pay(play, plans)
    settle_order(play, stakes.contests)
    for plan in plans.values():
        for deed in plan.actions:
            if deed.effect == "begin" and deed.spell and not plan.who.stopped:
                spells.begin(play, plan.who, deed, deed.spell)
    for board in (*sneaking, *(board for who, board in play.boards.items() if stakes.quiet(who))):
        make_move(play, board)
    offer_provoked(play)
    _play_boards(play)
    conditions.apply_tick_effects(play)
    offer_provoked(play)
    play.events += close_tick(fight)


def _show_declarations(play: TickRun, plans: dict[str, Plan]) -> None:
    fight = play.fight
    if fight.speaker not in fight.declarations:
        fight.speaker = ""
    for who, plan in plans.items():
        if who != fight.speaker and not plan.declaration.holds:
            play.emit(first_speaker.declared(fight, who))
    if holding := tuple(who for who, plan in plans.items() if plan.declaration.holds and not plan.continuing):
        play.emit(events.Held(holding))


def _pay(play: TickRun, plans: dict[str, Plan]) -> None:
    for each in play.fight.combatants.values():
        each.free_slots, each.stopped = each.board_width, False
    for plan in plans.values():
        who, tokens = plan.who, plan.tokens
        who.left = who.left.less(tokens.attacks, tokens.spells, tokens.dodges, tokens.general)
        who.spell_slots = max(0, who.spell_slots - plan.spell_slots)
        who.free_slots = max(0, who.free_slots - plan.board_slots)
        for casting in plan.lapsing:
            who.casting = tuple(each for each in who.casting if each != casting)
            play.emit(events.SpellLapsed(who.id, casting.spell))


def _in_order(play: TickRun) -> Iterator[Board]:
    """Each once. The GM may change the order on the way."""
    played: set[str] = set()
    while who := next(
        (each for each in play.fight.order if each in play.boards and each not in played), None
    ):
        played.add(who)
        yield play.boards[who]


def _play_boards(play: TickRun) -> None:
    if play.fight.rules.board_order == "slot":
        while not all(board.done for board in play.boards.values()):
            for board in _in_order(play):
                _play_step(play, board)
        return
    quickened = {
        who: sum(deed.action.quickened for deed in board.to_play) for who, board in play.boards.items()
    }
    still_to_cut_in = sum(map(bool, quickened.values()))
    for board in _in_order(play):
        if not still_to_cut_in:
            break
        for _ in range(quickened[board.who.id] or 1):
            _play_step(play, board)
        still_to_cut_in -= bool(quickened[board.who.id])
    for board in _in_order(play):
        while not board.done:
            _play_step(play, board)


def _play_step(play: TickRun, board: Board) -> None:
    if board.plan.moves_first or not board.to_play:
        make_move(play, board)
    if board.to_play and not board.who.stopped:
        _play_action(play, board, board.to_play.pop(0))
    offer_provoked(play)


def _play_action(play: TickRun, board: Board, deed: PlannedAction) -> None:
    who, action, spell = board.who, deed.action, deed.spell
    if not spells.finish_casting(who, deed):
        return
    if who.kept_from_acting and not board.plan.declaration.forced:
        play.emit(events.Prevented(who.id, who.kept_from_acting, moving=False))
    elif deed.effect in ("general", "narrated"):
        _play_narrated(play, board, deed)
    elif deed.effect in ("attack", "target") and (means := deed.weapon or spell):
        if target := find_target(play, board, deed):
            resolve_attack(play, play.key(who, deed.index), who, target, means)
    elif spell and deed.effect == "area" and action.at:
        spells.release_area(play, who, deed, spell, action.at)
    elif spell and deed.effect == "wall" and action.wall:
        spells.release_wall(play, who, deed, spell, action.wall)
    elif spell and deed.effect == "heal":
        spells.release_healing(play, who, deed, spell)
    elif spell and deed.effect == "condition":
        spells.release_condition(play, who, deed, spell)
    elif deed.trait:
        conditions.use_feat(play, who, deed.trait)
    elif deed.effect == "door" and action.door is not None:
        reached = action.forced or reach.at_door(play.fight, who.at, action.door)
        if reached:
            play.fight.swing(action.door)
        play.emit(events.DoorTried(who.id, play.fight.is_open(action.door) if reached else None))


def _play_narrated(play: TickRun, board: Board, deed: PlannedAction) -> None:
    who, action = board.who, deed.action
    play.emit(
        events.Narrated(who.id, action.text, action.spell if deed.spell else "", action.target, deed.hinders)
    )
    key = play.key(who, deed.index)
    if deed.spell:
        conditions.apply_effect(
            play, play.fight.combatants.get(action.target, who), deed.spell.grants, deed.spell.name
        )
    play.apply_edits_at(key)
    if play.fight.waive_pauses:
        return
    hindered = play.boards.get(deed.hinders)
    options = [GO_ON]
    if hindered and not hindered.done:
        options += [STOP_MOVE, STOP_BOARD] if hindered.move_to_come else [STOP_BOARD]
    what = deed.spell.name if deed.spell else action.text
    ruling = play.resolution.ask(
        Prompt(key, "ruling", who.id, tuple(options), deed.hinders, what, for_gm=True)
    )
    if hindered and ruling.choice != GO_ON:
        hindered.move_to_come, hindered.feet_left = False, 0
        hindered.who.stopped = ruling.choice == STOP_BOARD
    if ruling.note or ruling.choice != GO_ON:
        play.emit(events.Ruled(ruling.choice, ruling.note, deed.hinders))


def close_tick(fight: Fight) -> list[events.Event]:
    told: list[events.Event] = []
    for each in fight.combatants.values():
        each.free_slots, each.stopped = 0, False
        each.casting = tuple(casting for casting in each.casting if casting.due > fight.tick)
        told += [
            events.SpellHeld(
                each.id, events.SpellDamage(casting.spell, casting.damage, each.sheet.spell_limit, False)
            )
            for casting in each.casting
            if casting.damage
        ]
    told += conditions.expire(fight) + judge_victory(fight)
    fight.previous, fight.declarations, fight.rollers = fight.declarations, {}, {}
    fight.speaker, fight.unconfirmed, fight.made_by_gm, fight.order = "", (), (), ()
    fight.open, fight.settled, fight.totals = None, False, {}
    fight.provoked = ()
    fight.tick += 1
    before_refill = {}
    if round_and_tick(fight.tick)[1] == 1:
        for each in fight.combatants.values():
            before_refill[each.id], each.left = each.left, each.reserves
    return [*told, events.TickBegan(fight.tick, before_refill)]


def judge_victory(fight: Fight) -> list[events.Event]:
    sides = {each.side for each in fight.standing}
    was_decided = fight.decided
    fight.decided = len(sides) < 2 and len(
        {each.side for each in fight.combatants.values() if each.in_play}
    ) > len(sides)
    if was_decided or not fight.decided:
        return []
    return [events.FightDecided(min(sides, default=""), tuple(each.id for each in fight.ambushers))]
