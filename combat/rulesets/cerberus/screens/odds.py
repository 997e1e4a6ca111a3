"""Odds in few enough words for a phone."""

from msgspec import Struct

from combat.services.cerberus.drafting import Drafter, Offer
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.odds import BoardOdds, Fate, Forecast, Risk, Withheld, defence_odds
from combat.services.cerberus.plan import Plan
from combat.services.core.errors import Refused
from combat.services.core.interfaces import Viewer
from combat.services.core.probability import percent
from combat.services.core.resolution import Prompt
from combat.services.core.working import listed

_MOST_NAMED = 3
_DEFENCES = {
    (): "can't defend",
    ("dodge",): "dodges while able",
    ("parry",): "parries while able",
    ("dodge", "parry"): "dodges, then parries",
}


class Outlook(Struct):
    # By the action's place on the board.
    slots: dict[int, str] = {}
    board: str = ""
    speaking: str = ""
    notes: str = ""


def _span(least: int, most: int) -> str:
    return f"{least}–{most}" if least != most else str(least)


def _risk_words(risk: Risk) -> str:
    return f"{percent(risk.hits)} for {_span(risk.least, risk.most)}" if risk.hits else "can't hit"


def _fate_words(fate: Fate) -> list[str]:
    words = [f"loses {spell} {percent(chance)}" for spell, chance in fate.breaks if chance]
    return words + [f"falls {percent(fate.falls)}"] * bool(fate.falls)


def _few(words: list[str]) -> list[str]:
    more = len(words) - _MOST_NAMED
    return [*words[:_MOST_NAMED], f"{more} more"] if more > 1 else words


def _withheld_words(why: Withheld, names: list[str]) -> str:
    if why == "secret":
        return f"No odds until the GM opens the numbers of {listed(_few(names))}."
    return "No odds: too many dice to count exactly."


def _action_words(odds: BoardOdds, index: int, forecast: Forecast | Withheld | None) -> str:
    if isinstance(forecast, Forecast) and index in forecast.risks:
        return _risk_words(forecast.risks[index])
    return f"{_span(*odds.raw[index])} before DR" if index in odds.raw else ""


def offer_words(drafter: Drafter, offer: Offer, viewer: Viewer) -> str:
    """For an attack, were it the next on the board."""
    if drafter.fight.rules.odds == "off" or offer.why_not:
        return ""
    try:
        plan = Plan(drafter.fight, drafter.who, drafter.take(offer))
    except Refused:
        return ""
    odds, target = BoardOdds(drafter.fight, plan, viewer), offer.action.target
    return _action_words(odds, len(plan.deeds) - 1, odds.against(target) if target in odds.targets else None)


def _fates(fight: Fight, known: dict[str, Forecast]) -> list[str]:
    """Those who share a fate are named together."""
    shared: dict[str, list[str]] = {}
    for who, forecast in known.items():
        if words := _fate_words(forecast.fate):
            shared.setdefault(", ".join(words), []).append(fight.combatants[who].name)
    return _few(
        [f"{listed(_few(names))}{' each' * (len(names) > 1)} {words}" for words, names in shared.items()]
    )


def _speaking_words(
    drafter: Drafter, viewer: Viewer, known: dict[str, Forecast], aims: dict[int, str]
) -> str:
    odds = BoardOdds(drafter.fight, drafter.plan, viewer, speaking=True)
    better = {who: each for who in known if isinstance(each := odds.against(who), Forecast)}
    if better == known:
        return ""
    risks = (better[who].risks.get(index) for index, who in aims.items() if who in better)
    hits = ", ".join(_few([percent(each.hits) for each in risks if each]))
    return f"Speaking first: {'; '.join([f'hits {hits}', *_fates(drafter.fight, better)])}."


def outlook(drafter: Drafter, viewer: Viewer, may_speak: bool) -> Outlook:
    fight, plan = drafter.fight, drafter.plan
    if fight.rules.odds == "off" or not plan.steps:
        return Outlook()
    odds = BoardOdds(fight, plan, viewer)
    # Harm to one's own side is the last thing to leave out.
    targets = sorted(odds.targets, key=lambda who: fight.combatants[who].opposes(plan.who))
    forecasts = {who: odds.against(who) for who in targets}
    known = {who: each for who, each in forecasts.items() if isinstance(each, Forecast)}
    aims = {deed.index: deed.target for deed in plan.deeds if deed.effect in ("attack", "target")}
    made = Outlook({each: _action_words(odds, each, forecasts.get(aims.get(each, ""))) for each in odds.raw})
    notes = []
    if known:
        names = listed(_few([fight.combatants[who].name for who in known]))
        spared = " or lose a spell" * any(each.fate.breaks for each in known.values())
        made.board = ("; ".join(_fates(fight, known)) or f"{names} can't fall{spared} to this") + "."
        made.speaking = _speaking_words(drafter, viewer, known, aims) if may_speak else ""
        used = tuple(sorted({each for forecast in known.values() for each in forecast.defences}))
        whom = names if len(known) == 1 else "each"
        notes.append(f"If you act first, and {whom} stays put and {_DEFENCES[used]}.")
    withheld: dict[Withheld, list[str]] = {}
    for who, each in forecasts.items():
        if not isinstance(each, Forecast):
            withheld.setdefault(each, []).append(fight.combatants[who].name)
    made.notes = " ".join([*notes, *(_withheld_words(*each) for each in withheld.items())])
    return made


def defence_words(fight: Fight, prompt: Prompt, viewer: Viewer) -> tuple[dict[str, list[str]], str]:
    """The lines under each answer, or why there are none."""
    odds = {} if fight.rules.odds == "off" else defence_odds(fight, prompt, viewer)
    if isinstance(odds, str):
        return {}, _withheld_words(odds, [fight.combatants[prompt.other].name])
    return {
        choice: [
            f"hit {percent(risk.hits)}",
            *[f"{_span(risk.least, risk.most)} damage"] * bool(risk.hits),
            *[f"halved {percent(risk.halved)}"] * bool(risk.halved),
            *_fate_words(fate),
        ]
        for choice, (risk, fate) in odds.items()
    }, ""
