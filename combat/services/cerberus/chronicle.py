"""Events in words, for one seat. Nothing here runs a rule: it only reads what was stored."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from ..ground.terrain import square_name
from ..ruleset import Line, Viewer
from ..working import counted, listed
from . import commands, events
from .fight import Fight, round_and_tick
from .house_rules import HOUSE_RULES
from .phrases import declaration_phrase, wall_name
from .telling import Knowledge, strain_line, tell_blast, tell_blow, tell_healing
from .tick import STOP_BOARD, STOP_MOVE

_MOST_REASONS_TOLD = 3
_DENIALS = {
    "reach": "{b} could move out of reach or sight of {a}",
    "out of area": "{b} could move out of {a}'s area",
    "into area": "{b} could move into {a}'s area",
    "path": "{b} could block {a}'s path",
    "wall": "{b}'s wall could cut off {a}",
}


def knowledge(fight: Fight, viewer: Viewer) -> Knowledge:
    return Knowledge(
        {who: each.name for who, each in fight.combatants.items()},
        tuple(who for who, each in fight.combatants.items() if each.secret and not viewer.may_act_for(who)),
    )


def chronicle(told: Sequence[events.Event], known: Knowledge) -> list[Line]:
    return [line for event in told for line in _tell(event, known)]


def _reasons(contests: Sequence[events.Contest], known: Knowledge) -> tuple[list[str], list[str]]:
    """What is at stake, with those who share a stake named together; and the worst cases behind it."""
    shared: dict[tuple[str, str, str, str], list[events.Contest]] = {}
    for contest in contests:
        shared.setdefault((contest.stake, contest.b, contest.what, contest.victim), []).append(contest)
    reasons, working = [], []
    for (stake, b, what, victim), group in shared.items():
        template = {
            "break": "{a} could break {b}'s {what}",
            "drop": "{a} could drop {b} first",
            "save": "{a} could drop {victim} before {b}'s healing",
            "hinder": "{a} means to hinder {b}",
            "deny": _DENIALS.get(what, ""),
        }[stake]
        a = known.list_of([each.a for each in group])
        reasons.append(template.format(a=a, b=known.names[b], what=what, victim=known.names.get(victim)))
        # A worst case counts every threat, also those of pairs that aren't told here.
        if victim and not known.secret:
            worst, bearable = group[0].worst, group[0].bearable
            bears = f"{what} can bear {bearable} more" if stake == "break" else f"they have {bearable} HP"
            working.append(f"At worst {known.names[victim]} takes {worst}, and {bears}")
    return reasons, working


def _tell_priority(event: events.Priority, known: Knowledge) -> Iterator[Line]:
    if not event.order:
        return
    reasons, working = _reasons(event.contests, known)
    if reasons:
        more = reasons[_MOST_REASONS_TOLD:]
        text = "; ".join(reasons[:_MOST_REASONS_TOLD]) + (f"; and {len(more)} more" if more else "")
        yield Line(f"Order matters: {text}.", "plain", "C11", (*more, *working))
    if event.yielders:
        conceded = [f"Not rolled for: {reason}" for reason in _reasons(event.conceded, known)[0]]
        verb = "yield, and act" if len(event.yielders) > 1 else "yields, and acts"
        yield Line(f"{known.list_of(event.yielders)} {verb} last.", "quiet", "C12", tuple(conceded))
    for who, rolls in event.by_gm.items():
        yield Line(f"The GM has {known.names[who]} {'roll' if rolls else 'not roll'} priority.", "gm", "C12")
    order = f"Order: {', '.join(known.names[who] for who in event.order)}"
    if event.rolls:
        totals = [
            known.names[who] + (f" ({roll.total})" if known.knows(who) else "") for who, roll in event.rolls
        ]
        sums = [known.sum_of(who, roll) for who, roll in event.rolls]
        yield Line(f"Priority: {', '.join(totals)}.", "plain", "C12", (*sums, order))
    elif not (event.contests or event.conceded):
        yield Line("No priority roll: the order can't change the result.", "quiet", "C11", (order,))


def _tell_move(event: events.Moved, known: Knowledge) -> Line:
    name = known.names[event.who]
    if not event.path:
        return Line(f"{name}'s move is stopped before its first step.", "quiet", "G4")
    verb = f"follows {known.names[event.following]}" if event.following else "moves"
    short = ", where the move is cut short" if event.cut_short else ""
    route = " → ".join(map(square_name, (event.start, *event.path)))
    text = f"{name} {verb} {event.feet} ft to {square_name(event.path[-1])}{short}."
    return Line(text, "quiet", "C14" if event.following else "G4", (route,))


def _tell_foiled(event: events.Foiled, known: Knowledge) -> Line:
    name, why = known.names[event.who], event.obstruction
    subject = known.names.get(event.target, "Its aim")
    reason = (
        f"{subject} is out of reach"
        if why.kind == "far" and not known.knows(event.who)
        else why.explain(subject)
    )
    if event.new_target:
        return Line(f"{reason}, so {name} turns on {known.names[event.new_target]}.", "plain", "C14")
    outcome = f"{name} lets it go" if event.let_go else f"{name}'s {event.means} finds nothing"
    return Line(f"{reason}: {outcome}.", "miss", "C14")


def _edit_words(event: events.Edited, known: Knowledge) -> str:
    match edit := event.edit:
        case commands.SetHP():
            numbers = f" from {event.before} to {edit.hp}" if known.knows(edit.who) else ""
            falls = ", and they go down" if event.fell else ""
            return f"sets {known.names[edit.who]}'s HP{numbers}{falls}"
        case commands.PinCover():
            cover = f"{known.names[edit.who]}'s cover"
            return f"pins {cover}: {edit.cover}" if edit.cover else f"leaves {cover} to the map"
        case commands.SetSecret():
            return f"{'closes' if edit.secret else 'opens'} {known.names[edit.who]}'s numbers"
        case commands.NameSpeaker():
            return f"rules that {known.names.get(edit.who, 'nobody')} spoke first"
        case commands.RemoveWall():
            return f"removes the {event.before}"
        case commands.SetHouseRules():
            values = asdict(edit.rules)
            chosen = (f"{rule.label}: {dict(rule.choices)[values[rule.name]]}" for rule in HOUSE_RULES)
            return f"sets the house rules ({'; '.join(chosen)})"
    return ""


def _tell(event: events.Event, known: Knowledge) -> Iterator[Line]:
    names = known.names
    match event:
        case events.TickBegan():
            yield Line("Round {} · Tick {}".format(*round_and_tick(event.tick)), "heading")
            if event.before_refill:
                yield Line("Reserves refill.", "quiet", "C4")
        case events.Declared():
            bonus = "" if event.bonus == "none" else f" ({event.bonus})"
            speaks = f" speaks first{bonus}" if event.bonus else ""
            plan = declaration_phrase(event.declaration, names, event.feet)
            yield Line(f"{names[event.who]}{speaks}: {plan}.", "speech", "C7" if event.bonus else "")
            if event.declaration.forced:
                yield Line(
                    f"The GM allows {names[event.who]}'s declaration, though the rules don't.", "gm", "C9"
                )
        case events.Held():
            yield Line(f"{known.list_of(event.who)} {'hold' if len(event.who) > 1 else 'holds'}.", "speech")
        case events.Priority():
            yield from _tell_priority(event, known)
        case events.SpellBegun():
            working = [f"Level {event.level}", f"It breaks on more than {event.limit} damage"]
            due = "next tick" if event.ticks == 2 else f"in {counted(event.ticks - 1, 'tick')}"
            text = f"{names[event.who]} begins {event.spell}, due {due}."
            yield Line(text, "spell", "C23", tuple(working) if known.knows(event.who) else ())
        case events.SpellLapsed():
            yield Line(f"{names[event.who]} doesn't release {event.spell}, and it is lost.", "miss", "C23")
        case events.SpellHeld():
            yield strain_line(event.who, event.strain, known)
        case events.Moved():
            yield _tell_move(event, known)
        case events.Blow():
            yield from tell_blow(event, known)
        case events.Blast():
            yield from tell_blast(event, known)
        case events.Healed():
            yield from tell_healing(event, known)
        case events.WallRaised():
            yield Line(
                f"{names[event.who]} raises {event.spell} from {wall_name(event.wall)}.", "spell", "C27"
            )
        case events.Narrated():
            deed = f"releases {event.spell}" if event.spell else "acts"
            aims = [f"on {names[event.target]}"] if event.target and event.target != event.hinders else []
            aims += [f"to hinder {names[event.hinders]}"] if event.hinders else []
            text = f"{names[event.who]} {deed} {listed(aims)}".strip() + (
                f": “{event.text}”" if event.text else "."
            )
            yield Line(text, "spell" if event.spell else "plain", "C27")
        case events.Ruled():
            stops = {STOP_MOVE: "can't move", STOP_BOARD: "loses the rest of the tick"}.get(event.choice)
            yield Line(
                f"The GM rules: {f'{names[event.hindered]} {stops}. ' if stops else ''}{event.note}".strip(),
                "gm",
            )
        case events.Foiled():
            yield _tell_foiled(event, known)
        case events.Spared():
            if known.knows(event.who):
                yield Line(f"{names[event.who]} lets {names[event.mover]} pass.", "quiet", "C21")
        case events.Edited():
            if words := _edit_words(event, known):
                yield Line(f"The GM {words}.", "gm")
        case events.Decided():
            yield Line(
                f"Only “{event.side}” is left standing." if event.side else "Nobody is left standing.",
                "grave",
            )
        case events.Unstuck():
            how = (
                "runs the tick again, with the same dice"
                if event.rerun
                else "keeps what happened, and ends the tick"
            )
            yield Line(f"The GM {how}.", "gm")
        case events.Ended():
            yield Line("The fight is over.", "grave")
