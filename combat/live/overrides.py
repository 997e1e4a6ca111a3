"""The GM's orders that are the same in every ruleset."""

from collections.abc import Callable

from combat.encounters.bestiary import bestiary_entries
from combat.encounters.participants import numbered
from combat.models import Character
from combat.presses.context import build_context
from combat.presses.dashboard_state import SECONDS_IN
from combat.presses.press import Press, SeatContext
from combat.presses.revision import Revision
from combat.services.core.errors import Refused
from combat.services.core.interfaces import Arrival
from combat.services.core.scene_file import LONGEST_NAME

from . import awaiting, characters, journal, timers, undo
from .drafts import save_drafts
from .journal import Author

_MOST_ARRIVING = 30


def _undo(press: Press, context: SeatContext, author: Author) -> None:
    undo.undo(context.table, author, press.text("step"), same_dice=not press.flag("fresh"))


def _undo_from(press: Press, context: SeatContext, author: Author) -> None:
    undo.undo_from(context.table, author, press.text("entry"), same_dice=not press.flag("fresh"))
    context.console.stop_changing()


def _redo(press: Press, context: SeatContext, author: Author) -> None:
    undo.redo(context.table, author, press.text("step"))


def _revise(press: Press, context: SeatContext, author: Author) -> None:
    """Open a line, preview a change to it, or with no entry close it."""
    console = context.console
    console.entry, console.line = press.text("entry"), press.number("line", 0, 10**6, default=0)
    console.key, console.value = press.text("key", 1000), press.text("value", 5000)
    if console.entry:
        revision = Revision(context)
        _ = (revision.change, revision.start) if console.key else revision.line


def _make_change(press: Press, context: SeatContext, author: Author) -> None:
    if press.text("head") != context.current.head.key:
        raise Refused("Play has moved on since that preview. Look at the new one.")
    run = undo.change(context.table, author, Revision(context))
    context.console.stop_changing()
    for played, _ in run.refused:
        seat = context.table.seats.get(played.origin.seat_id)
        if seat:
            theirs = context if seat == context.seat else build_context(context.table, context.current, seat)
            theirs.drafts.restore(played.command)
            save_drafts(theirs)


def _dashboard(press: Press, context: SeatContext, author: Author) -> None:
    context.console.dashboard, context.console.inspecting = press.flag("on"), press.text("who", 40)


def _pause(press: Press, context: SeatContext, author: Author) -> None:
    encounter = context.current.encounter
    encounter.paused = press.flag("on")
    journal.note(context.table, author, "The GM pauses the game." if encounter.paused else "Play goes on.")
    awaiting.restart_timers(context.table, context.current)


def _review(press: Press, context: SeatContext, author: Author) -> None:
    encounter = context.current.encounter
    encounter.review = press.flag("on")
    encounter.published *= encounter.review
    journal.note(
        context.table, author, f"Review mode is {'on' if encounter.review else 'off'}.", public=False
    )


def _publish(press: Press, context: SeatContext, author: Author) -> None:
    if not context.current.encounter.published or press.text("head") != context.current.head.key:
        raise Refused("That result has been dealt with already.")
    journal.publish(context.table, author)


def _timers(press: Press, context: SeatContext, author: Author) -> None:
    encounter, words = context.current.encounter, []
    for name in ("declaring", "answering"):
        count = press.number(name, 0, 3650, f"The time for {name}", default=0)
        setattr(encounter, f"{name}_seconds", count * press.choice(f"{name}_unit", SECONDS_IN))
        words.append(f"{count} {press.text(f'{name}_unit')} for {name}" if count else f"none for {name}")
    journal.note(context.table, author, f"Time limits: {', '.join(words)}.")
    awaiting.restart_timers(context.table, context.current)


def _awaited(press: Press, context: SeatContext, author: Author) -> None:
    key = context.awaited_key(press)
    awaited = next(each for each in context.current.awaiting if each.key == key)
    if press.flag("run_out"):
        timers.run_out(context.table, awaited, author.name)
    else:
        context.drafts.focus_on(awaited.who, awaited.anchor)


def _hand_over(press: Press, context: SeatContext, author: Author) -> None:
    table = context.table
    character = next((each for each in table.cast if each.key == press.text("who")), None)
    if character is None:
        raise Refused("That combatant isn't in this fight.")
    character.seat = press.choice("seat", {"": None, **table.players})
    character.save(update_fields=["seat"])
    to = f"to {character.seat.name}" if character.seat else "back"
    journal.note(table, author, f"The GM hands {character.name} {to}.", public=not character.npc)
    awaiting.restart_timers(table, context.current)


def _reinforce(press: Press, context: SeatContext, author: Author) -> None:
    table, state = context.table, context.current.state
    models = {each.key: each for each in table.characters}
    for beast in bestiary_entries(context.seat.user, table.ruleset.name).filter(key=press.text("model")):
        models[beast.key] = Character(name=beast.name, npc=True, sheet=beast.sheet)
    model = press.choice("model", models)
    arriving = [model]
    if model.npc:
        count = press.number("count", 1, _MOST_ARRIVING, "How many", default=1)
        names = numbered(model.name, count, table.ruleset.true_names(state))
        arriving = [
            Character(campaign=table.campaign, name=name, npc=True, sheet={**model.sheet, "name": name})
            for name in names
        ]
        table.characters += Character.objects.bulk_create(arriving)
    near = press.squares()[0] if press.text("squares") else None
    arrival = Arrival(
        model.npc,
        press.text("side", LONGEST_NAME),
        near,
        press.flag("hidden"),
        not press.flag("open"),
        {} if model.npc else characters.carried(table, model),
    )
    journal.submit(
        table,
        author,
        table.ruleset.reinforce_command(state, {each.key: each.sheet for each in arriving}, arrival),
    )


HANDLERS: dict[str, Callable[[Press, SeatContext, Author], None]] = {
    handler.__name__.lstrip("_"): handler
    for handler in (
        *(_undo, _undo_from, _redo, _revise, _make_change, _dashboard, _pause, _review, _publish),
        *(_timers, _awaited, _hand_over, _reinforce),
    )
}
