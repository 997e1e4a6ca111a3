"""Orders that fill in, seal or take back one combatant's board."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from combat.forms.orders import Intent, Order, Sitting
from combat.rulesets.cerberus.draft import Desk, is_sealed
from combat.services.cerberus import commands
from combat.services.cerberus.declaration import LONGEST_TEXT, Action, Declaration, Move
from combat.services.cerberus.fight import Combatant, Fight
from combat.services.cerberus.legality import action_problem
from combat.services.cerberus.plan import Plan
from combat.services.cerberus.view import declaration_seen
from combat.services.core.errors import Forbidden, Refused
from combat.services.core.grid.geometry import Corner, Square
from combat.services.core.grid.terrain import MOST_DOORS, square_name

from .staleness import check_drafts, check_squares, missed_speech


def standing_at(fight: Fight, square: Square) -> Combatant | None:
    return next((each for each in fight.standing if each.at == square), None)


class _Editor:
    def __init__(self, order: Order, sitting: Sitting) -> None:
        self.order, self.sitting, self.viewer = order, sitting, sitting.viewer
        self.fight: Fight = sitting.running.state
        self.desk: Desk = sitting.desk
        if not self.viewer.may_act_for(order.text("who")):
            raise Forbidden("That isn't your character.")
        self.who = self.fight.find(order.text("who"))
        self._read_draft()

    def _read_draft(self) -> None:
        self.drafter = self.desk.drafter(self.fight, self.who, self.viewer)
        self.draft = self.drafter.draft
        self.ids = self.desk.ids_of(self.who.id, self.draft)

    def keep(self, draft: Declaration, notice: str = "") -> Intent:
        """For a draft that has the old one's actions in their places, and perhaps more after them."""
        self.desk.keep(self.who.id, draft, self.ids[: len(draft.actions)])
        self.desk.close_panels()
        return Intent(notice=notice)

    def _index(self) -> int:
        """The place on the board of the action that the order names."""
        action = self.order.number("action", -(10**9), 10**9)
        if action not in self.ids:
            raise Refused("That action is off the board already.")
        return self.ids.index(action)

    def focus(self) -> Intent:
        self.desk.close_panels()
        self.desk.force = False
        return Intent()

    def panel(self) -> Intent:
        self.desk.close_panels()
        self.desk.picking = self.order.flag("picking")
        self.desk.extending = self.order.flag("extending")
        self.desk.moving = self.order.flag("moving")
        return Intent()

    def force(self) -> Intent:
        self.desk.force = self.viewer.gm and self.order.flag("on")
        return Intent()

    def add(self) -> Intent:
        order = self.order
        actions = {
            "attack": Action("attack", order.text("target"), order.text("weapon")),
            "cast": Action("cast", spell=order.text("spell"), quickened=order.flag("quickened")),
            "release": Action("release", spell=order.text("spell")),
            "use": Action("use", trait=order.text("trait")),
            "door": Action("general", door=order.number("door", 0, MOST_DOORS, default=0)),
            "general": Action(
                "general", text=order.text("text", LONGEST_TEXT), hinders=order.text("hinders")
            ),
        }
        intent = self.keep(self.drafter.take(self.drafter.offer(order.choice("do", actions))))
        spell = self.who.sheet.spell(order.text("spell"))
        if spell and spell.effect == "narrated" and order.choice("do", actions).releases:
            self.desk.aiming = len(self.draft.actions)
        return intent

    def remove(self) -> Intent:
        index, actions = self._index(), self.draft.actions
        self.ids = self.ids[:index] + self.ids[index + 1 :]
        return self.keep(replace(self.draft, actions=actions[:index] + actions[index + 1 :]))

    def aim(self) -> Intent:
        self.desk.close_panels()
        self.desk.aiming = self._index()
        return Intent()

    def _aim_at(self, index: int, **aim: Any) -> Intent:
        actions = list(self.draft.actions)
        actions[index] = replace(actions[index], **aim)
        draft = replace(self.draft, actions=tuple(actions))
        plan = Plan(self.fight, self.who, draft)
        problem = action_problem(self.fight, plan, plan.deeds[index])
        if problem and not (problem.forceable and self.drafter.force):
            raise Refused(problem.text)
        return self.keep(draft)

    def target(self) -> Intent:
        target, hinders = self.order.text("target"), self.order.flag("hinders")
        if target:
            self.fight.find(target)
        text = self.order.text("text", LONGEST_TEXT)
        return self._aim_at(self._index(), target=target, hinders=target if hinders else "", text=text)

    def catch(self) -> Intent:
        return self._aim_at(
            self._index(), at=self.who.at, caught=tuple(dict.fromkeys(self.order.several("caught")))
        )

    def _point(self, square: Square, corner: Corner) -> Intent:
        fight, index = self.fight, self.desk.aimed(self.drafter)
        effect = "" if index is None else self.drafter.plan.deeds[index].effect
        if not (
            fight.terrain.value.holds_corner(corner)
            if effect == "wall"
            else fight.terrain.value.holds(square)
        ):
            raise Refused("That is off the map.")
        if not fight.mapped:
            raise Refused("This fight has no map.")
        other = standing_at(fight, square)
        if index is None:
            if other and other.opposes(self.who):
                return self.keep(*self.drafter.go_for(other))
            return self.keep(*self.drafter.walk_to(square, self.desk.extending))
        if effect == "area":
            return self._aim_at(index, at=square)
        if effect == "wall":
            if self.desk.corner and self.desk.corner != corner:
                return self._aim_at(index, wall=(self.desk.corner, corner))
            self.desk.aiming, self.desk.corner = index, None if self.desk.corner else corner
            return Intent()
        other = other or next((each for each in fight.combatants.values() if each.at == square), None)
        if not other:
            raise Refused(f"Nobody is at {square_name(square)}. Tap a token, or pick a name.")
        return self._aim_at(index, target=other.id, hinders="")

    def tap(self) -> Intent:
        check_squares(self.order, self.sitting)
        return self._point(*self.order.tapped())

    def typed(self) -> Intent:
        """The map is never required: squares can be named instead, several for a wall or a winding path."""
        if self.order.flag("moving"):
            self.desk.aiming, self.desk.moving = None, True
        intent, aiming = Intent(), self.desk.aimed(self.drafter) is not None
        self.desk.corner = None
        for number, square in enumerate(self.order.squares()[: 2 if aiming else None]):
            self._read_draft()
            self.desk.extending |= bool(number) and not aiming
            intent = self._point(square, square)
        return intent

    def when(self) -> Intent:
        move = self.draft.move
        return self.keep(
            replace(
                self.draft, move=move and Move(move.path, "after" if self.order.flag("after") else "before")
            )
        )

    def stay(self) -> Intent:
        return self.keep(replace(self.draft, move=None))

    def safe(self) -> Intent:
        way = self.drafter.safe_way(self.viewer)
        if not (way and self.draft.move):
            raise Refused("There is no safe way there.")
        return self.keep(replace(self.draft, move=Move(way, self.draft.move.when)))

    def yields(self) -> Intent:
        return self.keep(replace(self.draft, yields=self.order.flag("on")))

    def repeat(self) -> Intent:
        draft = self.drafter.repeated()
        if not draft:
            raise Refused("None of last tick's attacks can be made now.")
        self.ids = ()
        return self.keep(draft)

    def declare(self) -> Intent:
        check_drafts(self.order, self.sitting)
        if self.order.flag("hold"):
            # The button said Hold, whatever has reached the board since the page was drawn.
            self.draft = replace(self.draft, actions=(), move=None)
        self.keep(self.draft)
        command = commands.Declare(
            self.fight.tick,
            self.who.id,
            self.draft,
            open=self.order.flag("open"),
            force=self.drafter.force,
            missed_speech=missed_speech(self.order, self.sitting),
        )
        self.desk.focus, self.desk.force = "", False
        return Intent(command, uses_drafts=True)

    def change(self) -> Intent:
        self.keep(declaration_seen(self.fight, self.who.id, self.viewer, self.desk.looking) or self.draft)
        return Intent(commands.Withdraw(self.fight.tick, self.who.id))


