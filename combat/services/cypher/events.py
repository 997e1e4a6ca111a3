"""The events of a Cypher fight: facts and numbers only. The narration package words them."""

from typing import Literal

from combat.services.core.events import BaseEvent, EventPart
from combat.services.core.grid.geometry import Path, Square
from combat.services.core.rolls import Modifiers, Roll

from .card import Card, CardDie
from .commands import Edit
from .fight import Fate
from .sheet import Pools


class PoolChange(EventPart, frozen=True):
    """A PC's Pools and damage track, before and after."""

    before: Pools
    after: Pools
    track_before: int
    track: int


class Hit(EventPart, frozen=True):
    who: str
    damage: Modifiers
    armor: int
    taken: int
    # Health, for an NPC.
    before: int = 0
    after: int = 0
    fate: Fate = "standing"
    # An area's 1 on a miss.
    grazed: bool = False


class CheckResult(EventPart, frozen=True):
    who: str
    difficulty: int | None
    success: bool


class RoundBegan(BaseEvent, frozen=True):
    round: int


class SceneSet(BaseEvent, frozen=True):
    initiative: Literal["pcs", "npcs", "rolled"]


class CardOpened(BaseEvent, frozen=True, tag="Opened"):
    card: Card


class Ruled(BaseEvent, frozen=True):
    card: Card
    standing: bool = False


class Rolled(BaseEvent, frozen=True):
    card: Card
    paid: PoolChange


class Rerolled(BaseEvent, frozen=True):
    card: str
    who: str
    payer: str
    face: CardDie
    counts: int


class RerollOffered(BaseEvent, frozen=True):
    who: str
    payer: str


class RollAccepted(BaseEvent, frozen=True, tag="Landed"):
    card: Card
    verdicts: tuple[CheckResult, ...]
    hits: tuple[Hit, ...] = ()
    effects: tuple[str, ...] = ()
    effects_on: str = ""
    # Targets that had fallen by the time the roll was accepted.
    fallen: tuple[str, ...] = ()
    refund: PoolChange | None = None
    wound: PoolChange | None = None
    awaits_intrusion: bool = False
    # Those of `fallen` who had left the fight instead.
    left: tuple[str, ...] = ()


class Withdrawn(BaseEvent, frozen=True):
    card: Card


class ActionCancelled(BaseEvent, frozen=True, tag="Cancelled"):
    """A stun cancelled an NPC's action."""

    who: str


class Expired(BaseEvent, frozen=True):
    who: str
    conditions: tuple[str, ...]


class Passed(BaseEvent, frozen=True):
    who: str


class Moved(BaseEvent, frozen=True):
    who: str
    to: Square
    # The way round walls.
    via: Path = ()


class DoorSwung(BaseEvent, frozen=True):
    """A door was opened or shut by a PC or, with an empty `who`, by the GM."""

    who: str
    open: bool


class Helped(BaseEvent, frozen=True):
    who: str
    other: str
    assets: int


class RecoveryRolled(BaseEvent, frozen=True):
    card: str
    who: str
    nth: int
    roll: Roll
    typed: bool = False


class Recovered(BaseEvent, frozen=True):
    who: str
    shift: PoolChange


class IntrusionSettled(BaseEvent, frozen=True, tag="Settled"):
    card: Card
    taken: bool
    xp: dict[str, int]


class Edited(BaseEvent, frozen=True):
    edit: Edit
    before: int | None = None
    shift: PoolChange | None = None


class Dealt(BaseEvent, frozen=True):
    """The GM's damage to one combatant, or with a negative amount, healing."""

    who: str
    roll: Roll
    taken: int
    shift: PoolChange | None = None
    fell: bool = False
    # For an NPC, the damage beyond its health.
    overkill: int = 0


class SecretlyRolled(BaseEvent, frozen=True):
    what: str
    rolls: tuple[tuple[str, Roll], ...]


class Ended(BaseEvent, frozen=True):
    # False for a table that is opened between fights.
    fought: bool = True


Event = (
    RoundBegan
    | SceneSet
    | CardOpened
    | Ruled
    | Rolled
    | Rerolled
    | RerollOffered
    | RollAccepted
    | Withdrawn
    | ActionCancelled
    | Expired
    | Passed
    | Moved
    | DoorSwung
    | Helped
    | RecoveryRolled
    | Recovered
    | IntrusionSettled
    | Edited
    | Dealt
    | SecretlyRolled
    | Ended
)
