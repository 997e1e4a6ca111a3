"""What one seat has half done at a Cypher table."""

from msgspec import Struct

from combat.services.cypher.card import Card, Check
from combat.services.cypher.fight import Fight
from combat.services.cypher.sheet import Skill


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

    def check_for(self, card: Card) -> Check:
        return self.checks.get(card.id) or Check(skill=self.skills.get(skill_key(card), "practiced"))


def skill_key(card: Card) -> str:
    what = card.ruling.stat if card.kind == "defence" and card.ruling else card.what
    return f"{card.who}/{card.kind}/{what}"
