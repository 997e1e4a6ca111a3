"""What one seat has half done at a Cypher table."""

from msgspec import Struct

from combat.services.cypher import commands
from combat.services.cypher.card import Card, Check
from combat.services.cypher.fight import Fight, Pc
from combat.services.cypher.sheet import Skill
from combat.services.cypher.tactics import plain_check


class Desk(Struct, omit_defaults=True):
    # The PC or NPC whose actions are showing, and which of them is open.
    focus: str = ""
    panel: str = ""
    # Someone else's card, which the GM has taken up.
    held: str = ""
    # By PC.
    modes: dict[str, str] = {}
    # By card.
    checks: dict[str, Check] = {}
    # A PC's skill at one kind of check, as last used.
    skills: dict[str, Skill] = {}

    def cleared_for(self, fight: Fight) -> "Desk":
        self.checks = {card: check for card, check in self.checks.items() if card in fight.cards}
        return self

    def take_up(self, who: str, anchor: str) -> None:
        self.held, self.panel = anchor.removeprefix("card-"), ""
        self.focus = self.focus if anchor else who

    def take_back(self, command: commands.Command) -> None:
        """Make a draft of what a change has sent back."""
        if isinstance(command, commands.Roll):
            self.checks[command.card] = command.check

    def check_for(self, card: Card, pc: Pc) -> Check:
        if card.id in self.checks:
            return self.checks[card.id]
        if card.kind == "defence" and pc.usual_defence != Check():
            return pc.usual_defence
        on_sheet = plain_check(pc, card).skill
        return Check(
            skill=self.skills.get(skill_key(card), on_sheet) if on_sheet == "practiced" else on_sheet
        )


def skill_key(card: Card) -> str:
    what = card.ruling.stat if card.kind == "defence" and card.ruling else card.what
    return f"{card.who}/{card.kind}/{what}"
