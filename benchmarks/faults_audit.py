"""What a site's database holds, read by a process with its settings, against what was acknowledged."""

import json
import subprocess
import sys
from collections import Counter

import django

from tests.support.servers import ROOT, site_environment

# Presses that must each leave an entry in the journal, or else be refused.
JOURNALLED = ("hp", "number", "declare", "answer", "resolve", "attack", "assail", "accept", "next_round")
STURDY = 9000


def read(site_variables):
    command, environment = [sys.executable, "-m", __name__], site_environment(**site_variables)
    return json.loads(
        subprocess.run(command, env=environment, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    )


def _effects(presses, held, wounded):
    """For each effect: how often it must have come about, how often it may have, and how often it did."""
    journal, posts = Counter(held["journal"]), Counter(held["posts"])
    # A press refused once may have been carried out at a sending whose receipt was cut off.
    possible = {press: press.ok or press.receipts < press.sendings for press in presses}
    for press in presses:
        name = press.fields["op"].partition("?")[0]
        yield press.ok and name in JOURNALLED, possible[press], journal[press.id]
        if name == "post":
            yield press.ok, possible[press], posts[press.fields["text"]]
        # A draft is saved in one transaction with its press's result.
        if name not in (*JOURNALLED, "post"):
            yield press.ok, 1, press.id in held["results"]
    # The version of a seat's drafts rises with each press that changes them.
    for seat in {press.seat for press in presses}:
        yield 0, sum(possible[press] for press in presses if press.seat == seat), held["drafts"].get(seat, 0)
    if wounded:
        wounds = [
            press for press in presses if press.fields.get("who") == wounded and "-1" in press.fields.values()
        ]
        yield (
            sum(press.ok for press in wounds),
            sum(map(possible.get, wounds)),
            STURDY - held["health"][wounded],
        )


def judge(presses, held, wounded=None):
    """`wounded` is a combatant whom nothing hurts but the GM's presses, by 1 each."""
    effects = list(_effects(presses, held, wounded))
    return {
        "lost": sum(max(0, least - found) for least, _, found in effects),
        "doubled": sum(max(0, found - most) for _, most, found in effects),
    }


def held_at(table):
    from combat.models import PressResult

    current, results = table.current, PressResult.objects.filter(seat__campaign=table.campaign, ok=True)
    commands = current.encounter.entries.values_list("command_id", flat=True)
    figures = {who: current.state.find(who) for who in table.ruleset.roster(current.state)}
    return {
        "journal": [each.partition(":")[2] for each in commands],
        "posts": list(current.encounter.writings.values_list("text", flat=True)),
        "results": list(results.values_list("press_id", flat=True)),
        "drafts": {table.seats[seat].name: drafts.version for seat, drafts in current.drafts.items()},
        "health": {who: getattr(each, "hp", getattr(each, "health", 0)) for who, each in figures.items()},
    }


if __name__ == "__main__":
    django.setup()
    from accounts.models import Campaign
    from combat.models.table import Table

    tables = [Table.load(campaign.pk) for campaign in Campaign.objects.all()]
    json.dump({table.current.encounter.key: held_at(table) for table in tables}, sys.stdout)
