"""Orders that are the GM's alone."""

from combat.services.cerberus import commands
from combat.services.cerberus.declaration import Declaration
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.legality import problems
from combat.services.errors import Refused

from ..orders import Handler, Intent, Order, Sitting, commanding
from .board import check_tick
from .desk import Desk

_COVERS: dict[str, commands.Cover | None] = {"": None, "none": "none", "light": "light", "total": "total"}


def _own_drafts(order: Order, sitting: Sitting) -> dict[str, Declaration]:
    fight: Fight = sitting.running.state
    desk: Desk = sitting.desk
    check_tick(order, fight)
    declarations = {}
    for who in (each for each in fight.undeclared if each.id in sitting.viewer.plays):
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
    return Intent(commands.DeclareAll(sitting.running.state.tick, declarations))


def _resolve(order: Order, sitting: Sitting) -> Intent:
    return Intent(commands.Resolve(sitting.running.state.tick, _own_drafts(order, sitting)))


def _look(order: Order, sitting: Sitting) -> Intent:
    sitting.desk.looking = order.flag("on")
    return Intent()


def _set_hp(order: Order, sitting: Sitting) -> Intent:
    who = sitting.running.state.find(order.text("who"))
    return Intent(commands.SetHP(who.id, order.setting("hp", who.hp, who.sheet.hp, f"{who.name}'s HP")))


ORDERS: dict[str, Handler] = {
    "seal_all": _seal_all,
    "resolve": _resolve,
    "look": _look,
    "hp": _set_hp,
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
