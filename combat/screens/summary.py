"""A fight in charts: what everyone had left as it went on, and the damage dealt and taken."""

from collections import Counter
from dataclasses import dataclass, replace
from math import ceil

from markupsafe import Markup
from msgspec.structs import replace as replace_fields

from combat.lru import LRUCache
from combat.models import Entry
from combat.models.story import ancestry
from combat.services.core.interfaces import GM, Vital

from . import charts
from .fight_history import FightHistory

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


_summaries: LRUCache[Summary] = LRUCache(64)


def _end(reading: FightHistory) -> Entry:
    """The entry that ended the fight, or else the latest. A rest afterwards is no part of it."""
    ruleset, last = reading.ruleset, reading.current.head
    for entry in ancestry(last):
        if not ruleset.ended(entry.read_state(ruleset)):
            break
        last = entry
    return last


def _moments(reading: FightHistory, end: Entry) -> list[tuple[str, Entry]]:
    ruleset = reading.ruleset
    closed = [
        (period, entry)
        for entry, story_entry in reading.story
        for period in filter(None, map(ruleset.period_ended_by, story_entry.events))
    ]
    step = max(1, ceil(len(closed) / (MOST_MOMENTS - 2)))
    last = "End" if ruleset.ended(reading.current.state) else "Latest"
    return [("Start", reading.story[0][0]), *closed[step - 1 :: step], (last, end)]


def _cast(reading: FightHistory, end: Entry) -> dict[str, Vital]:
    """Everyone whom the seat has seen, even if they are hidden now."""
    ruleset, perspective = reading.ruleset, reading.perspective
    story_entries = [story_entry for _, story_entry in reading.story if story_entry.created <= end.told]
    names = {
        who: name
        for story_entry in story_entries
        for who, name in perspective.knowledge(story_entry).names.items()
    }
    everyone = ruleset.vitals(end.read_state(ruleset), GM)
    return {who: replace_fields(each, name=names[who]) for who, each in everyone.items() if who in names}


def _left_at(entry: Entry, reading: FightHistory) -> dict[str, int | None]:
    """Of those who were in sight then, and as far as the seat knew it then."""
    vitals = reading.ruleset.vitals(reading.perspective.state_at(entry), reading.viewer)
    return {who: each.left for who, each in vitals.items() if not each.gone}


def _damage(reading: FightHistory) -> tuple[Counter[str], Counter[str]]:
    """Counted from the seat's own lines, so the totals hold nothing that its chronicle doesn't."""
    ruleset, perspective = reading.ruleset, reading.perspective
    dealt, taken = Counter[str](), Counter[str]()
    for _, story_entry in reading.story:
        for event in story_entry.events:
            if (dealer := ruleset.damage_dealer(event)) is None:
                continue
            known, overkill = perspective.knowledge(story_entry), ruleset.overkill(event)
            lines = perspective.told(replace(story_entry, events=[event])).lines
            for beat in (beat for line in lines for beat in line.animations if beat.kind == "hurt"):
                # To leave out the overkill would show how much a secret foe had left.
                points = (beat.amount or 0) - (overkill.get(beat.who, 0) if known.knows(beat.who) else 0)
                dealt[dealer] += points
                taken[beat.who] += points
    return dealt, taken


def _side(cast: dict[str, Vital], who: Vital) -> int:
    return list(dict.fromkeys(each.side for each in cast.values())).index(who.side)


def _bars(cast: dict[str, Vital], points: Counter[str]) -> list[charts.Bar]:
    return [
        charts.Bar(each.name, points[who], str(points[who]), side=_side(cast, each))
        for who, each in cast.items()
    ]


def build_summary(reading: FightHistory) -> Summary:
    def make() -> Summary:
        end = _end(reading)
        cast, moments = _cast(reading, end), _moments(reading, end)
        left = [_left_at(entry, reading) for _, entry in moments]
        known = {who for then in left for who, value in then.items() if value is not None}
        dealt, taken = _damage(reading)
        return Summary(
            [label for label, _ in moments],
            [
                charts.Series(each.name, [then.get(who) for then in left], _side(cast, each))
                for who, each in cast.items()
                if who in known
            ],
            [
                each.name
                for who, each in cast.items()
                if who not in known and any(who in then for then in left)
            ],
            _bars(cast, dealt),
            _bars(cast, taken),
        )

    return _summaries.get_or_set((reading.current.head.key, reading.perspective.fingerprint), make)
