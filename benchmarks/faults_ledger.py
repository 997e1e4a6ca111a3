"""What a site's database holds, read by a process with its settings, against what was acknowledged."""

import json
import subprocess
import sys
from collections import Counter

import django

from tests.support.servers import ROOT, site_environment

# Orders that must each leave an entry in the journal, or else be refused.
JOURNALLED = ("hp", "number", "declare", "answer", "resolve", "attack", "assail", "accept", "next_round")
STURDY = 9000


def read(site_variables):
    command, environment = [sys.executable, "-m", __name__], site_environment(**site_variables)
    return json.loads(
        subprocess.run(command, env=environment, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    )


def _effects(orders, held, wounded):
    """For each effect: how often it must have come about, how often it may have, and how often it did."""
    done = [order for order in orders if order.ok]
    journal, posts = Counter(held["journal"]), Counter(held["posts"])
    # An order refused once may have been carried out at a sending whose receipt was cut off.
    possible = {order: order.ok or order.receipts < order.sendings for order in orders}
    for order in orders:
        name = order.fields["op"].partition("?")[0]
        yield order.ok and name in JOURNALLED, possible[order], journal[order.id]
        if name == "post":
            yield order.ok, possible[order], posts[order.fields["text"]]
    # A desk's version rises with every order that is carried out, be it only a tap.
    for seat in {order.seat for order in orders}:
        most = sum(possible[order] for order in orders if order.seat == seat)
        yield sum(order.seat == seat for order in done), most, held["desks"].get(seat, 0)
    if wounded:
        wounds = [
            order for order in orders if order.fields.get("who") == wounded and "-1" in order.fields.values()
        ]
        yield (
            sum(order.ok for order in wounds),
            sum(map(possible.get, wounds)),
            STURDY - held["health"][wounded],
        )


def judge(orders, held, wounded=None):
    """`wounded` is a combatant whom nothing hurts but the GM's orders, by 1 each."""
    effects = list(_effects(orders, held, wounded))
    return {
        "lost": sum(max(0, least - found) for least, _, found in effects),
        "doubled": sum(max(0, found - most) for _, most, found in effects),
    }


def held_at(table):
    running = table.running
    commands = running.encounter.entries.values_list("command_id", flat=True)
    figures = {who: running.state.find(who) for who in table.ruleset.roster(running.state)}
    return {
        "journal": [each.partition(":")[2] for each in commands],
        "posts": list(running.encounter.writings.values_list("text", flat=True)),
        "desks": {table.seats[seat].name: desk.version for seat, desk in running.desks.items()},
        "health": {who: getattr(each, "hp", getattr(each, "health", 0)) for who, each in figures.items()},
    }


if __name__ == "__main__":
    django.setup()
    from accounts.models import Campaign
    from combat.models.table import Table

    tables = [Table.load(campaign.pk) for campaign in Campaign.objects.all()]
    json.dump({table.running.encounter.key: held_at(table) for table in tables}, sys.stdout)
