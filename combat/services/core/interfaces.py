"""What a ruleset offers to the gate, the pages and `replay`. Nothing outside one knows which it is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from .animations import Animation
from .bot_fight import BotFightResult
from .resolution import Source

if TYPE_CHECKING:
    from .knowledge import Knowledge
    from .secrecy import Secrets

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


Tone = Literal["heading", "plain", "quiet", "speech", "roll", "hit", "miss", "spell", "heal", "grave", "gm"]


class Subject(Struct, frozen=True):
    """An outcome that its player may narrate, and the GM embellish, at any later time."""

    card: str
    who: str
    title: str
    hint: str = ""


ChangeKind = Literal["die", "answer", "outcome", "strike"]
YES_OR_NO = (("1", "yes"), ("0", "no"))


class Changeable(Struct, frozen=True):
    """Something on a line of the chronicle that the GM can change, to a number or to an option."""

    kind: ChangeKind
    key: str
    label: str
    now: int | str = ""
    low: int = 0
    high: int = 0
    options: tuple[tuple[str, str], ...] = ()
    # The card that it belongs to, if the ruleset has cards.
    scope: str = ""
    # Players may not be told its values.
    secret: bool = False


class Change(Struct, frozen=True):
    kind: ChangeKind
    key: str
    value: int | str = ""


class Line(Struct, frozen=True):
    """A line of the chronicle, with the sums behind it and the rule that made it."""

    text: str
    tone: Tone = "plain"
    rule: str = ""
    working: tuple[str, ...] = ()
    subject: Subject | None = None
    # Only a GM is given these.
    changes: tuple[Changeable, ...] = ()
    animations: tuple[Animation, ...] = ()

    @property
    def opens(self) -> bool:
        """A number that was given, not worked out, has no sum, but still leads to its rule."""
        return bool(self.working or (self.rule and any(map(str.isdigit, self.text))))

    @property
    def rule_name(self) -> str:
        """A rule with no number goes by the anchor of its heading."""
        return f"Rule {self.rule}" if self.rule[1:].isdigit() else "The rule"


class Vital(Struct, frozen=True):
    name: str
    side: str
    # HP or its like. None where the viewer may not know it.
    left: int | None
    gone: bool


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


class Arrival(Struct, frozen=True):
    """How reinforcements come in."""

    npc: bool
    side: str = ""
    near: tuple[int, int] | None = None
    hidden: bool = False
    secret: bool = True
    # What a PC brings from earlier play, as `Ruleset.carried` gives it.
    carried: dict[str, Any] = {}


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
    # How the bots play, a sentence each.
    tactics: tuple[str, ...]
    # What `vitals` counts, and what `period_closed` names.
    vitality: str
    period: str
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

    def roll_call(self, state: State, /) -> list[str]:
        """The true name of everyone who has been in the fight, the removed too."""

    def ended(self, state: State, /) -> bool: ...

    def house_rules_of(self, state: State, /) -> dict[str, Any]: ...

    def set_house_rules(self, values: Mapping[str, Any], /) -> Command: ...

    def describe(self, state: State, command: Command, /) -> str:
        """A few words for a command, as in “took back …”. They may name an NPC who is hidden."""

    def secrets(self, state: State, /) -> "Secrets":
        """The name and secrecy of everyone who has been in the fight."""

    def with_secrets(self, state: State, secrets: "Secrets", /) -> State:
        """A copy of the state with these masks, hiding and secret numbers. It is only for showing."""

    def whose_secrecy(self, command: Command, /) -> str:
        """The NPC whom the command hides, masks or closes, or the opposite. Empty for any other command."""

    def chronicle(self, events: Sequence[Event], knowledge: "Knowledge", /) -> list[Line]: ...

    def as_seen(self, state: State, viewer: Viewer, /) -> State:
        """The state without anyone who is hidden from this viewer."""

    def standings(self, state: State, /) -> dict[str, dict[str, str]]:
        """Each combatant's main numbers by name, for the GM to see what a change would do."""

    def vitals(self, state: State, viewer: Viewer, /) -> dict[str, Vital]:
        """Everyone who has been in the fight and isn't hidden from this viewer, by id."""

    def period_closed(self, event: Event, /) -> str:
        """A short name for the tick or round that ends with this event, if one does."""

    def dealer(self, event: Event, /) -> str | None:
        """Who deals this event's damage: empty for nobody in the fight, None if it deals none."""

    def overkill(self, event: Event, /) -> dict[str, int]:
        """By id, how much of this event's damage was more than its target had left."""

    def is_result(self, event: Event, /) -> bool:
        """Whether review mode holds it back."""

    def fall_back(self, state: State, key: str, who: str, /) -> Command | None:
        """What a timer does for the one who is awaited."""

    def is_under_way(self, state: State, scope: str, /) -> bool:
        """Whether this state is in the middle of a changeable thing, which must be played from its start."""

    def moment(self, state: State, /) -> int:
        """After a change, a command isn't given again before the moment at which it was first given."""

    def is_adjustment(self, command: Command, /) -> bool:
        """Whether a change gives the command again at once, even if play hasn't reached its moment."""

    def answer_in(self, command: Command, /) -> tuple[str, str] | None:
        """The question's key and the choice, if the command is an answer."""

    def without(self, command: Command, card: str, /) -> Command | None:
        """The command with a card struck out of it, or None if nothing is left."""

    def read_sheet(self, fields: Mapping[str, Any], warnings: list[str], /) -> Any:
        """A checked sheet from the scene format, without `side`, `at` or what play has spent."""

    def carried(self, state: State, /) -> dict[str, dict[str, Any]]:
        """What each PC takes on to the next fight, as scene fields, by id."""

    def set_carried(self, state: State, who: str, fields: Mapping[str, Any], /) -> list[Command]:
        """The GM's edits that give a PC these of `carried`'s fields. None for a value that they have."""

    def wrap_up(self, state: State, /) -> Command | None:
        """What settles the results that are still open, before the next fight takes this one's place."""

    def inherit(self, begun: State, last: State, /) -> State:
        """A fight that has just begun, with the real dice, standing orders and pace of the last one."""

    def set_sheet(self, who: str, sheet: Mapping[str, Any], /) -> Command: ...

    def rest(self, who: str, /) -> Command: ...

    def reinforce(self, state: State, sheets: Mapping[str, Any], arrival: Arrival, /) -> Command:
        """`sheets` are as a campaign keeps them, by id."""

    def sides(self, state: State, /) -> dict[str, str]:
        """Each combatant's side, by id, with the party's first."""

    def beyond_bots(self, state: State, /) -> list[str]:
        """The narrated abilities in this fight, which bots can't use, each with its owner's name."""

    def play_bot_fight(self, state: State, generator: Random, /) -> BotFightResult:
        """Have bots play a fight that has just begun to its end."""

    def replay(self, scene: Any, /) -> Iterator[Step]: ...

    def scripted_source(
        self, scene: Any, state: State, generator: Random, thrown: Iterable[str], /
    ) -> Source:
        """Dice from a scene's script for a live fight, and from the generator where it has none.

        `thrown` holds the keys of the dice so far.
        """


AnyRuleset = Ruleset[Any, Any, Any]
