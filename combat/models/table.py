"""A campaign's table as it stands at one moment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec
from django.db.models import Q, QuerySet

from accounts.models import Campaign, Seat
from combat.memo import Memo
from combat.services.core.errors import Forbidden
from combat.services.core.interfaces import SPECTATOR, Viewer
from combat.services.core.ruleset import AnyRuleset
from combat.services.rulesets import RULESETS

from .campaign import Character, SeatDrafts
from .journal import Awaiting, Encounter, Entry
from .perspective import Perspective, Withheld
from .statements import Select, rows, together
from .story import PAGE, ancestry, diverging
from .writing import Writing

_LATEST = "combat_encounter WHERE campaign_id = ? ORDER BY id DESC LIMIT 1"
_TABLE: list[Select[Any]] = [
    Select(Campaign, "WHERE id = ?", without=("created",)),
    Select(Encounter, "WHERE campaign_id = ? ORDER BY id DESC LIMIT 1", without=("created",)),
    Select(
        Entry, f"WHERE (encounter_id, number) = (SELECT id, version FROM {_LATEST})", without=("created",)
    ),
    Select(SeatDrafts, f"WHERE encounter_id = (SELECT id FROM {_LATEST})"),
    Select(Awaiting, f"WHERE encounter_id = (SELECT id FROM {_LATEST}) ORDER BY id"),
    Select(Seat, "WHERE campaign_id = ? ORDER BY id"),
    Select(Character, "WHERE campaign_id = ? ORDER BY id", without=("sheet", "carried")),
]
_PORTRAITS = """SELECT c."key", p."key" FROM combat_character c JOIN combat_picture p ON p.id = c.portrait_id
    WHERE c.campaign_id = ?"""
_LATEST_SCENE = Select(Writing, "WHERE encounter_id = ? AND kind = ? ORDER BY id DESC LIMIT 1")
_LATEST_WRITINGS = Select(Writing, f"WHERE encounter_id = ? ORDER BY created DESC LIMIT {PAGE + 1}")

_written: Memo[list[Writing]] = Memo(768)


@dataclass
class CurrentFight:
    """The campaign's latest fight."""

    encounter: Encounter
    head: Entry
    state: Any
    awaiting: list[Awaiting]
    drafts: dict[int, SeatDrafts] = field(default_factory=dict)
    # A whisper loses a reader when their seat goes.
    seat_ids: tuple[int, ...] = ()
    # The fight itself, if this is only as much of it as a player sees.
    whole: "CurrentFight | None" = None

    @property
    def stamp(self) -> tuple[int, ...]:
        return self.encounter.pk, self.encounter.version, self.encounter.written

    def _writings(self, purpose: object, query: Callable[[], Iterable[Writing]]) -> list[Writing]:
        """A query serves every seat's view, until someone writes again. Nobody may change what it gives."""
        encounter = self.encounter
        key = encounter.key, encounter.revision, encounter.written, self.seat_ids, purpose
        return _written.get(key, lambda: list(query()))

    def writings_before(self, moment: datetime | None, seat: Seat) -> list[Writing]:
        """One more than a page of what this seat may read, newest first."""

        def read(condition: Q) -> QuerySet[Writing]:
            earlier = Q(created__lt=moment) if moment else Q()
            return self.encounter.writings.filter(earlier, condition).order_by("-created")[: PAGE + 1]

        found = self._writings(moment, lambda: read(Q()) if moment else _LATEST_WRITINGS(self.encounter.pk))
        if len(found) > PAGE and not all(each.is_for(seat) for each in found):
            found = list(read(Writing.readable_by(seat)))
        return [each for each in found if each.is_for(seat)]

    def last_whisper_edit(self, seat: Seat) -> datetime | None:
        """Of those that this seat may read."""
        whispers = self.encounter.writings.filter
        edited = self._writings(
            "edited", lambda: whispers(whispered=True, edited__isnull=False).defer("text")
        )
        return max((each.edited for each in edited if each.edited and each.is_for(seat)), default=None)

    def seen_by(self, viewer: Viewer, ruleset: AnyRuleset) -> "CurrentFight":
        """The fight as far as it is published, without anyone who is hidden."""
        if viewer.gm:
            return self
        if self.encounter.published:
            head, masks_alone = self._published, Perspective(ruleset, viewer, ruleset.secrets(self.state))
            state = masks_alone.state_at(head)
        else:
            head, state = self.head, ruleset.as_seen(self.state, viewer)
        return CurrentFight(self.encounter, head, state, self.awaiting, self.drafts, self.seat_ids, self)

    def perspective(self, viewer: Viewer, ruleset: AnyRuleset) -> Perspective:
        withheld = msgspec.convert(self.encounter.withheld, list[Withheld])
        return Perspective(ruleset, viewer, ruleset.secrets((self.whole or self).state), withheld)

    @cached_property
    def _published(self) -> Entry:
        return self.encounter.entries.get(key=self.encounter.published)

    def held_entries(self) -> list[Entry]:
        """Those that players haven't been shown, because a result is held for review. Oldest first."""
        if not self.encounter.published:
            return []
        shown, since = diverging(ancestry(self._published), ancestry(self.head))
        known = {each.anchor for each in shown}
        return [each for each in since if each.anchor not in known]

    def writings_on(self, cards: tuple[str, ...]) -> list[Writing]:
        return self._writings(
            cards, lambda: self.encounter.writings.filter(card__in=cards).order_by("created")
        )

    @property
    def scene(self) -> Writing | None:
        scenes = self._writings("scene", lambda: _LATEST_SCENE(self.encounter.pk, Writing.Kind.SCENE.value))
        return next(iter(scenes), None)


