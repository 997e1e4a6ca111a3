"""Odds in few enough words for a phone."""

from msgspec import Struct

from combat.services.cerberus.drafting import Candidate, Drafter
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.odds import BoardOdds, FallOdds, HitOdds, NoOdds, TargetOdds, defence_odds
from combat.services.cerberus.plan import Plan
from combat.services.core.errors import Refused
from combat.services.core.interfaces import Viewer
from combat.services.core.probability import format_percent
from combat.services.core.resolution import Prompt
from combat.services.core.wording import listed

_MOST_NAMED = 3
_DEFENCES = {
    (): "can't defend",
    ("dodge",): "dodges while able",
    ("parry",): "parries while able",
    ("dodge", "parry"): "dodges, then parries",
}


class OddsText(Struct):
    # By the action's place on the board.
    slots: dict[int, str] = {}
    board: str = ""
    speaking: str = ""
    notes: str = ""


def _span(least: int, most: int) -> str:
    return f"{least}–{most}" if least != most else str(least)


def _risk_words(risk: HitOdds) -> str:
    return f"{format_percent(risk.hits)} for {_span(risk.least, risk.most)}" if risk.hits else "can't hit"


def _fate_words(fate: FallOdds) -> list[str]:
    words = [f"loses {spell} {format_percent(chance)}" for spell, chance in fate.breaks if chance]
    return words + [f"falls {format_percent(fate.falls)}"] * bool(fate.falls)


def _few(words: list[str]) -> list[str]:
    more = len(words) - _MOST_NAMED
    return [*words[:_MOST_NAMED], f"{more} more"] if more > 1 else words


def _withheld_words(why: NoOdds, names: list[str]) -> str:
    if why == "secret":
        return f"No odds until the GM opens the numbers of {listed(_few(names))}."
    return "No odds: too many dice to count exactly."


def _action_words(odds: BoardOdds, index: int, forecast: TargetOdds | NoOdds | None) -> str:
    if isinstance(forecast, TargetOdds) and index in forecast.risks:
        return _risk_words(forecast.risks[index])
    return f"{_span(*odds.raw[index])} before DR" if index in odds.raw else ""


def describe_attack_odds(drafter: Drafter, candidate: Candidate, viewer: Viewer) -> str:
    """For an attack, were it the next on the board."""
    if drafter.fight.rules.odds == "off" or candidate.why_not:
        return ""
    try:
        plan = Plan(drafter.fight, drafter.who, drafter.add(candidate))
    except Refused:
        return ""
    odds, target = BoardOdds(drafter.fight, plan, viewer), candidate.action.target
    return _action_words(
        odds, len(plan.actions) - 1, odds.against(target) if target in odds.targets else None
    )


def _fates(fight: Fight, known: dict[str, TargetOdds]) -> list[str]:
    """Those who share a fate are named together."""
    shared: dict[str, list[str]] = {}
    for who, forecast in known.items():
        if words := _fate_words(forecast.fate):
            shared.setdefault(", ".join(words), []).append(fight.combatants[who].name)
    return _few(
        [f"{listed(_few(names))}{' each' * (len(names) > 1)} {words}" for words, names in shared.items()]
    )


def _speaking_words(
    drafter: Drafter, viewer: Viewer, known: dict[str, TargetOdds], aims: dict[int, str]
) -> str:
    odds = BoardOdds(drafter.fight, drafter.plan, viewer, speaking=True)
    better = {who: each for who in known if isinstance(each := odds.against(who), TargetOdds)}
    if better == known:
        return ""
    risks = (better[who].risks.get(index) for index, who in aims.items() if who in better)
    hits = ", ".join(_few([format_percent(each.hits) for each in risks if each]))
    return f"Speaking first: {'; '.join([f'hits {hits}', *_fates(drafter.fight, better)])}."


def describe_board_odds(drafter: Drafter, viewer: Viewer, may_speak: bool) -> OddsText:
    fight, plan = drafter.fight, drafter.plan
    if fight.rules.odds == "off" or not plan.steps:
        return OddsText()
    odds = BoardOdds(fight, plan, viewer)
    # Harm to one's own side is the last thing to leave out.
    targets = sorted(odds.targets, key=lambda who: fight.combatants[who].opposes(plan.who))
    forecasts = {who: odds.against(who) for who in targets}
    known = {who: each for who, each in forecasts.items() if isinstance(each, TargetOdds)}
    aims = {deed.index: deed.target for deed in plan.actions if deed.effect in ("attack", "target")}
    made = OddsText({each: _action_words(odds, each, forecasts.get(aims.get(each, ""))) for each in odds.raw})
    notes = []
    if known:
        names = listed(_few([fight.combatants[who].name for who in known]))
        spared = " or lose a spell" * any(each.fate.breaks for each in known.values())
        made.board = ("; ".join(_fates(fight, known)) or f"{names} can't fall{spared} to this") + "."
        made.speaking = _speaking_words(drafter, viewer, known, aims) if may_speak else ""
        used = tuple(sorted({each for forecast in known.values() for each in forecast.defences}))
        whom = names if len(known) == 1 else "each"
        notes.append(f"If you act first, and {whom} stays put and {_DEFENCES[used]}.")
    withheld: dict[NoOdds, list[str]] = {}
    for who, each in forecasts.items():
        if not isinstance(each, TargetOdds):
            withheld.setdefault(each, []).append(fight.combatants[who].name)
    made.notes = " ".join([*notes, *(_withheld_words(*each) for each in withheld.items())])
    return made


def describe_defence_odds(fight: Fight, prompt: Prompt, viewer: Viewer) -> tuple[dict[str, list[str]], str]:
    """The lines under each answer, or why there are none."""
    odds = {} if fight.rules.odds == "off" else defence_odds(fight, prompt, viewer)
    if isinstance(odds, str):
        return {}, _withheld_words(odds, [fight.combatants[prompt.other].name])
    return {
        choice: [
            f"hit {format_percent(risk.hits)}",
            *[f"{_span(risk.least, risk.most)} damage"] * bool(risk.hits),
            *[f"halved {format_percent(risk.halved)}"] * bool(risk.halved),
            *_fate_words(fate),
        ]
        for choice, (risk, fate) in odds.items()
    }, ""
