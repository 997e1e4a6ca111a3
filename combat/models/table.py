"""A campaign's table as it stands at one moment."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import F, Q, QuerySet

from accounts.models import Campaign, Seat
from combat.services.errors import Forbidden
from combat.services.ruleset import SPECTATOR, Viewer
from combat.services.rulesets import RULESETS, AnyRuleset

from .campaign import Character, SeatDesk
from .journal import Awaiting, Encounter, Entry
from .story import PAGE
from .writing import Writing


@dataclass
class Running:
    """The campaign's latest fight."""

    encounter: Encounter
    head: Entry
    state: Any
    awaiting: list[Awaiting]
    desks: dict[int, SeatDesk] = field(default_factory=dict)
    # Each query for writing serves every seat's view.
    _read: dict[object, list[Writing]] = field(default_factory=dict)

    @property
    def stamp(self) -> tuple[int, ...]:
        return self.encounter.pk, self.encounter.version, self.encounter.written

    def _writings(self, purpose: object, query: QuerySet[Writing]) -> list[Writing]:
        if purpose not in self._read:
            self._read[purpose] = list(query)
        return self._read[purpose]

    def writings_before(self, moment: datetime | None, seat: Seat) -> list[Writing]:
        """One more than a page of what this seat may read, newest first."""
        writings = self.encounter.writings.order_by("-created")
        writings = writings.filter(created__lt=moment) if moment else writings
        found = self._writings(moment, writings[: PAGE + 1])
        if len(found) > PAGE and not all(each.is_for(seat) for each in found):
            own = Q(whispered=False) | Q(seat=seat) | Q(to=seat) | (Q(to=None) if seat.is_gm else Q())
            found = list(writings.filter(own)[: PAGE + 1])
        return [each for each in found if each.is_for(seat)]

    def seen_by(self, viewer: Viewer, ruleset: AnyRuleset) -> "Running":
        """The fight as far as it is published, without anyone who is hidden."""
        if viewer.gm:
            return self
        head = self._published if self.encounter.published else self.head
        return replace(self, head=head, state=ruleset.as_seen(head.read_state(ruleset), viewer))

    @cached_property
    def _published(self) -> Entry:
        return self.encounter.entries.get(key=self.encounter.published)

    def writings_on(self, cards: tuple[str, ...]) -> list[Writing]:
        return self._writings(cards, self.encounter.writings.filter(card__in=cards).order_by("created"))

    @property
    def scene(self) -> Writing | None:
        scenes = self.encounter.writings.filter(kind=Writing.Kind.SCENE).order_by("-id")[:1]
        return next(iter(self._writings("scene", scenes)), None)


@dataclass
class Table:
    campaign: Campaign
    seats: dict[int, Seat]
    characters: list[Character]
    running: Running | None

    @classmethod
    def load(cls, campaign_id: int, lock: bool = False) -> "Table":
        """With `lock`, inside a transaction, every other writer of this table waits for its end."""
        campaigns = Campaign.objects.select_for_update(no_key=True) if lock else Campaign.objects.all()
        campaign = campaigns.filter(pk=campaign_id).first()
        if campaign is None:
            raise Forbidden("This campaign is gone.")
        running = None
        if encounter := campaign.encounters.order_by("id").last():
            head = encounter.entries.get(number=encounter.version)
            state = head.read_state(RULESETS[campaign.ruleset])
            desks = {desk.seat_id: desk for desk in encounter.desks.all()}
            running = Running(encounter, head, state, list(encounter.awaiting.all()), desks)
        seats = {seat.pk: seat for seat in campaign.seats.all()}
        return cls(
            campaign,
            seats,
            list(campaign.characters.defer("sheet", "carried").annotate(portrait_key=F("portrait__key"))),
            running,
        )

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

    def is_over(self, encounter: Encounter) -> bool:
        running = self.running
        return not running or running.encounter.pk != encounter.pk or self.ruleset.ended(running.state)

    def viewer_of(self, encounter: Encounter, seat: Seat) -> Viewer:
        """As whom a seat looks back on a fight. It is never for giving orders, nor for whispers."""
        viewer = self.viewer(seat)
        return Viewer(True, viewer.plays) if encounter.opened and self.is_over(encounter) else viewer

    def portrait_of(self, who: str) -> str:
        return next(
            (getattr(each, "portrait_key", "") or "" for each in self.characters if each.key == who), ""
        )

    def player_of(self, who: str) -> Seat | None:
        return next((self.seats.get(each.seat_id or 0) for each in self.characters if each.key == who), None)

    @property
    def cast(self) -> list[Character]:
        """The characters of the latest fight."""
        roster = self.ruleset.roster(self.running.state) if self.running else {}
        return [each for each in self.characters if each.key in roster]

    @property
    def free_characters(self) -> list[Character]:
        return [each for each in self.characters if not each.npc and each.seat_id is None]
