"""Charts as SVG, each with its figures in a table. Positions are percentages, so text never shrinks."""

from collections.abc import Sequence
from math import ceil, floor, log10

from markupsafe import Markup
from msgspec import Struct

from .parts import render_markup

_MAX_LABELS = 7


class Bar(Struct, frozen=True):
    label: str
    value: float
    # The value in words, with its unit.
    text: str
    interval: tuple[float, float] | None = None
    # Which of the four sides' colours it takes.
    side: int = 0


class Series(Struct, frozen=True):
    label: str
    # One for each moment; None while there is nothing to show.
    values: Sequence[int | None]
    side: int = 0


def _round_up(most: float) -> float:
    """Return an even number at or just above `most`, so that the axis's middle is a round one too."""
    step = max(2, 2 * 10 ** floor(log10(max(most, 1)) - 1))
    return float(max(1, ceil(most / step)) * step)


def _indexes_to_label(count: int) -> list[int]:
    return list(range(0, count, max(1, ceil(count / _MAX_LABELS))))


def bars(title: str, rows: Sequence[Bar], most: float = 0) -> Markup:
    return render_markup("charts:bars", title, rows, most or max((row.value for row in rows), default=0) or 1)


def columns(title: str, across: str, rows: Sequence[Bar]) -> Markup:
    most = max((row.value for row in rows), default=0) or 1
    return render_markup("charts:columns", title, across, rows, most, _indexes_to_label(len(rows)))


def lines(title: str, across: str, moments: Sequence[str], series: Sequence[Series]) -> Markup:
    most = _round_up(max((value or 0 for each in series for value in each.values), default=0))
    last = max(1, len(moments) - 1)

    def path(values: Sequence[int | None]) -> str:
        return "".join(
            f"{'L' if at and values[at - 1] is not None else 'M'}{100 * at / last:.1f} "
            f"{100 - 100 * value / most:.1f}h0"
            for at, value in enumerate(values)
            if value is not None
        )

    paths, labelled = [path(each.values) for each in series], _indexes_to_label(len(moments))
    return render_markup("charts:lines", title, across, moments, series, paths, int(most), labelled)
