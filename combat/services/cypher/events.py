"""The events of a Cypher fight: facts and numbers only. The narration package words them."""

from typing import Literal

from msgspec import Struct

from combat.services.core.grid.geometry import Path, Square
from combat.services.core.rolls import Modifiers, Roll

from .card import Card, CardDie
from .commands import Edit
from .fight import Fate
from .sheet import Pools


class _Fact(Struct, frozen=True, omit_defaults=True):
    pass


class _Event(_Fact, frozen=True, tag=True):
    pass


class PoolChange(_Fact, frozen=True):
    """A PC's Pools and damage track, before and after."""

    before: Pools
    after: Pools
    track_before: int
    track: int


class Hit(_Fact, frozen=True):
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


class CheckResult(_Fact, frozen=True):
    who: str
    difficulty: int | None
    success: bool


class RoundBegan(_Event, frozen=True):
    round: int


class SceneSet(_Event, frozen=True):
    initiative: Literal["pcs", "npcs", "rolled"]


class CardOpened(_Event, frozen=True, tag="Opened"):
    card: Card


class Ruled(_Event, frozen=True):
    card: Card
    standing: bool = False


class Rolled(_Event, frozen=True):
    card: Card
    paid: PoolChange


class Rerolled(_Event, frozen=True):
    card: str
    who: str
    payer: str
    face: CardDie
    counts: int


class RerollOffered(_Event, frozen=True):
    who: str
    payer: str


class RollAccepted(_Event, frozen=True, tag="Landed"):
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


class Withdrawn(_Event, frozen=True):
    card: Card


class ActionCancelled(_Event, frozen=True, tag="Cancelled"):
    """A stun cancelled an NPC's action."""

    who: str


class Expired(_Event, frozen=True):
    who: str
    conditions: tuple[str, ...]


class Passed(_Event, frozen=True):
    who: str


class Moved(_Event, frozen=True):
    who: str
    to: Square
    # The way round walls.
    via: Path = ()


class DoorSwung(_Event, frozen=True):
    """A door was opened or shut by a PC or, with an empty `who`, by the GM."""

    who: str
    open: bool


class Helped(_Event, frozen=True):
    who: str
    other: str
    assets: int


class RecoveryRolled(_Event, frozen=True):
    card: str
    who: str
    nth: int
    roll: Roll
    typed: bool = False


class Recovered(_Event, frozen=True):
    who: str
    shift: PoolChange


class IntrusionSettled(_Event, frozen=True, tag="Settled"):
    card: Card
    taken: bool
    xp: dict[str, int]


class Edited(_Event, frozen=True):
    edit: Edit
    before: int | None = None
    shift: PoolChange | None = None


class Dealt(_Event, frozen=True):
    """The GM's damage to one combatant, or with a negative amount, healing."""

    who: str
    roll: Roll
    taken: int
    shift: PoolChange | None = None
    fell: bool = False
    # For an NPC, the damage beyond its health.
    overkill: int = 0


class SecretlyRolled(_Event, frozen=True):
    what: str
    rolls: tuple[tuple[str, Roll], ...]


class Ended(_Event, frozen=True):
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
