"""Standing orders: the answers that a combatant gives without being asked."""

from typing import Literal

from msgspec import Struct

from combat.services.core.resolution import Prompt

Defence = Literal["ask", "dodge", "parry", "dodge, parry", "parry, dodge", "take"]


class StandingOrders(Struct, frozen=True, omit_defaults=True):
    melee: Defence = "ask"
    # Against projectiles and spells.
    ranged: Defence = "ask"
    opportunity: Literal["ask", "strike", "pass"] = "ask"
    lost: Literal["ask", "press on", "let go"] = "ask"
    # Ask all the same, and go by these only when the time runs out.
    ask_first: bool = False

    def choice(self, prompt: Prompt) -> str:
        """Return the answer to give, or "" to ask. If the defence isn't possible, take the blow."""
        if prompt.kind == "defence":
            order: str = self.melee if "melee" in prompt.why.split() else self.ranged
            possible = (each for each in (*order.split(", "), "take") if each in prompt.options)
            return "" if order == "ask" else next(possible)
        if prompt.kind == "opportunity":
            return "" if self.opportunity == "ask" else self.opportunity
        if prompt.kind == "retarget" and self.lost != "ask":
            following = [each for each in prompt.options if each.startswith("follow")]
            return prompt.options[-1] if self.lost == "let go" else (*following, *prompt.options)[0]
        return ""

    def when_time_runs_out(self, prompt: Prompt) -> str:
        """Return the standing order's answer, or else the last option, which never spends anything."""
        return self.choice(prompt) or prompt.options[-1]


FIGHT_ON = StandingOrders("parry, dodge", "dodge, parry", "strike", "press on")
