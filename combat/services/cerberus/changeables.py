"""What the GM can change on each line of the chronicle."""

from collections.abc import Iterable, Iterator

from combat.services.core.interfaces import YES_OR_NO, Changeable
from combat.services.core.rolls import Die

from .events import Blow, GivenAnswer, Harm

_PURPOSES = {"chance": "cover roll", "critical": "critical roll"}
_MOST_DICE_OFFERED = 24


def of_dice(whose: str, dice: Iterable[Die]) -> Iterator[Changeable]:
    dice = list(dice)[:_MOST_DICE_OFFERED]
    for nth, die in enumerate(dice, 1):
        purpose = die.key.rpartition("/")[0].rpartition("/")[2]
        number = f" ({nth})" if len(dice) > 1 else ""
        label = f"{whose}'s d{die.sides} for {_PURPOSES.get(purpose, purpose)}{number}"
        yield Changeable("die", die.key, label, die.face, 1, die.sides)


def of_answer(whose: str, answer: GivenAnswer | None, names: dict[str, str]) -> Iterator[Changeable]:
    if answer:
        options = tuple(
            (each, f"attack {names[each.removeprefix('target ')]}" if each.startswith("target ") else each)
            for each in dict.fromkeys((*answer.options, answer.choice))
        )
        yield Changeable("answer", answer.key, f"{whose}'s answer", answer.choice, options=options)


def of_harm(whose: str, harm: Harm | None) -> Iterator[Changeable]:
    if harm and harm.key:
        yield Changeable("outcome", harm.key, f"the damage to {whose}", harm.taken, 0, 1_000_000)
        for each in harm.spells:
            label = f"whether {each.spell} holds"
            yield Changeable("outcome", each.key, label, int(not each.broken), options=YES_OR_NO)


def of_blow(blow: Blow, names: dict[str, str]) -> Iterator[Changeable]:
    attacker, target = names[blow.attacker], names[blow.target]
    if blow.key:
        yield Changeable("outcome", blow.key, "whether it hits", int(bool(blow.harm)), options=YES_OR_NO)
    yield from of_harm(target, blow.harm)
    if blow.duel:
        yield from of_dice(attacker, blow.duel.attack.dice)
        yield from of_dice(target, blow.duel.against.dice)
    for dice in ([blow.chance], blow.damage.dice if blow.damage else (), [blow.critical_die]):
        yield from of_dice(attacker, filter(None, dice))
    yield from of_answer(target, blow.defence, names)
    yield from of_answer(attacker, blow.offer, names)
