"""The only writer of a fight. Each function needs a table that was loaded under lock."""

import logging
from typing import Any

import msgspec

from accounts.models import Seat
from combat.models import Awaiting, Blob, Character, Encounter, Entry, HouseRules, Writing
from combat.models.story import last_step
from combat.models.table import Running, Table
from combat.services import stored
from combat.services.errors import Forbidden, Refused
from combat.services.ruleset import Outcome
from combat.services.rulesets import read_scene

from .dice import TableDice

logger = logging.getLogger(__name__)


def running_at(table: Table) -> Running:
    if not table.running:
        raise Refused("No fight has begun.")
    return table.running


def earlier_result(table: Table, command_id: str) -> str | None:
    """The notice of a command that is in the journal already."""
    entries = running_at(table).encounter.entries
    return entries.filter(command_id=command_id).values_list("notice", flat=True).first()


def begin(table: Table, seat: Seat, scene_file: bytes, secret: bool) -> None:
    """Start a fight. A character whose name the campaign knows keeps their player."""
    if not seat.is_gm:
        raise Forbidden("Only the GM can start a fight.")
    campaign, scene = table.campaign, read_scene(scene_file).scene
    known = {(each.name, each.npc): each for each in table.characters}
    cast = []
    for role in scene.roles:
        character = known.get((role.name, role.npc)) or Character(
            campaign=campaign, name=role.name, npc=role.npc
        )
        character.sheet = msgspec.to_builtins(role.sheet)
        character.save()
        cast.append(character.key)
    table.characters = list(campaign.characters.all())
    rules = HouseRules.objects.filter(campaign=campaign).first()
    outcome = table.ruleset.begin(scene, cast, rules.chosen if rules else {}, secret)
    blob, _ = Blob.objects.get_or_create(digest=stored.digest(scene_file), defaults={"data": scene_file})
    Awaiting.objects.filter(encounter__campaign=campaign).delete()
    encounter = Encounter.objects.create(campaign=campaign, title=scene.title or "A fight", scene=blob)
    table.running = Running(encounter, Entry(key=""), None, [])
    _append(table, seat, Entry(kind=Entry.Kind.BEGIN, command_id="begin", summary="the start"), outcome)


def submit(table: Table, seat: Seat, command_id: str, command: Any) -> str:
    """Decide a command and journal it. Gives the notice for its sender, or raises `Refused`."""
    running, ruleset = running_at(table), table.ruleset
    if (notice := earlier_result(table, command_id)) is not None:
        return notice
    dice = TableDice(running.encounter, running.state)
    try:
        outcome = ruleset.decide(running.state, command, table.viewer(seat), dice)
    except Refused:
        raise
    except Exception as error:
        logger.exception("The rules failed in encounter %s on %r", running.encounter.pk, command)
        raise Refused(
            "The rules hit an error, and nothing has changed. The GM can undo, or end the fight."
        ) from error
    entry = Entry(
        kind=Entry.Kind.COMMAND,
        parent=running.head.key,
        command_id=command_id,
        command=msgspec.json.encode(command),
        summary=ruleset.describe(running.state, command),
        notice=outcome.notice,
        dice=dice.thrown,
    )
    running.encounter.kept_dice = dice.kept
    _append(table, seat, entry, outcome)
    return outcome.notice


def write(table: Table, writing: Writing) -> None:
    encounter = running_at(table).encounter
    writing.save()
    if writing.edited:
        encounter.revision += 1
    encounter.written += 1
    encounter.save(update_fields=["revision", "written"])


def undo(table: Table, seat: Seat, command_id: str, step_key: str, same_dice: bool) -> None:
    """Restore the state before the last step. `step_key` names the step that the GM was looking at."""
    running = running_at(table)
    if not seat.is_gm:
        raise Forbidden("Only the GM can undo.")
    step = last_step(running.head, table.ruleset)
    if step is None:
        raise Refused("There is nothing to undo.")
    if step.key != step_key:
        raise Refused(f"Something has happened since. The last step is now {step.summary}.")
    undone = running.encounter.entries.get(key=step.key)
    restored = running.encounter.entries.get(key=undone.parent)
    kept = {**running.encounter.kept_dice, **undone.dice}
    dice = f" Played again, it has {'the same' if same_dice else 'fresh'} dice." if kept else ""
    running.encounter.kept_dice = kept if same_dice else {}
    running.encounter.revision += 1
    entry = Entry(
        kind=Entry.Kind.UNDO,
        parent=restored.key,
        command_id=command_id,
        summary=f"The GM takes back {undone.summary}.{dice}",
    )
    _append(table, seat, entry, Outcome(restored.read_state(table.ruleset), []))


def _append(table: Table, seat: Seat, entry: Entry, outcome: Outcome[Any, Any]) -> None:
    running = running_at(table)
    encounter = running.encounter
    entry.encounter, entry.number = encounter, encounter.version + 1
    entry.seat, entry.author = seat, seat.name
    entry.write_events(outcome.events)
    stored_already = stored.dump(running.state)[1]
    blobs = entry.write_state(outcome.state)
    new = [Blob(digest, data) for digest, data in blobs.items() if digest not in stored_already]
    Blob.objects.bulk_create(new, ignore_conflicts=True)
    unchanged = Encounter.objects.filter(pk=encounter.pk, version=encounter.version)
    if not unchanged.update(version=entry.number, kept_dice=encounter.kept_dice, revision=encounter.revision):
        raise Refused("Someone else was quicker. Try again.")
    entry.save()
    encounter.version, running.head, running.state = entry.number, entry, outcome.state
    _sync_awaiting(table, running)


def _sync_awaiting(table: Table, running: Running) -> None:
    awaited = {each.key: each for each in table.ruleset.awaited(running.state)}
    if over := [each.pk for each in running.awaiting if each.key not in awaited]:
        Awaiting.objects.filter(pk__in=over).delete()
    still = [each for each in running.awaiting if awaited.pop(each.key, None)]
    new = [
        Awaiting(
            encounter=running.encounter,
            key=key,
            who=each.who,
            task=each.task,
            about=each.about,
            anchor=each.anchor,
        )
        for key, each in awaited.items()
    ]
    running.awaiting = still + Awaiting.objects.bulk_create(new)
