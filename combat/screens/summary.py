"""A fight in charts: what everyone had left as it went on, and the damage dealt and taken."""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil

from markupsafe import Markup

from combat.memo import Memo
from combat.models import Entry
from combat.services.ruleset import GM, Vital

from . import charts
from .reading import Reading

# Only so many states are read, however long the fight.
MOST_MOMENTS = 60


@dataclass(frozen=True)
class Summary:
    moments: list[str]
    series: list[charts.Series]
    # The names of those whose numbers the seat may not know.
    secret: list[str]
    dealt: list[charts.Bar]
    taken: list[charts.Bar]

    def course(self, title: str, across: str) -> Markup:
        return charts.lines(title, across, self.moments, self.series)

    def damage(self) -> list[Markup]:
        most = max((each.value for each in self.dealt + self.taken), default=0)
        both = (("Damage dealt", self.dealt), ("Damage taken", self.taken))
        return [charts.bars(title, rows, most) for title, rows in both if most]


_summaries: Memo[Summary] = Memo(64)


def _moments(reading: Reading) -> list[tuple[str, Entry]]:
    ruleset, running = reading.ruleset, reading.running
    closed = [
        (period, entry)
        for entry, leaf in reading.story
        for period in filter(None, map(ruleset.period_closed, leaf.events))
    ]
    step = max(1, ceil(len(closed) / (MOST_MOMENTS - 2)))
    last = "End" if ruleset.ended(running.state) else "Latest"
    return [("Start", reading.story[0][0]), *closed[step - 1 :: step], (last, running.head)]


def _left_at(entry: Entry, reading: Reading) -> dict[str, int | None]:
    """Of those who were in sight then. As in the chronicle, what is secret goes by the latest state."""
    ruleset = reading.ruleset
    state = entry.read_state(ruleset)
    seen = ruleset.vitals(state, reading.viewer)
    return {
        who: each.left for who, each in ruleset.vitals(state, GM).items() if who in seen and not each.gone
    }


def _damage(reading: Reading) -> tuple[Counter[str], Counter[str]]:
    """Counted from the seat's own lines, so the totals hold nothing that its chronicle doesn't."""
    dealt, taken = Counter[str](), Counter[str]()
    for _, leaf in reading.story:
        for event in leaf.events:
            if (dealer := reading.ruleset.dealer(event)) is None:
                continue
            for line in reading.lines(replace(leaf, events=[event])):
                for beat in line.beats:
                    if beat.kind == "hurt":
                        dealt[dealer] += beat.amount or 0
                        taken[beat.who] += beat.amount or 0
    return dealt, taken


def _side(cast: dict[str, Vital], who: Vital) -> int:
    return list(dict.fromkeys(each.side for each in cast.values())).index(who.side)


def _bars(cast: dict[str, Vital], points: Counter[str]) -> list[charts.Bar]:
    return [
        charts.Bar(each.name, points[who], str(points[who]), side=_side(cast, each))
        for who, each in cast.items()
    ]


def summary_of(reading: Reading) -> Summary:
    def make() -> Summary:
        cast = reading.ruleset.vitals(reading.running.state, reading.viewer)
        moments = _moments(reading)
        left = [_left_at(entry, reading) for _, entry in moments]
        dealt, taken = _damage(reading)
        return Summary(
            [label for label, _ in moments],
            [
                charts.Series(each.name, [then.get(who) for then in left], _side(cast, each))
                for who, each in cast.items()
                if each.left is not None
            ],
            [each.name for each in cast.values() if each.left is None],
            _bars(cast, dealt),
            _bars(cast, taken),
        )

    return _summaries.get((reading.running.head.key, reading.viewer), make)