@dataclass
class Table:
    campaign: Campaign
    seats: dict[int, Seat]
    characters: list[Character]
    current: CurrentFight | None
    # The keys of pictures, by their characters' keys.
    portraits: dict[str, str]

    @classmethod
    def load(cls, campaign_id: int, lock: bool = False) -> "Table":
        """With `lock`, inside a transaction, every other writer of this table waits for its end."""
        found, encounters, heads, drafts, awaiting, seats, characters = together(_TABLE, campaign_id, lock)
        if not found:
            raise Forbidden("This campaign is gone.")
        campaign, current = found[0], None
        for encounter in encounters:
            same_fight = all(each.encounter_id == encounter.pk for each in (*heads, *drafts, *awaiting))
            if not (same_fight and [each.number for each in heads] == [encounter.version]):
                # With no lock, a command may fall between the statements.
                heads = [encounter.entries.get(number=encounter.version)]
                drafts, awaiting = list(encounter.drafts.all()), list(encounter.awaiting.all())
            encounter.campaign = campaign
            state = heads[0].read_state(RULESETS[campaign.ruleset])
            by_seat = {each.seat_id: each for each in drafts}
            current = CurrentFight(
                encounter, heads[0], state, awaiting, by_seat, tuple(each.id for each in seats)
            )
        portraits: dict[Any, Any] = (
            dict(rows(_PORTRAITS, campaign_id)) if any(each.portrait_id for each in characters) else {}
        )
        return cls(campaign, {seat.pk: seat for seat in seats}, characters, current, portraits)

    @property
    def ruleset(self) -> AnyRuleset:
        return RULESETS[self.campaign.ruleset]

    def seat(self, seat_id: int, user_id: int) -> Seat:
        """Checked for every command and push, because a seat can be moved or removed at any time."""
        seat = self.seats.get(seat_id)
        if seat is None or seat.user_id != user_id:
            raise Forbidden("You no longer have a seat at this table.")
        return seat

    def viewer(self, seat: Seat) -> Viewer:
        if seat.role == Seat.Role.SPECTATOR:
            return SPECTATOR
        own = (seat.pk, None) if seat.is_gm else (seat.pk,)
        return Viewer(seat.is_gm, frozenset(each.key for each in self.characters if each.seat_id in own))

    @property
    def all_players(self) -> Viewer:
        """One who knows what any player does. It is more than a spectator if an NPC has been handed over."""
        return Viewer(plays=frozenset().union(*(self.viewer(seat).plays for seat in self.players.values())))

    @property
    def players(self) -> dict[str, Seat]:
        """By their ids, as a form sends them."""
        return {str(pk): seat for pk, seat in self.seats.items() if seat.role == Seat.Role.PLAYER}

    @property
    def open_fight(self) -> CurrentFight | None:
        """The latest fight, unless it has ended."""
        return self.current if self.current and not self.ruleset.ended(self.current.state) else None

    def is_over(self, encounter: Encounter) -> bool:
        return not self.open_fight or self.open_fight.encounter.pk != encounter.pk

    def viewer_of(self, encounter: Encounter, seat: Seat) -> Viewer:
        """As whom a seat looks back on a fight. It is never for giving orders, nor for whispers."""
        viewer = self.viewer(seat)
        return Viewer(True, viewer.plays) if encounter.opened and self.is_over(encounter) else viewer

    def portrait_of(self, who: str) -> str:
        return self.portraits.get(who, "")

    def player_of(self, who: str) -> Seat | None:
        for each in self.characters:
            if each.key == who:
                return self.seats.get(each.seat_id or 0)
        return None

    @property
    def cast(self) -> list[Character]:
        """The characters of the latest fight."""
        roster = self.ruleset.roster(self.current.state) if self.current else {}
        return [each for each in self.characters if each.key in roster]

    @property
    def free_characters(self) -> list[Character]:
        return [each for each in self.characters if not each.npc and each.seat_id is None]
