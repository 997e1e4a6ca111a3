"""What a seat can begin: a PC's action, or for the GM an NPC's attack and the rest."""

from combat.forms.cypher.desk import Desk
from combat.forms.orders import Sitting
from combat.services.cypher import rounds
from combat.services.cypher.effects import STUNNED, usual_chips
from combat.services.cypher.fight import DEBILITATED, RECOVERIES, Fight, Npc, Pc
from combat.services.cypher.telling import chip_name
from combat.services.cypher.view import Figure, mode_facts, range_band

from ..parts import render

_GM_PANELS_ON_PCS = ("call", "intrude", "hazard")


def chip_names(kind: str, ranged: bool = False) -> list[str]:
    return [chip_name(chip) for chip in usual_chips(kind, ranged)]


class Actions:
    def __init__(self, sitting: Sitting, seen: list[Figure]) -> None:
        self._fight: Fight = sitting.running.state
        self._desk: Desk = sitting.desk
        self._viewer, self._seen = sitting.viewer, {each.id: each for each in seen}
        viewer, fight = self._viewer, self._fight
        mine = [each for each in fight.everyone if each.standing and viewer.may_act_for(each.id)]
        mine = [each for each in mine if viewer.gm or isinstance(each, Pc)]
        due = [each for each in (*rounds.to_act(fight), *mine) if each.id in viewer.plays and each in mine]
        due.sort(key=lambda each: each.acted)
        who = next((each for each in mine if each.id == self._desk.focus), due[0] if due else None)
        self._idle = sum(npc.in_play and not npc.acted for npc in fight.npcs.values())
        self.figure = self._seen[who.id] if who else None
        self.parts: dict[str, str] = {}
        if viewer.gm or who:
            tabs = [(each.id, each.sheet.name, each.acted, each.id in viewer.plays) for each in mine]
            self.parts = {
                "actions": render(
                    "cypher/actions:actions",
                    tabs,
                    who and who.id,
                    viewer.gm,
                    0 if fight.ended else fight.round,
                    self._idle,
                ),
                "action": self._panel(who),
            }

    def _pcs(self, but: str = "") -> list[tuple[str, str, str]]:
        origin = self.figure.at if self.figure else None
        pcs = (pc for pc in self._fight.pcs.values() if pc.standing and pc.id != but)
        return [(pc.id, pc.name, range_band(self._fight, origin, pc.at)) for pc in pcs]

    def _panel(self, who: Pc | Npc | None) -> str:
        fight, panel = self._fight, self._desk.panel
        if self._viewer.gm and panel == "scene":
            fresh = not fight.ended and not any(each.acted for each in fight.everyone) and fight.round == 1
            return render("cypher/gm:scene", fresh)
        if self._viewer.gm and panel in _GM_PANELS_ON_PCS:
            return render(f"cypher/gm:{panel}", self._pcs())
        if who is None:
            return render("cypher/actions:nobody")
        if panel == "move":
            return render("cypher/actions:move", who.id, who.name)
        if isinstance(who, Npc):
            usual = who.sheet.level, who.sheet.usual_damage
            moment = 0 if fight.ended else fight.round
            arguments = who.id, who.sheet.name, usual, who.has(STUNNED), self._pcs(), chip_names("defence")
            return render("cypher/gm:npc", *arguments, moment, fight.terrain is not None, self._idle)
        return self._pc_panel(who, panel)

    def _pc_panel(self, pc: Pc, panel: str) -> str:
        fight = self._fight
        if panel == "check":
            abilities = [(each.name, f"{each.cost} {each.stat.capitalize()}") for each in pc.sheet.abilities]
            return render(
                "cypher/actions:check", pc.id, abilities, chip_names("check"), not (fight.ended or pc.acted)
            )
        if panel == "help":
            return render("cypher/actions:help", pc.id, self._pcs(but=pc.id))
        if panel == "recover" and pc.recoveries < len(RECOVERIES):
            bonus = pc.sheet.tier + pc.sheet.recovery_bonus
            return render("cypher/actions:recover", pc.id, RECOVERIES[pc.recoveries], bonus, pc.real_dice)
        if panel == "propose":
            return render("cypher/actions:propose", pc.id)
        mode = pc.sheet.mode(self._desk.modes.get(pc.id, "")) or pc.sheet.mode("")
        targets = [
            (
                each.id,
                each.name,
                ", ".join(filter(None, [*self._health(each), range_band(fight, pc.at, each.at)])),
            )
            for each in self._seen.values()
            if each.npc and each.standing
        ]
        attack = None
        if mode and targets and not pc.acted and pc.track < DEBILITATED:
            modes = [(each.name, mode_facts(each)) for each in pc.sheet.attacks]
            attack = modes, mode.name, mode.area, targets, chip_names("attack", mode.ranged)
        moment = 0 if fight.ended else fight.round
        return render("cypher/actions:pc", self._seen[pc.id], attack, moment, fight.terrain is not None)

    def _health(self, npc: Figure) -> list[str]:
        return [f"{pool.points} Health" for pool in npc.pools if pool.exact]