ORDERS: dict[str, Callable[[_Editor], Intent]] = {
    method.__name__: method
    for method in (
        *(
            _Editor.focus,
            _Editor.panel,
            _Editor.force,
            _Editor.add,
            _Editor.remove,
            _Editor.aim,
            _Editor.target,
            _Editor.catch,
        ),
        *(
            _Editor.tap,
            _Editor.typed,
            _Editor.when,
            _Editor.stay,
            _Editor.safe,
            _Editor.yields,
            _Editor.repeat,
        ),
        *(_Editor.declare, _Editor.change),
    )
}


def check_tick(order: Order, fight: Fight, also_while_resolving: bool = False) -> None:
    if fight.ended:
        raise Refused("This fight is over.")
    if order.text("tick") != str(fight.tick) or (fight.open and not also_while_resolving):
        raise Refused("Too late: that tick has been resolved.")


def read(order: Order, sitting: Sitting) -> Intent:
    editor = _Editor(order, sitting)
    check_tick(order, editor.fight)
    who = editor.who
    if is_sealed(editor.fight, who.id) and order.name not in ("focus", "change"):
        raise Refused(f"{who.name} has declared already.")
    if not who.standing:
        raise Refused(f"{who.name} is down, and can only hold.")
    editor.desk.focus = who.id
    return ORDERS[order.name](editor)
