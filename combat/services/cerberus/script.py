"""Playing a scene's script through the same commands as a live table."""

from collections import deque
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from msgspec.structs import asdict

from ..errors import Refused
from ..resolution import Prompt, Source, Throw
from ..ruleset import GM, Line, Step
from ..script import ScriptError, StepDice
from . import commands, events
from .chronicle import chronicle, knowledge
from .decide import decide
from .declaration import Action, Declaration, Move
from .fight import Fight
from .scene import CerberusScene, ScriptDeclaration, ScriptStep, start_fight
from .sheet import Reserves


def _declare(tick: int, written: ScriptDeclaration) -> commands.Declare:
    """In a replay, a combatant's name serves as their id."""
    actions = tuple(
        Action(**{name: value for name, value in asdict(action).items() if value is not None})
        for action in written.actions
    )
    move = Move(written.move.path, written.move.when) if written.move else None
    return commands.Declare(tick, written.who, Declaration(actions, move, written.yields), written.open)


def _standings(fight: Fight, before_refill: Mapping[str, Reserves]) -> dict[str, Any]:
    return {
        each.name: {
            "hp": each.hp,
            "at": list(each.at),
            **asdict(before_refill.get(each.id, each.left)),
            "spell_slots": each.spell_slots,
            "casting": [[casting.spell, casting.damage] for casting in each.casting],
        }
        for each in fight.combatants.values()
    }


def _result(fight: Fight, told: list[events.Event]) -> dict[str, Any]:
    priority: list[list[Any]] = []
    hits: list[list[Any]] = []
    before_refill: dict[str, Reserves] = {}
    for event in told:
        match event:
            case events.Priority():
                priority = [[who, roll.total] for who, roll in event.rolls]
            case events.Blow(harm=events.Harm() as harm):
                hits.append([event.attacker, event.target, harm.taken])
            case events.Blast():
                hits += [[event.who, harm.who, harm.taken] for harm in event.harms]
            case events.TickBegan():
                before_refill = event.before_refill
    return {
        "refused": False,
        "priority": priority,
        "hits": hits,
        "combatants": _standings(fight, before_refill),
    }


def _question(prompt: Prompt) -> str:
    return f"{prompt.kind} ({', '.join(prompt.options)})"


def _play_step(fight: Fight, step: ScriptStep) -> tuple[Fight, list[events.Event]]:
    """Raises `Refused` for a declaration that the rules refuse."""
    faces = {(who, purpose): each for who, dice in step.dice.items() for purpose, each in dice.items()}
    dice = StepDice(faces, {who: who for who in fight.combatants})
    answers = {who: deque(each) for who, each in step.answers.items()}
    told: list[events.Event] = []

    def give(command: commands.Command) -> None:
        nonlocal fight
        outcome = decide(fight, command, GM, dice)
        fight = outcome.state
        told.extend(outcome.events)

    for written in step.declarations:
        if written.who in fight.declarations:
            raise Refused(f"{written.who} declares twice.")
        try:
            give(_declare(fight.tick, written))
        except Refused as refusal:
            raise Refused(f"{written.who}: {refusal}") from None
    give(commands.Resolve(fight.tick))
    while fight.open:
        prompt = fight.open.prompt
        if not answers.get(prompt.who):
            raise ScriptError(f"{prompt.who} is asked for an answer that the step lacks: {_question(prompt)}")
        choice = answers[prompt.who].popleft()
        try:
            give(commands.Answer(prompt.key, choice))
        except Refused as refusal:
            raise ScriptError(
                f"{prompt.who} can't answer “{choice}” for {_question(prompt)}. {refusal}"
            ) from None
    for who, unused in answers.items():
        if unused:
            raise ScriptError(f"{who} is never asked for the answers {list(unused)}")
    dice.check_used()
    return fight, told


def replay(scene: CerberusScene) -> Iterator[Step]:
    fight = start_fight(scene, [each.name for each in scene.combatants], {}, secret=False)
    pace = commands.SetPace(waive_pauses=True, wait_for_gm=True)
    fight = decide(fight, pace, GM, Source(Random(0))).state
    standings = _standings(fight, {})
    heading: events.Event = events.TickBegan(fight.tick)
    for step in scene.script:
        try:
            fight, told = _play_step(fight, step)
        except Refused as refusal:
            lines = [*chronicle([heading], knowledge(fight, GM)), Line(f"Refused. {refusal}", "gm", "C9")]
            yield Step({"refused": True, "reason": str(refusal), "combatants": standings}, step.expect, lines)
            continue
        result = _result(fight, told)
        standings = result["combatants"]
        *shown, heading = heading, *told
        yield Step(result, step.expect, chronicle(shown, knowledge(fight, GM)))


class ScriptedDice(Source):
    """A scene's dice for a live fight: each tick takes those of the step with its number."""

    def __init__(self, scene: CerberusScene, fight: Fight, generator: Random) -> None:
        super().__init__(generator)
        self._steps = [step for step in scene.script if not step.expect.get("refused")]
        self._names = {who: each.name for who, each in fight.combatants.items()}

    def face(self, throw: Throw) -> int:
        dice = self._steps[throw.step - 1].dice if throw.step <= len(self._steps) else {}
        faces: list[int] = dice.get(self._names.get(throw.who, ""), {}).get(throw.purpose, [])
        if throw.nth < len(faces) and 1 <= faces[throw.nth] <= throw.sides:
            return faces[throw.nth]
        return super().face(throw)
