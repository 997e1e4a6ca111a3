"""Orders that move an open card on."""

from combat.forms.orders import Intent, Order, Sitting
from combat.services.core.errors import Forbidden
from combat.services.core.interfaces import SPECTATOR
from combat.services.core.knowledge import knowledge_of
from combat.services.core.secrecy import as_references
from combat.services.cypher import commands
from combat.services.cypher.card import Card, Check, Choices
from combat.services.cypher.fight import Fight
from combat.services.cypher.narration.cards import card_title
from combat.services.cypher.secrecy import secrets
from combat.services.cypher.sheet import MOST_POINTS, SKILL_STEPS, STATS, Edge

from .fields import narration


def _own_card(order: Order, sitting: Sitting) -> Card:
    fight: Fight = sitting.running.state
    card = fight.card(order.text("card"))
    if not sitting.viewer.may_act_for(card.who):
        raise Forbidden("That isn't your character.")
    return card


def _face(order: Order) -> int | None:
    return order.optional_number("face", 1, 20, "A d20")


def check_of(order: Order, shown: Check | None = None) -> Check:
    """An order that names no skill comes without the form, and goes by what the form has `shown`."""
    start = shown if shown and not order.text("skill") else Check()
    return Check(
        order.choice("skill", {"": start.skill, **{str(skill): skill for skill in SKILL_STEPS}}),
        order.number("assets", 0, 100, default=start.assets),
        order.number("eased", -100, 100, default=start.eased),
        order.number("bonus", -100, 100, default=start.bonus),
        order.number("effort", 0, 100, default=start.effort),
        order.number("damage_effort", 0, 100, "Effort for damage", default=start.damage_effort),
    )


def _weigh(order: Order, sitting: Sitting) -> Intent:
    """The form sends itself on each change, and gets its numbers back."""
    sitting.desk.checks[_own_card(order, sitting).id] = check_of(order)
    return Intent()


def _roll(order: Order, sitting: Sitting) -> Intent:
    card = _own_card(order, sitting)
    check = check_of(order, sitting.desk.check_for(sitting.running.state, card))
    return Intent(commands.Roll(card.id, check, _face(order)))


def _reroll(order: Order, sitting: Sitting) -> Intent:
    """Whoever pays for another's real die leaves its throw to them."""
    fight: Fight = sitting.running.state
    card, viewer, face = fight.card(order.text("card")), sitting.viewer, _face(order)
    payer, seen = order.text("payer"), order.number("seen", 0, 10**6)
    throws = card.who in viewer.plays or (viewer.gm and (face is not None or sitting.desk.held == card.id))
    if fight.pcs[card.who].real_dice and not throws:
        return Intent(commands.OfferReroll(card.id, payer, seen))
    return Intent(commands.Reroll(card.id, payer, seen, face))


def _accept(order: Order, sitting: Sitting) -> Intent:
    card = _own_card(order, sitting)
    choices = Choices(
        order.text("own_effect", 80) or order.text("effect", 80),
        order.text("convert", 80),
        order.choice("finish", {"": "", "kill": "kill", "incapacitate": "incapacitate"}),
        order.flag("await_intrusion"),
    )
    title = card_title(card, knowledge_of(as_references(secrets(sitting.running.state)), SPECTATOR))
    return Intent(
        commands.Accept(card.id, choices), writing=narration(order, sitting, card.who, card.id, title)
    )


def _share(order: Order, sitting: Sitting) -> Intent:
    card = _own_card(order, sitting)
    if order.flag("step_up"):
        return Intent(commands.Share(card.id, step_up=True))
    return Intent(
        commands.Share(card.id, Edge(*(order.number(stat, 0, MOST_POINTS, default=0) for stat in STATS)))
    )


def _settle(order: Order, sitting: Sitting) -> Intent:
    card = _own_card(order, sitting)
    command = commands.Settle(card.id, order.flag("taken"), order.text("share_with"))
    return Intent(command, writing=narration(order, sitting, "", card.id))


def _retarget(order: Order, sitting: Sitting) -> Intent:
    card = _own_card(order, sitting)
    return Intent(commands.Retarget(card.id, tuple(order.several("target")), order.flag("force")))


def _withdraw(order: Order, sitting: Sitting) -> Intent:
    return Intent(commands.Withdraw(_own_card(order, sitting).id))


ORDERS = {
    "weigh": _weigh,
    "roll": _roll,
    "reroll": _reroll,
    "accept": _accept,
    "share": _share,
    "settle": _settle,
    "retarget": _retarget,
    "withdraw": _withdraw,
}
