"""What the example says of each rule, the first time that it comes up."""

from collections.abc import Iterator

from combat.services.cypher import events

RULE_EXPLANATIONS = {
    "Y1": ("Rounds", "Each PC has one action in a round, and they go in whatever order they like."),
    "Y2": (
        "Attacking",
        "The player says what they try. The GM rules on the stat and the difficulty before the roll.",
    ),
    "Y3": ("Defending", "NPCs never roll. When one attacks, its target makes a check to get out of the way."),
    "Y4": (
        "Finishing an NPC",
        "When a hit takes the last Health, its player chooses whether the foe is dead or just out of it.",
    ),
    "Y5": (
        "Difficulty",
        "Skill, assets and Effort each take a step off the difficulty. The d20 must reach three times "
        "what is left.",
    ),
    "Y9": ("Rerolls", "Any PC may pay 1 XP to have the d20 rolled again, and the better face counts."),
    "Y13": ("Refunds", "A natural 20 gives back the points that the check cost."),
    "Y15": ("Effects", "A natural 19 or 20 earns an effect, which the player picks."),
    "Y16": (
        "Damage to NPCs",
        "Damage isn't rolled. It is the weapon's number and any extras, less the foe's Armor.",
    ),
    "Y18": ("Damage to PCs", "A PC who fails to defend loses the damage, less Armor, from a Pool."),
    "Y19": (
        "The damage track",
        "Each Pool that empties is a step from hale towards dead. Refilling it is a step back.",
    ),
    "Y20": ("Recovery rolls", "A rest gives a d6 plus your tier in points, to share among your Pools."),
}


def rules_used_by(event: events.Event) -> Iterator[str]:
    if isinstance(event, events.RoundBegan):
        yield "Y1"
