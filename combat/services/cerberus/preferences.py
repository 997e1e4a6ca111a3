"""What the table has chosen once for all of a campaign's fights."""

from collections import Counter

from .fight import Fight


def inherit(begun: Fight, last: Fight) -> Fight:
    """A fight that has just begun, with the preferences of the campaign's last one.

    NPCs are new in each fight, so they get what most of the last one's had.
    """
    fight = begun.copy()
    fight.waive_pauses, fight.wait_for_gm = last.waive_pauses, last.wait_for_gm
    pcs = {who: (each.orders, each.real_dice) for who, each in last.combatants.items() if not each.npc}
    npcs = Counter((each.orders, each.real_dice) for each in last.combatants.values() if each.npc)
    for each in fight.combatants.values():
        if each.npc and npcs:
            each.orders, each.real_dice = npcs.most_common(1)[0][0]
        elif each.id in pcs:
            each.orders, each.real_dice = pcs[each.id]
    return fight
