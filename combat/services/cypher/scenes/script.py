"""Playing a scene's script through the same commands as a live table."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from msgspec import convert, to_builtins
from msgspec.structs import asdict, replace

from combat.services.core.errors import Refused
from combat.services.core.interfaces import GM, Line, Step
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import DieRequest, Source
from combat.services.core.scene_script import ExampleStep, ScriptError, StepDice, take_back, undone_step
from combat.services.cypher import commands, events
from combat.services.cypher.card import Choices, Ruling
from combat.services.cypher.decide import decide
from combat.services.cypher.fight import TRACK, Fight
from combat.services.cypher.narration.chronicle import narrate
from combat.services.cypher.roll_results import finishes_anyone
from combat.services.cypher.sheet import STATS, Edge, Stat

from .schema import CypherScene, ScriptStep, start_fight

_CARD = "step"


def _standings(fight: Fight) -> dict[str, Any]:
    pcs = {pc.name: {**asdict(pc.pools), "xp": pc.xp, "track": TRACK[pc.track]} for pc in fight.pcs.values()}
    return pcs | {npc.name: {"health": npc.health, "state": npc.fate} for npc in fight.npcs.values()}


def _result(fight: Fight, emitted: list[events.Event]) -> dict[str, Any]:
    result: dict[str, Any] = {"refused": False, "cost": 0, "checks": [], "hits": []}
    for event in (each for each in emitted if isinstance(each, events.RollAccepted)):
        card = event.card
        result["cost"] = card.attempt.cost if card.attempt else 0
        result["checks"] = [[each.who, each.difficulty, each.success] for each in event.verdicts]
        dealer = card.who if card.kind == "attack" else card.npcs[0]
        result["hits"] = [[dealer, hit.who, hit.taken] for hit in event.hits]
    return {**result, "combatants": _standings(fight)}


class _Exchange:
    """Plays one step of a script. Names are ids, and attacks ignore walls, because a script has no moves."""

    def __init__(self, fight: Fight, step: ScriptStep, dice: Source) -> None:
        self.fight, self.step, self.who, self.dice = fight, step, step.who, dice
        self.emitted: list[events.Event] = []
        self.frames: list[ExampleStep] = []

    def give(self, command: commands.Command) -> None:
        outcome = decide(self.fight, command, GM, self.dice)
        self.fight = outcome.state
        self.emitted += outcome.events
        self.frames.append(ExampleStep(outcome.state, outcome.events))

    def _ruling(self, usual: Stat, targets: tuple[str, ...] = ()) -> Ruling:
        written = self.step.ruling
        ruling = Ruling(
            written.stat or usual, written.difficulty, written.hindrances, tells_health=not written.finishes
        )
        finishes = targets if written.finishes else ()
        return replace(
            ruling, finishes=finishes, damage=written.damage, pool=written.pool, ambient=written.ambient
        )

    def play(self) -> None:
        step, card = self.step, _CARD
        if not step.defend and self.fight.pc(self.who).acted:
            self.give(commands.NextRound(self.fight.round))
        if step.attack:
            self.give(commands.Attack(card, self.who, step.attack.mode, step.attack.targets, force=True))
            mode = self.fight.cards[card].mode
            ruling = self._ruling(mode.usual_stat if mode else "might", step.attack.targets)
            self.give(commands.Rule(card, ruling))
        elif step.defend:
            ruling = self._ruling("speed")
            self.give(commands.NpcAttack(card, step.defend.attacker, (self.who,), ruling, force=True))
            card = f"{card}-{self.who}"
        elif step.recover:
            self.give(commands.Recover(card, self.who))
        if card in self.fight.cards and not step.recover:
            self.give(commands.Roll(card, step.check))
        self._finish(card)

    def _finish(self, key: str) -> None:
        step, written = self.step, self.step.result
        choices = Choices(written.effect or "", written.convert or "", written.finish or "")
        if (key not in self.fight.cards or step.recover) and (step.rerolls or choices != Choices()):
            raise Refused("There is no d20 here, so nothing to reroll and no result to choose.")
        for seen, payer in enumerate(step.rerolls, 1):
            self.give(commands.Reroll(key, payer, seen))
        if step.recover:
            self.give(commands.ShareRecovery(key, Edge(*(step.recover[stat] for stat in STATS))))
        elif card := self.fight.cards.get(key):
            if finishes_anyone(self.fight, card, choices):
                choices = replace(choices, finish=choices.finish or "kill")
            self.give(commands.Accept(key, choices))


class _BestDice(Source):
    def face(self, request: DieRequest) -> int:
        return request.sides


def _play_step(fight: Fight, step: ScriptStep) -> _Exchange:
    dice = StepDice({(step.who, "roll"): step.dice}, {step.who: step.who})
    exchange = _Exchange(fight, step, dice)
    try:
        exchange.play()
    except ScriptError:
        # A step that even the best dice can't save is refused, and then its own dice don't matter.
        _Exchange(fight, step, _BestDice(dice.generator)).play()
        raise
    dice.check_used()
    return exchange


def replay(scene: CypherScene) -> Iterator[Step]:
    fight = start_fight(scene, [each.name for each in scene.combatants], {}, secret=False)
    opening: list[events.Event] = [events.RoundBegan(1)]
    history: list[Fight] = []
    for step in scene.script:
        try:
            if step.gm == "change":
                raise Refused("A script can change a die only in a Cerberus tick.")
            if step.gm:
                fight = take_back(history, step.steps)
                StepDice({("gm", "an undo"): step.dice}, {"gm": "the GM"}).check_used()
                yield undone_step(step.steps, _standings(fight), step.expect)
                continue
            exchange = _play_step(fight, step)
        except Refused as refusal:
            result = {"refused": True, "reason": str(refusal), "combatants": _standings(fight)}
            yield Step(result, step.expect, [Line(f"Refused. {refusal}", "gm")])
            continue
        history.append(fight)
        fight = exchange.fight
        lines = narrate(opening + exchange.emitted, build_knowledge(fight.secrets, GM))
        yield Step(_result(fight, exchange.emitted), step.expect, lines)
        opening = []


def _by_id(written: Any, ids: dict[str, str]) -> Any:
    if isinstance(written, dict):
        return {key: _by_id(value, ids) for key, value in written.items()}
    if isinstance(written, list | tuple):
        return [_by_id(each, ids) for each in written]
    return ids.get(written, written)


def example_frames(scene: CypherScene) -> Iterator[ExampleStep]:
    """Yield a frame for each command of the script. Ids replace names, which may contain spaces."""
    ids = {each.name: f"who{place}" for place, each in enumerate(scene.combatants)}
    fight = start_fight(scene, list(ids.values()), {}, secret=False)
    yield ExampleStep(fight, [events.RoundBegan(1)])
    for step in scene.script:
        if not step.expect.get("refused"):
            exchange = _play_step(fight, convert(_by_id(to_builtins(step), ids), ScriptStep))
            fight = exchange.fight
            yield from exchange.frames


class ScriptedDice(Source):
    """A scene's dice for a live fight: each PC's faces come in the script's order."""

    def __init__(self, scene: CypherScene, fight: Fight, generator: Random, rolled: Iterable[str]) -> None:
        super().__init__(generator)
        self._faces: dict[str, list[int]] = {}
        keys = list(rolled)
        for who, pc in fight.pcs.items():
            faces = [face for step in scene.script if step.who == pc.name for face in step.dice]
            used = sum(f"/{who}/" in key for key in keys)
            self._faces[who] = faces[used:]

    def face(self, request: DieRequest) -> int:
        faces = self._faces.get(request.who)
        return faces.pop(0) if faces and 1 <= faces[0] <= request.sides else super().face(request)
