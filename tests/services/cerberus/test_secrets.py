"""What a player or a spectator is shown doesn't depend on what they may not know."""

from random import Random

from msgspec.structs import replace

from combat.services.cerberus import commands, events
from combat.services.cerberus.combatant_view import combatant_views
from combat.services.cerberus.declaration import HOLD
from combat.services.cerberus.sheet import Reserves
from combat.services.core.interfaces import GM, SPECTATOR
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import Source
from combat.services.core.rolls import Die, Modifier, add_up
from combat.services.core.storage import Shared
from tests.support.cerberus.random_fights import CERBERUS

from .driver import player

OUTSIDERS = (SPECTATOR, player("id0"))
OTHER_ROLL = add_up([Die("", 97, 96)], [Modifier("other", 95)])


def lines_for(viewer, emitted, fight):
    return CERBERUS.narrate(emitted, build_knowledge(fight.secrets, viewer))


def test_a_sealed_declaration_shows_only_that_it_was_made(turns):
    for before, _, command, actor, _, outcome in turns:
        after = outcome.state
        if not isinstance(command, commands.Declare) or after.open or after.tick > before.tick:
            continue
        if command.who in (before.speaker, after.speaker):
            continue
        twin = CERBERUS.decide(before, replace(command, declaration=HOLD), actor, Source(Random(0)))
        for viewer in (each for each in OUTSIDERS if not each.may_act_for(command.who)):
            assert combatant_views(twin.state, viewer) == combatant_views(after, viewer)
            assert lines_for(viewer, twin.events, twin.state) == lines_for(viewer, outcome.events, after)


def _with_other_numbers(who):
    """HP and the damage against spells keep their proportions, which are shown in quarters."""
    sheet = replace(
        who.sheet,
        hp=who.sheet.hp * 4,
        level=40,
        dexterity=41,
        strength=42,
        dr=43,
        speed=45,
        shield_level=46,
        reserves=Reserves(47, 47, 47, 47),
        spell_slots=48,
        weapons=(),
        feats=(),
        spells=(),
    )
    limits = sheet.spell_limit, max(1, who.sheet.spell_limit)
    casting = tuple(replace(each, damage=each.damage * limits[0] // limits[1]) for each in who.casting)
    return replace(
        who,
        shared_sheet=Shared(sheet),
        hp=who.hp * 4,
        left=Reserves(),
        spell_slots=1,
        free_slots=9,
        casting=casting,
    )


def test_views_do_not_depend_on_a_secret_npcs_numbers(turns):
    for turn in turns:
        fight, twin = turn.before, turn.before.copy()
        secret = {who.id: _with_other_numbers(who) for who in fight.combatants.values() if who.secret}
        twin.combatants.update(secret)
        for viewer in OUTSIDERS:
            assert combatant_views(twin, viewer) == combatant_views(fight, viewer)
        assert (combatant_views(twin, GM) != combatant_views(fight, GM)) == bool(secret)


def _other_spell_damage(strain):
    return replace(strain, damage=91, limit=92)


def _other_harm(harm, dealer, secret):
    if harm and harm.who in secret:
        strains = tuple(map(_other_spell_damage, harm.spells))
        return replace(
            harm, dealt=90, dr=OTHER_ROLL.modifiers, before=93, after=harm.after and 94, spells=strains
        )
    return replace(harm, dealt=90) if harm and dealer in secret else harm


def _scrambled(event, secret):
    """The event with other values for all of a secret NPC's numbers. Damage taken is public."""

    def roll_of(who, roll):
        return OTHER_ROLL if roll and who in secret else roll

    match event:
        case events.Priority():
            contests = tuple(replace(each, worst=88, bearable=89) for each in event.contests)
            return replace(
                event, contests=contests, rolls=tuple((who, roll_of(who, roll)) for who, roll in event.rolls)
            )
        case events.Blow(attacker=attacker, duel=duel):
            if duel:
                duel = replace(
                    duel, attack=roll_of(attacker, duel.attack), against=roll_of(event.target, duel.against)
                )
            return replace(
                event,
                duel=duel,
                damage=roll_of(attacker, event.damage),
                harm=_other_harm(event.harm, attacker, secret),
            )
        case events.AreaReleased():
            harms = tuple(_other_harm(harm, event.who, secret) for harm in event.harms)
            return replace(event, damage=roll_of(event.who, event.damage), harms=harms)
        case events.Healed() if event.target in secret:
            return replace(event, roll=OTHER_ROLL, before=event.before and 86, after=event.after and 87)
        case events.Healed():
            return replace(event, roll=roll_of(event.who, event.roll))
        case events.SpellBegun() if event.who in secret:
            return replace(event, level=84, limit=85)
        case events.SpellHeld() if event.who in secret:
            return replace(event, spell_damage=_other_spell_damage(event.spell_damage))
        case events.TargetLost() if event.who in secret:
            return replace(event, obstruction=replace(event.obstruction, limit=83))
        case events.Edited(edit=commands.SetHP() as edit) if edit.who in secret:
            return replace(event, edit=replace(edit, hp=81), before=82)
    return event


def test_the_chronicle_does_not_depend_on_a_secret_npcs_numbers(turns):
    fight = turns[0].before
    secret = [who.id for who in fight.combatants.values() if who.secret]
    emitted = [event for turn in turns for event in turn.outcome.events]
    twin = [_scrambled(event, secret) for event in emitted]
    for viewer in OUTSIDERS:
        assert lines_for(viewer, twin, fight) == lines_for(viewer, emitted, fight)
    assert (lines_for(GM, twin, fight) == lines_for(GM, emitted, fight)) == (twin == emitted)
