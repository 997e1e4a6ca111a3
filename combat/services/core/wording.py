"""Numbers, sums and lists as text."""

from collections.abc import Iterable

from .rolls import Modifier, Roll


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−")


def _term(modifier: Modifier) -> str:
    return f"{'−' if modifier.value < 0 else '+'} {abs(modifier.value)} ({modifier.name})"


def write_modifiers(modifiers: Iterable[Modifier]) -> str:
    """Return a sum such as `4 (base) + 1 (hindrances) − 1 (Effort)`."""
    return " ".join(map(_term, modifiers)).removeprefix("+ ") or "0"


def write_sum(roll: Roll) -> str:
    """Return a sum such as `11 (d20) + 14 (Reflex) = 25`."""
    terms = []
    typed = ", typed" if any(die.typed for die in roll.dice) else ""
    for sides, subtracted in dict.fromkeys((die.sides, die.subtracted) for die in roll.dice):
        faces = [str(die.face) for die in roll.dice if (die.sides, die.subtracted) == (sides, subtracted)]
        sign, count = "−" if subtracted else "+", len(faces) if len(faces) > 1 else ""
        terms.append(f"{sign} {f' {sign} '.join(faces)} ({count}d{sides}{typed})")
    terms += map(_term, roll.modifiers)
    return f"{' '.join(terms).removeprefix('+ ') or 0} = {roll.total}".replace("= -", "= −")


def listed(words: Iterable[str], last: str = "and") -> str:
    """Return a list such as `Ash, Birch and Cedar`."""
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def field_label(name: str) -> str:
    """Return a field's name as a label: `HP` for `hp`, and `Spell slots` for `spell_slots`."""
    return name.upper() if len(name) <= 2 else name.replace("_", " ").capitalize()
