"""The chronicle as one seat may read it: the journal's lines merged with what people wrote."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from operator import attrgetter

import msgspec
from markupsafe import escape

from accounts.models import Seat
from combat.lru import LRUCache
from combat.models import Writing
from combat.models.perspective import EntryLines, Perspective
from combat.models.story import PAGE, StoryEntry, story_before
from combat.models.table import CurrentFight, Table
from combat.services.core.interfaces import Line
from combat.services.core.storage import digest

from .markdown import render_markdown
from .parts import render, render_uncached

_LATEST_TONES = ("roll", "hit", "miss", "spell", "heal", "grave", "gm")
_LATEST = 3
# The items of a brief page, among which the latest lines are found.
_BRIEF = 8
_NEWS = '<p id="unread">New since your last visit</p>'


@dataclass(frozen=True)
class _Item:
    key: str
    created: datetime
    lines: list[Line]
    html: str


_items: LRUCache[list[_Item]] = LRUCache(10_240)


def render_writing(writing: Writing, perspective: Perspective, editable: bool = False) -> str:
    return render(
        "table/chronicle:writing",
        writing.key,
        f"{writing.kind} whisper" if writing.whispered else writing.kind,
        perspective.display_name(writing),
        writing.by_gm,
        perspective.caption(writing),
        bool(writing.edited),
        str(escape(writing.text)) if writing.kind == Writing.Kind.ROLL else render_markdown(writing.text),
        writing.text if editable else "",
    )


def animations_of(lines: list[Line]) -> list[object]:
    return [msgspec.to_builtins(beat) for line in lines for beat in line.animations]


class Chronicle:
    """The latest page, or the one that ends at `before`. Only what this seat is told counts towards a page.

    A `brief` one is for a push. It is `truncated` to the last few entries, so that a busy site needn't
    remember every table's whole page.
    """

    def __init__(
        self,
        table: Table,
        current: CurrentFight,
        seat: Seat,
        before: datetime | None = None,
        read_only: bool = False,
        brief: bool = False,
    ) -> None:
        encounter = current.encounter
        viewer = table.viewer_looking_back(encounter, seat) if read_only else table.viewer(seat)
        self._current, self._seat, self._read_only = current, seat, read_only
        self._perspective = current.perspective(viewer, table.ruleset)
        plays = () if viewer.gm else tuple(sorted(viewer.plays))
        # All that an entry's HTML depends on, unless it is somebody's to narrate.
        self._cache_key, self._plays = (self._perspective.fingerprint, seat.is_gm, read_only), plays
        revision = encounter.revision if viewer.gm else encounter.public_revision
        depends_on = encounter.key, revision, viewer.gm, plays, current.last_whisper_edit(seat)
        self.digest = digest(msgspec.json.encode(depends_on))

        told = self._story_items(story_before(current.head, table.ruleset, before), before)
        written = map(self._writing_item, current.writings_before(before, seat))
        size = _BRIEF if brief else PAGE
        found = list(islice(heapq.merge(told, written, key=attrgetter("created"), reverse=True), size + 1))
        self._items = found[:size][::-1]
        self.entries = [(item.key, item.html) for item in self._items]
        self.truncated = brief and len(found) > size
        # The `before` of the page before this one, if there is one.
        self.earlier_than = self._items[0].created.isoformat() if len(found) > PAGE else ""
        link = table.campaign.key, self.earlier_than
        self.earlier = render("table/chronicle:earlier", *link) if self.earlier_than else ""

    def _story_items(self, story_entries: Iterator[StoryEntry], before: datetime | None) -> Iterator[_Item]:
        """Yield the items of these entries, newest first."""
        for story_entry in story_entries:
            shared, own = (story_entry.key, self._cache_key), (story_entry.key, self._cache_key, self._plays)
            if (items := _items.get(shared)) is None and (items := _items.get(own)) is None:
                items = self._build_items(story_entry)
                _items.put(
                    own if any(line.subject for each in items for line in each.lines) else shared, items
                )
            yield from (item for item in reversed(items) if before is None or item.created < before)

    def _build_items(self, story_entry: StoryEntry) -> list[_Item]:
        items, first = [], 0
        for moment, told in self._perspective.lines_of(story_entry).split_by_time(story_entry.created):
            key = f"{story_entry.anchor}-next" if first else story_entry.anchor
            items.append(_Item(key, moment, told.all, self._html(key, story_entry, told, first)))
            first += len(told.lines)
        return items

    def _html(self, key: str, story_entry: StoryEntry, told: EntryLines, first: int) -> str:
        viewer, ruleset = self._perspective.viewer, self._perspective.ruleset
        subjects = [line.subject for line in told.lines if line.subject and not self._read_only]
        own = [each.card for each in subjects if viewer.may_act_for(each.who)]
        revise = (story_entry.key, first) if self._seat.is_gm and not self._read_only else None
        arguments = told.remark, told.lines, told.reason, animations_of(told.lines), ruleset.name, own, revise
        return render_uncached("table/chronicle:entry", key, *arguments)

    def _writing_item(self, writing: Writing) -> _Item:
        own = writing.seat_id == self._seat.pk and writing.kind != Writing.Kind.ROLL
        editable = own and not self._read_only
        key = writing.key, writing.edited, editable, self._cache_key
        html = self._current.derive(key, lambda: render_writing(writing, self._perspective, editable))
        return _Item(writing.key, writing.created, [], html)

    def entries_marked_since(self, visit: datetime) -> list[tuple[str, str]]:
        """Return `entries` with a mark above the first new one, unless all are new."""
        first = next((item.key for item in self._items if item.created > visit), "")
        return [
            (key, _NEWS + html if key == first and (place or self.earlier) else html)
            for place, (key, html) in enumerate(self.entries)
        ]

    @property
    def latest(self) -> list[Line]:
        """Return the last few results, for a screen too small to show the chronicle beside the map."""
        lines: list[Line] = []
        for line in reversed([line for item in self._items[-_BRIEF:] for line in item.lines]):
            if line.tone == "heading" and lines:
                break
            if line.tone in _LATEST_TONES:
                lines.append(line)
        return lines[:_LATEST][::-1]
