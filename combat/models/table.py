"""A campaign's table as it stands at one moment."""

from dataclasses import dataclass, field
from typing import Any

from accounts.models import Campaign, Seat
from combat.services.errors import Forbidden
from combat.services.ruleset import SPECTATOR, Viewer
from combat.services.rulesets import RULESETS, AnyRuleset

from .campaign import Character, SeatDesk
from .journal import Awaiting, Encounter, Entry


@dataclass
class Running:
    """The campaign's latest fight."""

    encounter: Encounter
    head: Entry
    state: Any
    awaiting: list[Awaiting]
    desks: dict[int, SeatDesk] = field(default_factory=dict)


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
        return cls(campaign, seats, list(campaign.characters.defer("sheet")), running)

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

    def player_of(self, who: str) -> Seat | None:
        return next((self.seats.get(each.seat_id or 0) for each in self.characters if each.key == who), None)

    @property
    def cast(self) -> list[Character]:
        """The characters of the latest fight."""
        roster = self.ruleset.roster(self.running.state) if self.running else {}
        return [each for each in self.characters if each.key in roster]

    @property
    def free_characters(self) -> list[Character]:
        return [each for each in self.cast if not each.npc and each.seat_id is None]
