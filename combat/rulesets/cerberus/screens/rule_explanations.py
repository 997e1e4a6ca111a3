"""What the example says of each rule, the first time that it comes up."""

from collections.abc import Iterator

from combat.services.cerberus import events

RULE_EXPLANATIONS = {
    "C4": (
        "Rounds and reserves",
        "A round is three ticks. Attacks, spells and dodges are counted out for the whole round, so what "
        "you spend early is missing later.",
    ),
    "C5": (
        "Declaring",
        "Nobody takes turns. Everyone plans a board of actions and one move, and all are shown at once.",
    ),
    "C6": ("Costs", "The whole board is paid for now, whether or not it comes to anything."),
    "C7": (
        "Speaking first",
        "One combatant may declare aloud. The others get to plan around it, and in return the speaker has "
        "a bonus on every Reflex roll of this tick.",
    ),
    "C11": (
        "When order matters",
        "Dice decide the order only if going first could break a spell, drop someone or spoil a plan.",
    ),
    "C12": (
        "Priority",
        "Those with something at stake roll d20 + Reflex, and the highest plays first. Whoever yields "
        "skips the roll and plays last.",
    ),
    "C13": (
        "Playing the boards",
        "A board is usually played whole. A quickened spell cuts in, so those ahead of it get only one "
        "action before it lands.",
    ),
    "C14": (
        "A target who is gone",
        "When your target can no longer be hit, you may turn on another, follow on foot, or let it go.",
    ),
    "C16": ("Dodging", "The target chooses to dodge, which uses up one of the round's few dodges."),
    "C17": (
        "Parrying",
        "A parry costs an attack and an empty board slot. Against arrows it also takes a shield and a feat.",
    ),
    "C18": (
        "Reflex duels",
        "A defence is a contest: both roll d20 + Reflex, and the higher total has its way.",
    ),
    "C19": (
        "Undefended attacks",
        "With no defence there is no roll to hit. Only light cover can still stop it, one time in five.",
    ),
    "C20": (
        "Damage",
        "Damage is the dice plus the bonus, less the target's damage reduction. A natural 20 makes it "
        "a critical.",
    ),
    "C21": (
        "Attacks of opportunity",
        "Step out of a square that someone with this feat can reach, and they may strike before you go.",
    ),
    "C23": (
        "Casting time",
        "A spell is begun in one tick and released in the next. Until then, everyone can see it coming.",
    ),
    "C24": (
        "Broken spells",
        "Damage to a caster adds up while the spell is going. More than a quarter of their maximum HP "
        "breaks it.",
    ),
    "C25": (
        "Quicken Spell",
        "Four more spell slots buy a spell that is begun and released in one tick, and can't be broken.",
    ),
    "C26": (
        "Damage spells",
        "An area is rolled once and strikes everyone in it, friend or foe. Nobody can dodge it.",
    ),
    "C27": ("Walls", "A wall runs from corner to corner, and stays until the GM takes it away."),
    "G2": ("Total cover", "Nothing gets through a wall: no blow, no arrow and no spell."),
    "G3": (
        "Light cover",
        "A low obstacle next to the target and in the line of fire helps them, with or without a defence.",
    ),
    "G4": (
        "Moving",
        "A square is 5 ft, and a diagonal about 7. Casting, or taking several actions, halves your speed.",
    ),
}


def rules_used_by(event: events.Event) -> Iterator[str]:
    match event:
        case events.TickBegan():
            yield "C4"
        case events.Declared():
            yield "C5"
            if any(action.quickened for action in event.declaration.actions):
                yield from ("C25", "C13")
        case events.Priority():
            yield "C6"
        case events.WallRaised():
            yield "G2"
        case events.Blow():
            if event.duel:
                yield "C16" if event.duel.defence == "dodge" else "C17"
            if event.chance:
                yield "G3"
            if event.harm:
                yield "C20"
