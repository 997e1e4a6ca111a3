"""All that anyone can ask of a Cypher fight. A command that opens a card brings the card's id."""

from typing import Literal

from msgspec import Struct

from combat.services.core.grid.geometry import Square
from combat.services.core.secrecy import HealthDisplay

from .card import Check, Chips, Choices, Ruling, Words
from .effects import Condition
from .fight import FIRST_EDITION, Fate, StandingRuling
from .house_rules import HouseRules
from .sheet import Edge, NpcSheet, PcSheet, Points, Pools, Stat

Number = Literal["might", "speed", "intellect", "xp", "track", "recoveries", "health"]


class _Command(Struct, frozen=True, tag=True, omit_defaults=True, kw_only=True):
    # It brings a fight of an earlier edition up to this one.
    edition: int = FIRST_EDITION


class Attack(_Command, frozen=True):
    card: str
    who: str
    mode: str
    targets: tuple[str, ...]
    claims: Chips = ()
    # The GM overrules the walls, here and in the other commands that have this field.
    force: bool = False


class Try(_Command, frozen=True):
    """Any other check, or an ability. It is ruled on, rolled unprompted, or only paid for."""

    card: str
    who: str
    what: Words
    stat: Stat
    cost: Points = 0
    how: Literal["ask", "roll", "pay"] = "ask"
    action: bool = True
    claims: Chips = ()


class Rule(_Command, frozen=True):
    card: str
    ruling: Ruling
    standing: bool = False


class Retarget(_Command, frozen=True):
    card: str
    targets: tuple[str, ...]
    force: bool = False


class Roll(_Command, frozen=True):
    card: str
    check: Check = Check()
    # The face of a real die.
    face: int | None = None


class Reroll(_Command, frozen=True):
    card: str
    payer: str
    # How many dice the payer had seen, so that a double tap pays once.
    seen: int
    face: int | None = None


class OfferReroll(_Command, frozen=True):
    """For a PC whose player rolls real dice, and is now asked for the face."""

    card: str
    payer: str
    seen: int


class Accept(_Command, frozen=True):
    card: str
    choices: Choices = Choices()


class Withdraw(_Command, frozen=True):
    card: str


class Pass(_Command, frozen=True):
    who: str
    round: int


class Help(_Command, frozen=True):
    who: str
    other: str
    trained: bool = False


class Recover(_Command, frozen=True):
    card: str
    who: str
    face: int | None = None


class ShareRecovery(_Command, frozen=True, tag="Share"):
    """Share a recovery roll among the Pools, or spend it on a step up the damage track."""

    card: str
    points: Edge = Edge()
    step_up: bool = False


class ProposeIntrusion(_Command, frozen=True, tag="Propose"):
    """A player intrusion."""

    card: str
    who: str


class SettleIntrusion(_Command, frozen=True, tag="Settle"):
    """Take or refuse an intrusion of either kind."""

    card: str
    taken: bool
    share_with: str = ""


class Place(_Command, frozen=True):
    who: str
    at: Square
    force: bool = False


class SetDoor(_Command, frozen=True):
    """By a PC who is next to it, or with nobody, by the GM."""

    door: int
    open: bool
    who: str = ""


class NpcAttack(_Command, frozen=True, tag="Assail"):
    """An NPC's attack, or with no NPC a hazard. Each target defends on a card of their own."""

    card: str
    npc: str
    targets: tuple[str, ...]
    ruling: Ruling
    what: Words = ""
    force: bool = False


class AllNpcsAttack(_Command, frozen=True, tag="Onslaught"):
    """Several NPCs' attacks as one step."""

    round: int
    attacks: tuple[NpcAttack, ...]


class CallForCheck(_Command, frozen=True, tag="CallFor"):
    card: str
    targets: tuple[str, ...]
    what: Words
    ruling: Ruling


class Intrude(_Command, frozen=True):
    card: str
    who: str


class SetScene(_Command, frozen=True):
    card: str
    npcs_act: bool


class NpcsAct(_Command, frozen=True):
    """These NPCs spend their action on something other than an attack."""

    round: int
    npcs: tuple[str, ...]


class NextRound(_Command, frozen=True):
    round: int


class End(_Command, frozen=True):
    pass


class CloseCards(_Command, frozen=True):
    """Before the next fight: what is rolled lands, and the rest is withdrawn."""


class SetNumber(_Command, frozen=True):
    who: str
    number: Number
    value: Points


class SetFate(_Command, frozen=True):
    who: str
    fate: Fate


class AddCondition(_Command, frozen=True):
    who: str
    condition: Condition


class RemoveCondition(_Command, frozen=True):
    who: str
    name: str


class SetSecret(_Command, frozen=True):
    who: str
    secret: bool
    # What players see of a secret NPC's Health.
    shows: HealthDisplay = "none"


class Mask(_Command, frozen=True):
    who: str
    name: Words


class Hide(_Command, frozen=True):
    who: str
    hidden: bool


class Remove(_Command, frozen=True):
    who: str


class Reinforce(_Command, frozen=True):
    sheets: dict[str, PcSheet | NpcSheet]
    near: Square | None = None
    hidden: bool = False
    secret: bool = False
    # For a PC.
    pools: Pools | None = None
    xp: Points = 0
    track: int = 0
    recoveries: int = 0


class Deal(_Command, frozen=True):
    key: str
    who: tuple[str, ...]
    dice: str
    heals: bool = False
    soaked: bool = True
    pool: Stat = "might"


class SecretRoll(_Command, frozen=True):
    """A d20 for each, which only the GM sees."""

    key: str
    who: tuple[str, ...]
    what: Words


class SetSheet(_Command, frozen=True):
    who: str
    sheet: PcSheet | NpcSheet


class Rest(_Command, frozen=True):
    who: str


class SetStandingOrders(_Command, frozen=True, tag="SetOrders"):
    who: str
    defence: Check
    alone: bool


class SetStandingRuling(_Command, frozen=True, tag="SetStanding"):
    npcs: tuple[str, ...]
    ruling: StandingRuling | None


class SetAllStandingRulings(_Command, frozen=True, tag="SetAllStanding"):
    """A plain standing ruling, or none, for every NPC of this fight and of later ones."""

    on: bool


class WithArrivals(_Command, frozen=True):
    """Brings in PCs who weren't at the table, for what the GM asks of them between fights."""

    arrivals: tuple[Reinforce, ...]
    command: NpcAttack | CallForCheck | Intrude


class AllowRealDice(_Command, frozen=True):
    who: str
    allowed: bool


class SetHouseRules(_Command, frozen=True):
    rules: HouseRules


Edit = (
    SetNumber
    | SetFate
    | AddCondition
    | RemoveCondition
    | SetSecret
    | SetStandingRuling
    | SetAllStandingRulings
    | AllowRealDice
    | SetHouseRules
    | Mask
    | Hide
    | Remove
    | Reinforce
    | SetSheet
    | Rest
)
ByPlayer = (
    Attack | Try | Pass | Help | Recover | ProposeIntrusion | Place | SetDoor | SetStandingOrders | SetSheet
)
OnCard = Retarget | Roll | Accept | Withdraw | ShareRecovery | SettleIntrusion
ByGm = (
    Rule
    | NpcAttack
    | AllNpcsAttack
    | CallForCheck
    | Intrude
    | SetScene
    | NpcsAct
    | NextRound
    | End
    | Deal
    | SecretRoll
)
Command = ByPlayer | OnCard | Reroll | OfferReroll | ByGm | CloseCards | WithArrivals | Edit
