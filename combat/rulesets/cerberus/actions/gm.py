"""Orders that are the GM's alone."""

from msgspec.structs import replace

from combat.forms.orders import Handler, Intent, Order, Sitting, commanding
from combat.rulesets.cerberus.draft import Desk, is_sealed
from combat.services.cerberus import commands
from combat.services.cerberus.bots.tactical_bot import Tactician, in_turn
from combat.services.cerberus.declaration import HOLD, Declaration
from combat.services.cerberus.drafting import Drafter, due_releases
from combat.services.cerberus.fight import Combatant, Fight
from combat.services.cerberus.legality import problems
from combat.services.cerberus.plan import Plan
from combat.services.cerberus.sheet import MOST_HP
from combat.services.cerberus.standing_orders import FIGHT_ON, Orders
from combat.services.core.errors import Refused
from combat.services.core.working import listed

from .board import check_tick
from .staleness import check_drafts, missed_speech

_COVERS: dict[str, commands.Cover | None] = {"": None, "none": "none", "light": "light", "total": "total"}


def _own_undeclared(sitting: Sitting) -> list[Combatant]:
    fight: Fight = sitting.running.state
    own = (each for each in fight.present if each.standing and each.id in sitting.viewer.plays)
    return [each for each in own if not is_sealed(fight, each.id)]


def _fill(order: Order, sitting: Sitting) -> Intent:
    """Drafts for those ticked, or with none ticked for all who aren't hidden. One made by hand is kept."""
    fight: Fight = sitting.running.state
    desk: Desk = sitting.desk
    check_tick(order, fight)
    ticked, crowded, tactician = order.several("group"), fight.copy(), Tactician(fight)

    def reserve_square(who: Combatant, draft: Declaration) -> None:
        if draft.path:
            # A stand-in keeps the next who repeats from picking the same square.
            crowded.combatants[f"{who.id}+"] = replace(who, id=f"{who.id}+", at=draft.path[-1], hidden=False)

    wanted, kept = [], []
    for who in _own_undeclared(sitting):
        draft = desk.drafter(fight, who, sitting.viewer).draft
        chosen = who.id in ticked or not (ticked or who.hidden)
        if chosen and (who.id in desk.filled or draft == due_releases(fight, who)):
            wanted.append(who)
            continue
        if chosen:
            kept.append(who.name)
        if not (draft.holds or problems(fight, Plan(fight, who, draft))):
            tactician.note(who, draft)
            reserve_square(who, draft)
    for who in in_turn(wanted):
        if order.flag("repeat"):
            draft = Drafter(crowded, who, HOLD).repeated() or due_releases(fight, who)
        else:
            draft = tactician.draft(who)
        desk.keep(who.id, draft)
        desk.filled.add(who.id)
        reserve_square(who, draft)
    desk.close_panels()
    return Intent(notice=f"What you drafted for {listed(kept)} is kept." if kept else "")


def _npc_orders(order: Order, sitting: Sitting) -> Intent:
    npcs = tuple(
        each.id for each in sitting.running.state.present if each.npc and each.id in sitting.viewer.plays
    )
    return Intent(commands.SetOrders(npcs, FIGHT_ON if order.flag("on") else Orders()))


def _own_drafts(order: Order, sitting: Sitting) -> dict[str, Declaration]:
    fight: Fight = sitting.running.state
    desk: Desk = sitting.desk
    check_tick(order, fight)
    check_drafts(order, sitting)
    declarations = {}
    for who in _own_undeclared(sitting):
        drafter = desk.drafter(fight, who, sitting.viewer)
        if found := problems(fight, drafter.plan):
            raise Refused(f"{who.name}: {found[0].text}")
        declarations[who.id] = drafter.draft
    desk.close_panels()
    desk.focus = ""
    return declarations


def _seal_all(order: Order, sitting: Sitting) -> Intent:
    declarations = _own_drafts(order, sitting)
    if not declarations:
        raise Refused("They have all declared already.")
    command = commands.DeclareAll(sitting.running.state.tick, declarations, missed_speech(order, sitting))
    return Intent(command, uses_drafts=True)


def _resolve(order: Order, sitting: Sitting) -> Intent:
    fight: Fight = sitting.running.state
    declarations, seen_sealed = _own_drafts(order, sitting), order.several("sealed")
    if unsealed := [
        each.name for each in fight.standing if each.id in seen_sealed and each.id not in fight.declarations
    ]:
        raise Refused(
            f"{listed(unsealed)} took a declaration back just now, and would hold. Nothing is resolved."
        )
    return Intent(commands.Resolve(fight.tick, declarations), uses_drafts=True)


def _look(order: Order, sitting: Sitting) -> Intent:
    sitting.desk.looking = order.flag("on")
    return Intent()


def _set_hp(order: Order, sitting: Sitting) -> Intent:
    who = sitting.running.state.find(order.text("who"))
    most = MOST_HP if who.npc else who.sheet.hp
    return Intent(commands.SetHP(who.id, order.setting("hp", who.hp, most, f"{who.name}'s HP")))


def _set_max_hp(order: Order, sitting: Sitting) -> Intent:
    who = sitting.running.state.find(order.text("who"))
    return Intent(
        commands.SetMaxHP(who.id, order.setting("hp", who.sheet.hp, MOST_HP, f"{who.name}'s maximum HP"))
    )


ORDERS: dict[str, Handler] = {
    "seal_all": _seal_all,
    "resolve": _resolve,
    "look": _look,
    "fill": _fill,
    "npc_orders": _npc_orders,
    "hp": _set_hp,
    "max_hp": _set_max_hp,
    "cover": commanding(lambda order: commands.PinCover(order.text("who"), order.choice("cover", _COVERS))),
    "secret": commanding(lambda order: commands.SetSecret(order.text("who"), order.flag("on"))),
    "roller": commanding(
        lambda order: commands.SetRoller(
            order.text("who"), order.choice("rolls", {"": None, "yes": True, "no": False})
        )
    ),
    "speaker": commanding(lambda order: commands.NameSpeaker(order.text("who"))),
    "unwall": commanding(lambda order: commands.RemoveWall(order.text("wall"))),
    "pace": commanding(lambda order: commands.SetPace(order.flag("waive_pauses"), order.flag("wait_for_gm"))),
    "unstick": commanding(
        lambda order: commands.Unstick(order.number("tick", 1, 10**9), order.flag("rerun"))
    ),
    "end": commanding(lambda order: commands.End()),
}
