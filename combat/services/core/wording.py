"""Numbers, sums and lists as text."""

from collections.abc import Iterable

from .rolls import Roll


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−")


def write_sum(roll: Roll) -> str:
    """As in `11 (d20) + 14 (Reflex) = 25`."""
    terms = []
    typed = ", typed" * any(die.typed for die in roll.dice)
    for sides, subtracted in dict.fromkeys((die.sides, die.subtracted) for die in roll.dice):
        faces = [str(die.face) for die in roll.dice if (die.sides, die.subtracted) == (sides, subtracted)]
        sign = "−" if subtracted else "+"
        terms.append(
            f"{sign} {f' {sign} '.join(faces)} ({len(faces) if len(faces) > 1 else ''}d{sides}{typed})"
        )
    terms += [f"{'−' if part.value < 0 else '+'} {abs(part.value)} ({part.name})" for part in roll.modifiers]
    return f"{' '.join(terms).removeprefix('+ ') or 0} = {roll.total}".replace("= -", "= −")


def listed(words: Iterable[str], last: str = "and") -> str:
    """As in `Ash, Birch and Cedar`."""
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
