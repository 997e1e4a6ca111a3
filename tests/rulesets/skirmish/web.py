"""Skirmish's two buttons, and the form that holds them."""

from combat.rulesets.base import WebRuleset
from combat.screens.parts import render
from combat.services.core.commands import Pass

from .ruleset import Skirmish
from .state import Attack


def attack(press, context):
    return Attack(press.text("who"), press.number("round", 1, 10**9), press.text("target"))


def pass_turn(press, context):
    return Pass(press.text("who"), press.number("round", 1, 10**9))


class SkirmishWeb(WebRuleset):
    engine = Skirmish()
    handlers = {"attack": attack, "pass": pass_turn}

    def render_prompt(self, fight, who):
        foes = [(each.id, each.name) for each in fight.standing if each.npc != who.npc]
        return render("skirmish/prompt:prompt", who.id, who.name, fight.round, foes)
