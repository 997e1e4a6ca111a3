"""What the journal's writer does about secrets. `combat.models.perspective` has the rules for readers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from combat.models import Entry
from combat.models.perspective import withheld_by
from combat.models.story import Leaf, ancestry, leaf_of
from combat.models.table import Running, Table
from combat.services.core.interfaces import SPECTATOR
from combat.services.core.secrecy import Secrets, as_references
from combat.services.rulesets import AnyRuleset


def summary(ruleset: AnyRuleset, state: Any, secrets: Secrets, command: Any) -> str:
    """A few words for a command, with a reference for each NPC."""
    return ruleset.describe(ruleset.with_secrets(state, as_references(secrets)), command)


def shows_result(table: Table, running: Running, leaf: Leaf) -> bool:
    """Whether players would be told a result. To hold back any other for review would give it away."""
    results = [event for event in leaf.events if table.ruleset.is_result(event)]
    return bool(
        running.perspective(table.all_players, table.ruleset).told(replace(leaf, events=results)).lines
    )


def _story(head: Entry, ruleset: AnyRuleset) -> Iterator[Leaf]:
    return (leaf_of(entry, ruleset) for entry in ancestry(head))


def withhold_past(table: Table, running: Running, leaf: Leaf) -> None:
    """If a command conceals an NPC whom players haven't seen yet, conceal it from the start."""
    encounter, ruleset = running.encounter, table.ruleset
    attended = not all(seat.is_gm for seat in table.seats.values())
    players = running.perspective(SPECTATOR, ruleset)
    if withheld := withheld_by(leaf, _story(running.head, ruleset), players, attended):
        encounter.withheld = [*encounter.withheld, *msgspec.to_builtins(withheld)]
        encounter.public_revision += 1


def renames_anyone_seen(table: Table, running: Running, head: Entry, old: Secrets, new: Secrets) -> bool:
    """Whether the lines that players have, up to `head`, read otherwise with the new masks."""
    renamed = [who for who, each in old.items() if new.get(who, each).known_mask != each.known_mask]
    for who in renamed:
        players = running.perspective(table.all_players, table.ruleset)
        for leaf in _story(head, table.ruleset):
            if players.knowledge(leaf).sees(who):
                return True
            if who not in leaf.secrets:
                break
    return False
