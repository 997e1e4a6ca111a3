"""Orders that are the GM's alone."""

from collections.abc import Callable

from combat.services.cerberus import commands
from combat.services.cerberus.declaration import Declaration
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.legality import problems
from combat.services.errors import Refused

from ..orders import Intent, Order, Sitting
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
    """A signed number is a change, so that it can't undo a blow that landed while it was typed."""
    who = sitting.running.state.find(order.text("who"))
    most = who.sheet.hp
    if order.text("hp")[:1] in ("+", "-", "−"):
        hp = min(most, max(0, who.hp + order.number("hp", -(10**6), 10**6, "A change of HP")))
    else:
        hp = order.number("hp", 0, most, f"{who.name}'s HP")
    return Intent(commands.SetHP(who.id, hp))


def _command(make: Callable[[Order], commands.Command]) -> Callable[[Order, Sitting], Intent]:
    return lambda order, sitting: Intent(make(order))


ORDERS = {
    "seal_all": _seal_all,
    "resolve": _resolve,
    "look": _look,
    "hp": _set_hp,
    "cover": _command(lambda order: commands.PinCover(order.text("who"), order.choice("cover", _COVERS))),
    "secret": _command(lambda order: commands.SetSecret(order.text("who"), order.flag("on"))),
    "roller": _command(
        lambda order: commands.SetRoller(
            order.text("who"), order.choice("rolls", {"": None, "yes": True, "no": False})
        )
    ),
    "speaker": _command(lambda order: commands.NameSpeaker(order.text("who"))),
    "unwall": _command(lambda order: commands.RemoveWall(order.text("wall"))),
    "pace": _command(lambda order: commands.SetPace(order.flag("waive_pauses"), order.flag("wait_for_gm"))),
    "unstick": _command(lambda order: commands.Unstick(order.number("tick", 1, 10**9), order.flag("rerun"))),
    "end": _command(lambda order: commands.End()),
}
