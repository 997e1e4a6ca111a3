"""The tally of a simulation, as a verdict, as charts and as plain text."""

from markupsafe import Markup

from combat.services.core.interfaces import MOST_ROUNDS
from combat.services.core.names import side_name
from combat.services.core.simulation import Tally

from .charts import Bar, bars, columns

# With the least share of wins that earns each.
_VERDICTS = (
    (0.95, "The party should win"),
    (0.75, "The party is favoured"),
    (0.6, "The party has the edge"),
    (0.4, "It could go either way"),
    (0.15, "The odds are against the party"),
    (0, "The party will very likely lose"),
)
_WIDEST_INTERVAL = 0.35


def percent(share: float) -> str:
    """Format a share. Only what never or always happened is 0% or 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def verdict(tally: Tally) -> str:
    low, high = tally.interval
    if high - low > _WIDEST_INTERVAL:
        return "Too few fights to tell"
    if tally.draws * 2 > tally.runs:
        return "Most fights end with no winner"
    decided = tally.wins[tally.party] / (tally.runs - tally.draws)
    return next(words for least, words in _VERDICTS if decided >= least)


def findings(tally: Tally) -> list[str]:
    low, high = tally.interval
    party = [each for each in tally.fighters.values() if each.side == tally.party]
    most_at_risk = max(party, key=lambda each: each.fell)
    falls = percent(most_at_risk.fell / tally.runs)
    sentences = [
        f"The party won {tally.wins[tally.party]:,} of {tally.runs:,}, or {percent(tally.share)}. "
        f"With 95% confidence, its chance is between {low:.1%} and {high:.1%}.",
        f"A fight took {tally.mean_rounds:.1f} rounds on average.",
        f"{most_at_risk.name} is most at risk, and fell in {falls} of the fights."
        if most_at_risk.fell
        else "Nobody in the party ever fell.",
    ]
    if tally.draws:
        sentences.append(
            f"In {tally.draws:,}, nobody was left standing or nobody had won after {MOST_ROUNDS} rounds."
        )
    return sentences


def _share(tally: Tally, label: str, count: int, side: str) -> Bar:
    share = count / tally.runs
    return Bar(label, share, percent(share), side=list(tally.wins).index(side) if side else 3)


def _wins(tally: Tally) -> list[Bar]:
    low, high = tally.interval
    text = f"{percent(tally.share)} ({100 * low:.1f}–{high:.1%})"
    rows = [Bar(side_name(tally.party), tally.share, text, (low, high))]
    others = [side for side in tally.wins if side != tally.party]
    rows += [_share(tally, side_name(side), tally.wins[side], side) for side in others]
    return [*rows, _share(tally, "No winner", tally.draws, "")] if tally.draws else rows


def _rounds(tally: Tally) -> list[Bar]:
    lengths = range(min(tally.rounds), max(tally.rounds) + 1)
    return [_share(tally, str(each), tally.rounds.get(each, 0), tally.party) for each in lengths]


def _falls(tally: Tally) -> list[Bar]:
    return [_share(tally, each.name, each.fell, each.side) for each in tally.fighters.values()]


def _spending(tally: Tally) -> dict[str, list[Bar]]:
    by_resource: dict[str, list[Bar]] = {}
    for each in tally.fighters.values():
        for resource, total in sorted(each.spent.items()):
            if mean := total / tally.runs:
                text = "<0.1" if mean < 0.1 else f"{mean:.1f}"
                bar = Bar(each.name, mean, text, side=list(tally.wins).index(each.side))
                by_resource.setdefault(resource, []).append(bar)
    return by_resource


def outcome_charts(tally: Tally) -> list[Markup]:
    return [
        bars("Who wins", _wins(tally), most=1),
        columns("How long it takes", "Rounds", _rounds(tally)),
        bars("Chance to fall", _falls(tally), most=1),
    ]


def spending_charts(tally: Tally) -> list[Markup]:
    """Return a chart for each resource, all on one scale, so that a trifle doesn't fill its bar."""
    spending = _spending(tally)
    most = max((row.value for rows in spending.values() for row in rows), default=0)
    return [bars(resource, rows, most) for resource, rows in spending.items()]


def format_as_text(tally: Tally) -> str:
    tables = {"Who wins": _wins(tally), "Rounds": _rounds(tally), "Chance to fall": _falls(tally)}
    tables |= {f"Spent in an average fight: {name}": rows for name, rows in _spending(tally).items()}
    lines = [f"{verdict(tally)}.", *findings(tally)]
    for title, rows in tables.items():
        width = max(len(row.label) for row in rows)
        lines += ["", title, *(f"  {row.label:{width}}  {row.text}" for row in rows)]
    return "\n".join(lines)
