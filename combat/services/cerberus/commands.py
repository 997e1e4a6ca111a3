"""All that anyone can ask of a Cerberus fight."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .declaration import Declaration, Text
from .house_rules import HouseRules
from .sheet import MOST_HP

Cover = Literal["none", "light", "total"]


class _Command(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Declare(_Command, frozen=True):
    tick: int
    who: str
    declaration: Declaration
    open: bool = False
    force: bool = False


class DeclareAll(_Command, frozen=True):
    """Several sealed declarations, which are all taken or all refused."""

    tick: int
    declarations: dict[str, Declaration]


class Withdraw(_Command, frozen=True):
    tick: int
    who: str


class Resolve(_Command, frozen=True):
    """Seal these first. Whoever else has not declared holds."""

    tick: int
    declarations: dict[str, Declaration] = {}


class Answer(_Command, frozen=True):
    prompt: str
    choice: str
    note: Text = ""


class Unstick(_Command, frozen=True):
    """Run the open tick again with the same dice, or keep what has happened and go on to the next."""

    tick: int
    rerun: bool


class SetHP(_Command, frozen=True):
    who: str
    hp: Annotated[int, Meta(ge=0, le=MOST_HP)]


class PinCover(_Command, frozen=True):
    who: str
    cover: Cover | None


class SetSecret(_Command, frozen=True):
    who: str
    secret: bool


class SetRoller(_Command, frozen=True):
    """Make someone roll priority this tick, or not; None leaves it to the stakes."""

    who: str
    rolls: bool | None


class NameSpeaker(_Command, frozen=True):
    who: str


class RemoveWall(_Command, frozen=True):
    wall: str


class SetPace(_Command, frozen=True):
    waive_pauses: bool
    wait_for_gm: bool


class SetHouseRules(_Command, frozen=True):
    rules: HouseRules


class End(_Command, frozen=True):
    pass


# What a GM may change at any moment, also while a question is open.
Edit = SetHP | PinCover | SetSecret | SetRoller | NameSpeaker | RemoveWall | SetPace | SetHouseRules
Command = Declare | DeclareAll | Withdraw | Resolve | Answer | Unstick | End | Edit
