"""What the table has chosen once for all of a campaign's fights."""

from collections import Counter

from .fight import Fight, Preferences


def of_pcs(fight: Fight) -> dict[str, Preferences]:
    """By id, for those who are absent too."""
    pcs = (each for each in fight.combatants.values() if not each.npc)
    return fight.absent | {each.id: Preferences(each.orders, each.real_dice) for each in pcs}


def of_npcs(fight: Fight) -> Preferences:
    """What most of them have. NPCs are new in each fight, so none has preferences of its own."""
    npcs = (each for each in fight.combatants.values() if each.npc)
    counts = Counter(Preferences(each.orders, each.real_dice) for each in npcs)
    return max(counts, key=counts.__getitem__, default=Preferences())


def inherit(begun: Fight, last: Fight) -> Fight:
    """A fight that has just begun, with the preferences of the campaign's last one."""
    fight, pcs, npcs = begun.copy(), of_pcs(last), of_npcs(last)
    fight.waive_pauses, fight.wait_for_gm = last.waive_pauses, last.wait_for_gm
    for each in fight.combatants.values():
        chosen = npcs if each.npc else pcs.pop(each.id, Preferences())
        each.orders, each.real_dice = chosen.orders, chosen.real_dice
    fight.absent = {who: each for who, each in pcs.items() if each != Preferences()}
    return fight
