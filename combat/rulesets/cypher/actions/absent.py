"""Between fights, the GM can ask a roll of any of the campaign's PCs, which brings them to the table."""

from collections.abc import Container

from combat.forms.orders import Sitting
from combat.models import Character
from combat.services.core.interfaces import Arrival
from combat.services.cypher import commands
from combat.services.cypher.fight import Fight
from combat.services.cypher.ruleset import Cypher


def absent_pcs(sitting: Sitting) -> list[Character]:
    fight: Fight = sitting.running.state
    present = {each.id for each in fight.everyone}
    return [
        each for each in sitting.table.characters if fight.ended and not (each.npc or each.key in present)
    ]


def with_arrivals(
    sitting: Sitting, command: commands.Assail | commands.CallFor | commands.Intrude, targets: Container[str]
) -> commands.Command:
    fight, ruleset = sitting.running.state, Cypher()
    carried = ruleset.carried(fight)
    arrivals = tuple(
        ruleset.reinforce(
            fight, {each.key: each.sheet}, Arrival(False, carried=carried.get(each.key, each.carried))
        )
        for each in absent_pcs(sitting)
        if each.key in targets
    )
    return commands.WithArrivals(arrivals, command) if arrivals else command
