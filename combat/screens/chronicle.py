"""The chronicle, as one seat may read it: the journal's story, with what people wrote in its midst."""

from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

import msgspec
from markupsafe import escape

from accounts.models import Seat
from combat.memo import Memo
from combat.models import Entry, Writing
from combat.models.story import PAGE, Leaf, Page, page_ending_at
from combat.models.table import Running, Table
from combat.services.ruleset import Line
from combat.services.rulesets import AnyRuleset
from combat.services.stored import digest

from .parts import render, render_afresh
from .prose import prose

_LATEST_TONES = ("hit", "miss", "spell", "heal", "grave", "gm")
_LATEST, _LATEST_AMONG = 3, 8
# The fewest entries with words in a brief page.
_PUSHED = 3
_NEWS = '<p id="news">New since your last visit</p>'


@dataclass(frozen=True)
class _Item:
    key: str
    created: datetime
    lines: list[Line]
    html: str


_told: Memo[_Item] = Memo(10_240)
_lines: Memo[list[Line]] = Memo(1024)


def lines_of(leaf: Leaf, ruleset: AnyRuleset, knowledge: object) -> list[Line]:
    """Seats that know the same share them."""
    key = leaf.key, msgspec.json.encode(knowledge)
    return _lines.get(key, lambda: ruleset.chronicle(leaf.events, knowledge))


def told_with_remarks(leaf: Leaf, lines: list[Line], gm: bool) -> tuple[list[Line], list[Line], list[Line]]:
    """What is said before an entry's lines, those of them that the seat is told, and what is said after."""
    if leaf.private and not gm:
        return [], [line for line in lines if line.tone != "gm"], []
    remark = leaf.remark if gm else leaf.public_remark
    asides = [f"Reason: {leaf.reason}"] * bool(leaf.reason) + ["Players weren't told."] * leaf.private
    overrides = bool(remark) or any(line.tone == "gm" for line in lines)
    return (
        [Line(remark, "gm")] * bool(remark),
        lines,
        [Line(" · ".join(asides), "gm")] * bool(asides and overrides),
    )


def quoted(writing: Writing, editable: bool = False) -> str:
    return render(
        "table/chronicle:writing",
        writing.key,
        f"{writing.kind}{' whisper' * writing.whispered}",
        writing.voice,
        writing.by_gm,
        writing.about,
        bool(writing.edited),
        str(escape(writing.text)) if writing.kind == Writing.Kind.ROLL else prose(writing.text),
        writing.text if editable else "",
    )


class Chronicle:
    """The page that ends at the entry `last`, and holds only writing from before `before`.

    A `brief` one is for a push. It is `cut_short` to the last few entries, so that a busy site needn't
    remember every table's whole page.
    """

    def __init__(
        self,
        table: Table,
        running: Running,
        seat: Seat,
        last: Entry | None,
        before: datetime | None = None,
        read_only: bool = False,
        brief: bool = False,
    ) -> None:
        self._read_only = read_only
        self._ruleset, self._seat = table.ruleset, seat
        self._viewer = table.viewer_of(running.encounter, seat) if read_only else table.viewer(seat)
        self._knowledge = table.ruleset.knowledge(running.state, self._viewer)
        # All that an entry's words depend on, unless it is somebody's to narrate.
        self._outlook = digest(msgspec.json.encode((self._knowledge, self._viewer.gm, seat.is_gm, read_only)))
        plays = [] if self._viewer.gm else sorted(self._viewer.plays)
        encounter = running.encounter
        self.basis = digest(msgspec.json.encode((encounter.key, encounter.revision, self._outlook, plays)))
        page = page_ending_at(last, table.ruleset) if last else Page()
        happenings: list[Leaf | Writing] = [*page.leaves, *running.writings_before(before, seat)]
        happenings.sort(key=attrgetter("created"))
        self._items = self._worded(happenings[-PAGE:], brief)
        self.entries = [(item.key, item.html) for item in self._items if item.html]
        self.cut_short = len(self._items) < len(happenings[-PAGE:])
        self.earlier = ""
        # The `entry` and `before` of the page before this one.
        self.onward: dict[str, str] = {}
        if not self.cut_short and (page.more or len(happenings) > PAGE):
            start = self._items[0].created
            older = [leaf.key for leaf in page.leaves if leaf.created < start]
            entry = older[-1] if older else page.leaves[0].parent if page.more else ""
            self.onward = {"entry": entry, "before": start.isoformat()}
            self.earlier = render("table/chronicle:earlier", table.campaign.key, entry, start.isoformat())

    def _worded(self, happenings: list[Leaf | Writing], brief: bool) -> list[_Item]:
        items, shown = [], 0
        for each in reversed(happenings):
            if isinstance(each, Leaf):
                items.append(
                    _told.peek((each.key, self._outlook))
                    or _told.peek((each.key, self.basis))
                    or self._tell(each)
                )
            else:
                items.append(self._quote(each))
            shown += bool(items[-1].html)
            if brief and shown >= _PUSHED and len(items) >= _LATEST_AMONG:
                break
        return items[::-1]

    def _tell(self, leaf: Leaf) -> _Item:
        before, lines, after = told_with_remarks(
            leaf, lines_of(leaf, self._ruleset, self._knowledge), self._viewer.gm
        )
        subjects = [line.subject for line in lines if line.subject]
        own = [each.card for each in subjects if self._viewer.may_act_for(each.who)]
        controls = ([], False) if self._read_only else (own, self._seat.is_gm)
        beats = msgspec.to_builtins([beat for line in lines for beat in line.beats])
        arguments = leaf.key, before, lines, after, beats, self._ruleset.name, *controls
        told = before + lines + after
        html = (render if subjects else render_afresh)("table/chronicle:entry", *arguments) if told else ""
        key = leaf.key, self.basis if subjects else self._outlook
        return _told.put(key, _Item(leaf.key, leaf.created, told, html))

    def _quote(self, writing: Writing) -> _Item:
        own = writing.seat_id == self._seat.pk and writing.kind != Writing.Kind.ROLL
        return _Item(writing.key, writing.created, [], quoted(writing, own and not self._read_only))

    def marked_since(self, visit: datetime) -> list[tuple[str, str]]:
        """`entries`, with a line above the first that is new. Where all is new, there is none."""
        first = next((item.key for item in self._items if item.html and item.created > visit), "")
        return [
            (key, _NEWS + html if key == first and (place or self.earlier) else html)
            for place, (key, html) in enumerate(self.entries)
        ]

    @property
    def latest(self) -> list[Line]:
        """What just happened, for a screen too small to show the chronicle beside the map."""
        lines: list[Line] = []
        for line in reversed([line for item in self._items[-_LATEST_AMONG:] for line in item.lines]):
            if line.tone == "heading" and lines:
                break
            if line.tone in _LATEST_TONES:
                lines.append(line)
        return lines[:_LATEST][::-1]
