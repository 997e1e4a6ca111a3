"""The GM's orders that are the same in every ruleset."""

from collections.abc import Callable

from combat.encounters.bestiary import beasts_of
from combat.forms.console import SECONDS_IN
from combat.forms.orders import Order, Sitting
from combat.forms.participants import numbered
from combat.forms.revising import Revision
from combat.models import Character
from combat.services.core.errors import Refused
from combat.services.core.interfaces import Arrival
from combat.services.core.scene import LONGEST_NAME

from . import awaiting, characters, drafts, journal, timers, undo
from .journal import Author

_MOST_ARRIVING = 30


def _undo(order: Order, sitting: Sitting, author: Author) -> None:
    undo.undo(sitting.table, author, order.text("step"), same_dice=not order.flag("fresh"))


def _undo_from(order: Order, sitting: Sitting, author: Author) -> None:
    undo.undo_from(sitting.table, author, order.text("entry"), same_dice=not order.flag("fresh"))
    sitting.console.stop_changing()


def _redo(order: Order, sitting: Sitting, author: Author) -> None:
    undo.redo(sitting.table, author, order.text("step"))


def _revise(order: Order, sitting: Sitting, author: Author) -> None:
    """Open a line, preview a change to it, or with no entry close it."""
    console = sitting.console
    console.entry, console.line = order.text("entry"), order.number("line", 0, 10**6, default=0)
    console.key, console.value = order.text("key", 1000), order.text("value", 5000)
    if console.entry:
        revision = Revision(sitting)
        _ = (revision.change, revision.start) if console.key else revision.line


def _make_change(order: Order, sitting: Sitting, author: Author) -> None:
    if order.text("head") != sitting.running.head.key:
        raise Refused("Play has moved on since that preview. Look at the new one.")
    run = undo.change(sitting.table, author, Revision(sitting))
    sitting.console.stop_changing()
    for played, _ in run.returned:
        seat = sitting.table.seats.get(played.origin.seat_id)
        if seat:
            theirs = sitting if seat == sitting.seat else Sitting.at(sitting.table, sitting.running, seat)
            theirs.desk.take_back(played.command)
            drafts.save(theirs)


def _dashboard(order: Order, sitting: Sitting, author: Author) -> None:
    sitting.console.dashboard, sitting.console.inspecting = order.flag("on"), order.text("who", 40)


def _pause(order: Order, sitting: Sitting, author: Author) -> None:
    encounter = sitting.running.encounter
    encounter.paused = order.flag("on")
    journal.note(sitting.table, author, "The GM pauses the game." if encounter.paused else "Play goes on.")
    awaiting.restart_timers(sitting.table, sitting.running)


def _review(order: Order, sitting: Sitting, author: Author) -> None:
    encounter = sitting.running.encounter
    encounter.review = order.flag("on")
    encounter.published *= encounter.review
    journal.note(
        sitting.table, author, f"Review mode is {'on' if encounter.review else 'off'}.", public=False
    )


def _publish(order: Order, sitting: Sitting, author: Author) -> None:
    if not sitting.running.encounter.published or order.text("head") != sitting.running.head.key:
        raise Refused("That result has been dealt with already.")
    journal.publish(sitting.table, author)


def _timers(order: Order, sitting: Sitting, author: Author) -> None:
    encounter, words = sitting.running.encounter, []
    for name in ("declaring", "answering"):
        count = order.number(name, 0, 3650, f"The time for {name}", default=0)
        setattr(encounter, f"{name}_seconds", count * order.choice(f"{name}_unit", SECONDS_IN))
        words.append(f"{count} {order.text(f'{name}_unit')} for {name}" if count else f"none for {name}")
    journal.note(sitting.table, author, f"Time limits: {', '.join(words)}.")
    awaiting.restart_timers(sitting.table, sitting.running)


def _awaited(order: Order, sitting: Sitting, author: Author) -> None:
    key = sitting.awaited_key(order)
    awaited = next(each for each in sitting.running.awaiting if each.key == key)
    if order.flag("run_out"):
        timers.run_out(sitting.table, awaited, author.name)
    else:
        sitting.desk.take_up(awaited.who, awaited.anchor)


def _hand_over(order: Order, sitting: Sitting, author: Author) -> None:
    table = sitting.table
    character = next((each for each in table.cast if each.key == order.text("who")), None)
    if character is None:
        raise Refused("That combatant isn't in this fight.")
    character.seat = order.choice("seat", {"": None, **table.players})
    character.save(update_fields=["seat"])
    to = f"to {character.seat.name}" if character.seat else "back"
    journal.note(table, author, f"The GM hands {character.name} {to}.", public=not character.npc)
    awaiting.restart_timers(table, sitting.running)


def _reinforce(order: Order, sitting: Sitting, author: Author) -> None:
    table, state = sitting.table, sitting.running.state
    models = {each.key: each for each in table.characters}
    for beast in beasts_of(sitting.seat.user, table.ruleset.name).filter(key=order.text("model")):
        models[beast.key] = Character(name=beast.name, npc=True, sheet=beast.sheet)
    model = order.choice("model", models)
    arriving = [model]
    if model.npc:
        count = order.number("count", 1, _MOST_ARRIVING, "How many", default=1)
        names = numbered(model.name, count, table.ruleset.roll_call(state))
        arriving = [
            Character(campaign=table.campaign, name=name, npc=True, sheet={**model.sheet, "name": name})
            for name in names
        ]
        table.characters += Character.objects.bulk_create(arriving)
    near = order.squares()[0] if order.text("squares") else None
    arrival = Arrival(
        model.npc,
        order.text("side", LONGEST_NAME),
        near,
        order.flag("hidden"),
        not order.flag("open"),
        {} if model.npc else characters.carried(table, model),
    )
    journal.submit(
        table, author, table.ruleset.reinforce(state, {each.key: each.sheet for each in arriving}, arrival)
    )


ORDERS: dict[str, Callable[[Order, Sitting, Author], None]] = {
    handler.__name__.lstrip("_"): handler
    for handler in (
        *(_undo, _undo_from, _redo, _revise, _make_change, _dashboard, _pause, _review, _publish),
        *(_timers, _awaited, _hand_over, _reinforce),
    )
}
