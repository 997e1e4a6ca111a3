"""Standing orders, real dice and pace, which carry over from fight to fight."""

from collections import Counter

from .fight import Fight, Preferences


def of_pcs(fight: Fight) -> dict[str, Preferences]:
    """Return each PC's preferences by id, including those of PCs who aren't in this fight."""
    pcs = (each for each in fight.combatants.values() if not each.npc)
    return fight.absent | {each.id: Preferences(each.orders, each.real_dice) for each in pcs}


def of_npcs(fight: Fight) -> Preferences:
    """Return the preferences that most NPCs have. NPCs are new in each fight, so they share one set."""
    npcs = (each for each in fight.combatants.values() if each.npc)
    counts = Counter(Preferences(each.orders, each.real_dice) for each in npcs)
    return max(counts, key=counts.__getitem__, default=Preferences())


def inherit(begun: Fight, last: Fight) -> Fight:
    """Return a copy of a new fight with the preferences of the campaign's last one."""
    fight, pcs, npcs = begun.copy(), of_pcs(last), of_npcs(last)
    fight.waive_pauses, fight.wait_for_gm = last.waive_pauses, last.wait_for_gm
    for each in fight.combatants.values():
        chosen = npcs if each.npc else pcs.pop(each.id, Preferences())
        each.orders, each.real_dice = chosen.orders, chosen.real_dice
    fight.absent = {who: each for who, each in pcs.items() if each != Preferences()}
    return fight
