"""The fields that every scene file has, and the scene of a ruleset that defines none of its own."""

from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from .interfaces import SceneMember
from .scene_file import MOST_COMBATANTS, Name, Title
from .secrecy import Disclosure, MaskName


class BaseSheet(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    # Only a scene's combatant has these.
    npc: bool = False
    hidden: bool = False
    mask: MaskName = ""
    shows: Disclosure | None = None


Entry = TypeVar("Entry")
Sheet = TypeVar("Sheet", bound=BaseSheet)


class BaseScene(Struct, Generic[Entry], frozen=True, kw_only=True):
    format: int
    ruleset: str
    title: Title = ""
    house_rules: dict[str, Any] = {}
    combatants: Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=MOST_COMBATANTS)]


class DefaultScene(BaseScene[Sheet], frozen=True, kw_only=True):
    """Combatants with sheets, and no map or script."""

    map: None = None
    script: tuple[()] = ()

    @property
    def roles(self) -> list[SceneMember]:
        return [
            SceneMember(each.name, each.npc, replace(each, npc=False, hidden=False, mask="", shows=None))
            for each in self.combatants
        ]
