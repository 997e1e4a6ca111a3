"""Skirmish: once a round, roll a d20. If it reaches the target's defence, they lose HP."""

from combat.services.core.commands import Adjustment, Pass
from combat.services.core.dice import Dice
from combat.services.core.errors import Refused
from combat.services.core.events import Adjusted
from combat.services.core.interfaces import Animation, Awaited, Line
from combat.services.core.ruleset import Ruleset
from combat.services.core.secrecy import Meter
from combat.services.core.storage import Shared

from .state import Attack, Attacked, Fight, Fighter, Passed, RoundBegan, Sheet


class Skirmish(Ruleset[Fight]):
    name = "skirmish"
    title = "Skirmish"
    sheet_type = Sheet
    state_type = Fight
    command_type = Attack | Pass | Adjustment
    event_type = RoundBegan | Passed | Attacked | Adjusted

    def new_combatant(self, who, sheet, npc):
        return Fighter(id=who, shared_sheet=Shared(sheet), npc=npc, hp=sheet.hp)

    def numbers(self, who):
        return {"hp": Meter(who.hp, who.sheet.hp)}

    def moment(self, fight):
        return fight.round

    def awaited(self, fight):
        return [
            Awaited(f"r{fight.round}/{each.id}", each.id, "act", f"Act for {each.name}", declaring=True)
            for each in fight.to_act
        ]

    def play(self, fight, command, dice):
        who = fight.find(command.who)
        if command.round != fight.round or who not in fight.to_act:
            raise Refused(f"{who.name} can't act now.")
        who.acted_in_round = fight.round
        if isinstance(command, Pass):
            yield Passed(who.id)
            return
        target = fight.find(command.target)
        roll = dice.roll_dice(f"r{fight.round}", who.id, "attack", Dice((20,)))
        damage = who.sheet.damage if roll.total >= target.sheet.defence else 0
        target.hp = max(0, target.hp - damage)
        yield Attacked(who.id, target.id, roll, damage)

    def advance(self, fight):
        if fight.standing and not fight.to_act:
            fight.round += 1
            yield RoundBegan(fight.round)

    def narrate_event(self, event, known):
        names = known.names
        match event:
            case RoundBegan(round):
                yield Line(f"Round {round}", "heading")
            case Passed(who):
                yield Line(f"{names[who]} passes.", "speech")
            case Attacked(who, target, roll, 0):
                yield known.roll_line(f"{names[who]} misses {names[target]}.", "miss", who, roll)
            case Attacked(who, target, roll, damage):
                text = f"{names[who]} hits {names[target]} for {damage}."
                yield known.roll_line(text, "hit", who, roll, Animation("hurt", target, amount=damage))

    def damage_dealer(self, event):
        return event.who if isinstance(event, Attacked) else None
