"""Commands in, a new fight and its events out."""

from msgspec.structs import replace

from ..errors import Forbidden, Refused
from ..resolution import Source
from ..ruleset import Awaited, Outcome, Viewer
from ..working import listed
from . import commands, edits, events, exchange, respite, rounds
from .card import Card
from .fight import Fight, Npc
from .outlook import usual_roll

_ASKS = {
    "attack": "{who}'s attack on {npcs}",
    "defence": "{who}'s defence",
    "check": "{who}'s check",
    "initiative": "{who}'s initiative",
    "recovery": "{who}'s recovery",
    "intrusion": "the intrusion on {who}",
    "proposal": "{who}'s player intrusion",
}
_VERBS = {"ruling": "Rule on", "check": "Roll", "rolled": "Finish", "offered": "Answer"}


def card_name(fight: Fight, card: Card) -> str:
    return _ASKS[card.kind].format(
        who=fight.pcs[card.who].name, npcs=listed(fight.npcs[who].name for who in card.npcs)
    )


def awaited(fight: Fight) -> list[Awaited]:
    waiting = [
        Awaited(
            f"{card.id}/{card.step}",
            "" if card.step == "ruling" else card.who,
            card.step,
            f"{_VERBS[card.step]} {card_name(fight, card)}",
            f"card-{card.id}",
        )
        for card in fight.cards.values()
    ]
    acting = rounds.to_act(fight)
    if acting and isinstance(acting[0], Npc):
        return [*waiting, Awaited(f"r{fight.round}/npcs", "", "npcs", "Play the NPCs")]
    return waiting + [
        Awaited(f"r{fight.round}/{pc.id}", pc.id, "act", f"Take {pc.name}'s action") for pc in acting
    ]


def _check_seat(fight: Fight, command: commands.Command, actor: Viewer) -> None:
    if isinstance(command, commands.ByPlayer):
        who = command.who
    elif isinstance(command, commands.Reroll):
        who = command.payer
    elif isinstance(command, commands.OnCard):
        card = fight.card(command.card)
        who = "" if isinstance(command, commands.Settle) and card.step == "ruling" else card.who
    else:
        who = ""
    if not actor.may_act_for(who):
        raise Forbidden("That isn't your character." if who else "Only the GM can do that.")


def decide(
    before: Fight, command: commands.Command, actor: Viewer, source: Source
) -> Outcome[Fight, events.Event]:
    _check_seat(before, command, actor)
    fight = before.copy()
    told = _play(fight, command, actor, source)
    # A roll that was paid for with a PC's last points still lands.
    for card in [
        each for each in fight.cards.values() if not fight.pcs[each.who].standing and not each.attempt
    ]:
        told.append(events.Withdrawn(fight.cards.pop(card.id)))
    if rounds.round_is_over(fight):
        told += rounds.next_round(fight)
    return Outcome(fight, told)


def _defended(fight: Fight, told: exchange.Told, source: Source) -> exchange.Told:
    """Plays the new defences of those who have left a standing order."""
    for card in [event.card for event in told if isinstance(event, events.Opened)]:
        if fight.pcs[card.who].defends_alone and (roll := usual_roll(fight, card)):
            told += exchange.roll(fight, roll, source)
            told += exchange.accept(fight, commands.Accept(card.id)) if card.id in fight.cards else []
    return told


def _onslaught(fight: Fight, command: commands.Onslaught, source: Source) -> exchange.Told:
    """Leaves out an attack by or on someone who has fallen since, to a standing order or through a change."""
    rounds.check_round(fight, command.round)
    told: exchange.Told = []
    for attack in command.attacks:
        if all(fight.find(who).standing for who in (attack.npc, *attack.targets)):
            told += _defended(fight, exchange.assail(fight, attack, f"-{attack.npc}"), source)
    return told


def _play(fight: Fight, command: commands.Command, actor: Viewer, source: Source) -> exchange.Told:
    match command:
        case commands.Attack():
            return exchange.attack(fight, command)
        case commands.Try():
            return exchange.attempt(fight, command, source)
        case commands.Rule():
            return exchange.rule(fight, command)
        case commands.Retarget():
            return exchange.retarget(fight, command)
        case commands.Roll():
            return exchange.roll(fight, command, source)
        case commands.Reroll():
            return exchange.reroll(fight, command, source)
        case commands.Accept():
            return exchange.accept(fight, command)
        case commands.Withdraw():
            return exchange.withdraw(fight, command, actor.gm)
        case commands.Assail():
            return _defended(fight, exchange.assail(fight, command), source)
        case commands.Onslaught():
            return _onslaught(fight, command, source)
        case commands.Deal():
            return edits.deal(fight, command, source)
        case commands.SecretRoll():
            return edits.roll_in_secret(fight, command, source)
        case commands.SetOrders():
            pc = fight.pc(command.who)
            pc.usual_defence, pc.defends_alone = replace(command.defence, damage_effort=0), command.alone
            return []
        case commands.CallFor():
            return exchange.call_for(fight, command)
        case commands.Help():
            return respite.help_other(fight, command)
        case commands.Recover():
            return respite.recover(fight, command, source)
        case commands.Share():
            return respite.share(fight, command)
        case commands.Intrude():
            return respite.intrude(fight, command)
        case commands.Propose():
            return respite.propose(fight, command)
        case commands.Settle():
            return respite.settle(fight, command)
        case commands.Pass():
            rounds.check_round(fight, command.round)
            rounds.spend_action(fight, fight.pc(command.who))
            return [events.Passed(command.who), *rounds.expire(fight.pcs[command.who], "action")]
        case commands.Place():
            if not (fight.terrain and fight.terrain.value.holds(command.at)):
                raise Refused("That is off the map.")
            fight.find(command.who).at = command.at
            unseen = command.who in fight.npcs and fight.npcs[command.who].hidden
            return [] if unseen else [events.Moved(command.who, command.at)]
        case commands.SetScene():
            return [] if fight.ended else rounds.set_scene(fight, command.card, command.npcs_act)
        case commands.NpcsAct():
            rounds.check_round(fight, command.round)
            return [event for who in command.npcs for event in rounds.npc_acts(fight.npc(who))[1]]
        case commands.NextRound():
            rounds.check_round(fight, command.round)
            return rounds.next_round(fight)
        case commands.End():
            return rounds.end(fight)
    return [edits.apply(fight, command)]
