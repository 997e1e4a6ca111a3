"""What a ruleset offers to the gate, the pages and `replay`. Nothing outside one knows which it is."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from .resolution import Source

State = TypeVar("State")
Command = TypeVar("Command")
Event = TypeVar("Event")


class Viewer(Struct, frozen=True):
    """A seat, as far as the rules care. A GM's `plays` holds those whom no player has."""

    gm: bool = False
    plays: frozenset[str] = frozenset()

    def may_act_for(self, who: str) -> bool:
        return self.gm or who in self.plays


GM = Viewer(gm=True)
SPECTATOR = Viewer()


class Outcome(Struct, Generic[State, Event]):
    state: State
    events: list[Event]
    # Told only to whoever gave the command.
    notice: str = ""


class Awaited(Struct, frozen=True):
    """Something that the fight waits for. `who` is a combatant, or empty for the GM."""

    key: str
    who: str
    task: str
    # What is wanted, in words that whoever is awaited may read, and the id of its card on the page.
    about: str
    anchor: str = ""


Tone = Literal["heading", "plain", "quiet", "speech", "hit", "miss", "spell", "heal", "grave", "gm"]


class Subject(Struct, frozen=True):
    """An outcome that its player may narrate, and the GM embellish, at any later time."""

    card: str
    who: str
    title: str
    hint: str = ""


class Line(Struct, frozen=True):
    """A line of the chronicle, with the sums behind it and the rule that made it."""

    text: str
    tone: Tone = "plain"
    rule: str = ""
    working: tuple[str, ...] = ()
    subject: Subject | None = None


class Role(Struct, frozen=True):
    """A scene's combatant, as a campaign keeps it."""

    name: str
    npc: bool
    sheet: Any


class Scene(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def roles(self) -> list[Role]: ...


class HouseRule(Struct, frozen=True):
    name: str
    label: str
    explanation: str
    # Each value with its label. The first is the default.
    choices: tuple[tuple[Any, str], ...]


class Step(Struct):
    """What came of one step of a scene's script."""

    result: dict[str, Any]
    expect: dict[str, Any]
    lines: list[Line]


class Ruleset(Protocol[State, Command, Event]):
    name: str
    title: str
    # The demo's scene file, and a line about it.
    demo: str
    pitch: str
    house_rules: tuple[HouseRule, ...]
    # The house rules of one switch, if the ruleset has a book to go by.
    by_the_book: Mapping[str, Any]
    state_type: Any
    command_type: Any
    event_type: Any

    def read_scene(self, document: dict[str, Any], warnings: list[str], /) -> Any:
        """A `Scene`, from a scene file's JSON."""

    def begin(
        self, scene: Any, ids: Sequence[str], house_rules: Mapping[str, Any], secret: bool, /
    ) -> Outcome[State, Event]:
        """Start a fight. The scene's own house rules win over those given."""

    def decide(
        self, state: State, command: Command, actor: Viewer, source: Source, /
    ) -> Outcome[State, Event]:
        """Raises `Refused`, and never changes `state`."""

    def awaited(self, state: State, /) -> list[Awaited]: ...

    def roster(self, state: State, /) -> dict[str, str]:
        """The combatants' names, by id."""

    def ended(self, state: State, /) -> bool: ...

    def house_rules_of(self, state: State, /) -> dict[str, Any]: ...

    def set_house_rules(self, values: Mapping[str, Any], /) -> Command: ...

    def describe(self, state: State, command: Command, /) -> str:
        """A few words for a command, as in “took back …”. They give away nothing secret."""

    def knowledge(self, state: State, viewer: Viewer, /) -> Any:
        """All that `chronicle` needs of a state, for this viewer. Equal knowledge gives equal lines."""

    def chronicle(self, events: Sequence[Event], knowledge: Any, /) -> list[Line]: ...

    def replay(self, scene: Any, /) -> Iterator[Step]: ...

    def scripted_source(self, scene: Any, state: State, generator: Random, thrown: list[str], /) -> Source:
        """Dice from a scene's script for a live fight, and from the generator where it has none.

        `thrown` holds the keys of the dice so far.
        """
