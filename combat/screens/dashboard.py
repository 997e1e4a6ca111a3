"""The parts of the GM's dashboard that every ruleset has."""

from combat.encounters.bestiary import beasts_of
from combat.forms.console import SECONDS_IN
from combat.forms.orders import Sitting
from combat.forms.participants import stem_of
from combat.models import Notes
from combat.models.story import leaf_of
from combat.services.core.interfaces import Line

from .parts import render


def _in_units(seconds: int) -> tuple[int, str]:
    return (
        next((seconds // size, unit) for unit, size in SECONDS_IN.items() if not seconds % size)
        if seconds
        else (0, "seconds")
    )


def seats_to_hand_to(sitting: Sitting, who: str) -> tuple[list[tuple[int, str]], int]:
    players = [(seat.pk, seat.name) for seat in sitting.table.players.values()]
    holder = sitting.table.player_of(who)
    return players, holder.pk if holder else 0


def held_lines(sitting: Sitting) -> list[Line]:
    """What has happened that players haven't been shown."""
    running, ruleset = sitting.running, sitting.table.ruleset
    leaves = [leaf_of(each, ruleset) for each in running.held_entries()]
    lines = [line for leaf in leaves for line in sitting.perspective.told(leaf).lines]
    return [line for line in lines if line.tone not in ("speech", "heading")]


def _reinforcements(sitting: Sitting) -> list[tuple[str, list[tuple[str, str]]]]:
    """Groups of names, each with its key."""
    table, state = sitting.table, sitting.running.state
    here, called = table.ruleset.roster(state), table.ruleset.roll_call(state)
    npcs = {stem_of(each.name): each.key for each in table.characters if each.npc and each.name in called}
    pcs = [(each.name, each.key) for each in table.characters if not each.npc and each.key not in here]
    beasts = beasts_of(sitting.seat.user, table.ruleset.name).values_list("name", "key")
    return [("In this fight", list(npcs.items())), ("Characters", pcs), ("Bestiary", list(beasts))]


def parts(sitting: Sitting) -> dict[str, str]:
    table, running = sitting.table, sitting.running
    encounter = running.encounter
    named = {each.key: each.about for each in table.ruleset.awaited(sitting.named_state)}
    awaited = [
        (
            each.token,
            named.get(each.key, each.about),
            player.name if (player := table.player_of(each.who)) else "",
            bool(each.who),
            each.since.timestamp(),
        )
        for each in running.awaiting
    ]
    notes = Notes.objects.filter(campaign=table.campaign).values_list("text", "version").first()
    timers = _in_units(encounter.declaring_seconds), _in_units(encounter.answering_seconds)
    return {
        "dashboard": render("table/dashboard:dashboard"),
        "awaited": render("table/dashboard:awaited", awaited),
        "arrivals": render("table/dashboard:arrivals", _reinforcements(sitting)),
        "pacing": render("table/dashboard:pacing", encounter.paused, encounter.review, *timers),
        "notes": render("table/dashboard:notes", *(notes or ("", ""))),
    }
