"""The sheets of PCs and NPCs (Y16, Y17)."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from combat.services.core.scene_file import Name, Notes

MOST_POINTS = 10_000

Stat = Literal["might", "speed", "intellect"]
STATS: tuple[Stat, ...] = ("might", "speed", "intellect")
Skill = Literal["inability", "practiced", "trained", "specialized"]
SKILL_STEPS: dict[Skill, int] = {"inability": -1, "practiced": 0, "trained": 1, "specialized": 2}

Points = Annotated[int, Meta(ge=0, le=MOST_POINTS)]
Small = Annotated[int, Meta(ge=0, le=100)]
Signed = Annotated[int, Meta(ge=-100, le=100)]

SPEED_DEFENCE = "speed defence"

_DAMAGE = {"light": 2, "medium": 4, "heavy": 6}


class Pools(Struct, frozen=True):
    might: Points
    speed: Points
    intellect: Points

    def __getitem__(self, stat: Stat) -> int:
        points: int = getattr(self, stat)
        return points

    @property
    def total(self) -> int:
        return self.might + self.speed + self.intellect

    def with_points(self, stat: Stat, points: int) -> "Pools":
        return replace(self, **{stat: points})


class Edge(Pools, frozen=True):
    might: Points = 0
    speed: Points = 0
    intellect: Points = 0


class AttackMode(Struct, frozen=True, omit_defaults=True):
    """One of a PC's attacks."""

    name: Name
    weight: Literal["light", "medium", "heavy", "none"] | None = None
    damage: Points | None = None
    cost: Points = 0
    area: bool = False
    ignores_armor: bool = False
    ranged: bool = False
    stat: Stat | None = None
    skill: Skill = "practiced"
    # Steps besides a light weapon's; negative ones hinder.
    eased: Signed = 0

    @property
    def base_damage(self) -> int:
        return _DAMAGE.get(self.weight or "", 0) if self.damage is None else self.damage

    @property
    def usual_stat(self) -> Stat:
        """The stat that a ruling starts from. An attack with a cost and no weight is taken for a power."""
        if self.stat:
            return self.stat
        if self.cost and self.weight in (None, "none"):
            return "intellect"
        return "speed" if self.ranged or self.weight == "light" else "might"


class Ability(Struct, frozen=True, omit_defaults=True):
    name: Name
    cost: Points = 0
    stat: Stat = "intellect"
    text: Annotated[str, Meta(max_length=2000)] = ""


class Training(Struct, frozen=True, omit_defaults=True):
    """A skill. One called "Speed defence" or the like serves that defence."""

    name: Name
    rating: Skill = "trained"
    assets: Small = 0
    # Negative steps hinder.
    eased: Signed = 0

    @property
    def steps(self) -> int:
        return SKILL_STEPS[self.rating] + self.assets + self.eased


_UNLISTED = Training("", "practiced")


def easing_words(eased: int) -> str:
    return f"{'eased' if eased > 0 else 'hindered'} {abs(eased)}" if eased else ""


def task_name(name: str) -> str:
    return name.casefold().replace("defense", "defence")


class CypherItem(Struct, frozen=True, omit_defaults=True):
    name: Name
    level: Small = 1
    text: Annotated[str, Meta(max_length=2000)] = ""


class PcSheet(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="pc", tag_field="kind"):
    name: Name
    tier: Small = 1
    effort: Small = 1
    pools: Pools
    edge: Edge = Edge()
    armor: Small = 0
    armor_cost: Small = 0
    recovery_bonus: Signed = 0
    attacks: Annotated[tuple[AttackMode, ...], Meta(max_length=50)] = ()
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=100)] = ()
    skills: Annotated[tuple[Training, ...], Meta(max_length=100)] = ()
    cyphers: Annotated[tuple[CypherItem, ...], Meta(max_length=50)] = ()
    notes: Notes = ""

    def training_in(self, task: str) -> Training:
        """Return the skill for a task as `task_name` spells it. An unlisted one is practiced."""
        return next((each for each in self.skills if task_name(each.name) == task), _UNLISTED)

    def mode(self, name: str) -> AttackMode | None:
        """Return the attack of this name or, for "", the first on the sheet."""
        return next((mode for mode in self.attacks if name in ("", mode.name)), None)


class NpcSheet(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="npc", tag_field="kind"):
    name: Name
    level: Small
    health: Points | None = None
    damage: Points | None = None
    armor: Small = 0
    defends_as: Small | None = None
    notes: Notes = ""

    @property
    def full_health(self) -> int:
        return 3 * self.level if self.health is None else self.health

    @property
    def usual_damage(self) -> int:
        return self.level if self.damage is None else self.damage

    @property
    def difficulty_to_hit(self) -> int:
        return self.level if self.defends_as is None else self.defends_as
