"""The numbers of a check: its difficulty, its price and its outcome (Y5 to Y8, Y10)."""

from combat.services.core.rolls import Modifier, Modifiers, total

from .card import Attempt, Card, Check, Ruling, TargetDifficulty
from .effects import PRONE
from .fight import DEBILITATED, IMPAIRED, Fight, Npc, Pc
from .sheet import SKILL_STEPS, task_name

MOST_EFFORT_TO_EASE = 6
TARGET_PER_STEP = 3
_BONUS_PER_ASSET = 3


def _without_zeros(*parts: Modifier) -> Modifiers:
    return tuple(part for part in parts if part.value)


def task_of(card: Card) -> str:
    """Return the name of the skill that applies to a card's check."""
    return task_name(f"{card.ruling.stat} defence" if card.kind == "defence" and card.ruling else card.what)


def easing_by(npc: Npc) -> Modifiers:
    """Return the steps by which an NPC's conditions ease attacks on it and defences against it (Y15)."""
    return tuple(Modifier(f"foe {each.name}", -each.hinders) for each in npc.conditions if each.hinders)


def price(pc: Pc, card: Card, ruling: Ruling, levels: int) -> Modifiers:
    parts = _without_zeros(
        Modifier(f"Effort {levels}", 2 * levels + 1 if levels else 0),
        Modifier("impaired", levels if pc.track >= IMPAIRED else 0),
        Modifier("armor", levels * pc.sheet.armor_cost if ruling.stat == "speed" else 0),
        Modifier(card.what, card.ability_cost),
    )
    return (*parts, *_without_zeros(Modifier("Edge", -pc.sheet.edge[ruling.stat]))) if parts else ()


def _own_steps(fight: Fight, pc: Pc, card: Card, ruling: Ruling, check: Check) -> Modifiers:
    """Return the modifiers that are the same against every target."""
    assets = check.assets + max(0, check.bonus) // _BONUS_PER_ASSET
    assets += sum(chip.assets for chip in ruling.chips) + sum(each.assets for each in pc.conditions)
    cap = fight.rules.asset_cap
    capped = cap is not None and assets > cap
    # What the GM has named in the ruling doesn't count twice.
    named = {chip.name for chip in ruling.chips}
    return _without_zeros(
        Modifier("hindrances", ruling.hindrances),
        *(Modifier(chip.name, chip.steps) for chip in ruling.chips),
        *(Modifier(each.name, each.hinders) for each in pc.conditions if each.name not in named),
        *card.easing,
        Modifier("light weapon", -1 if card.mode and card.mode.weight == "light" else 0),
        Modifier(card.what, -card.mode.eased if card.mode else 0),
        Modifier(check.skill, -SKILL_STEPS[check.skill]),
        Modifier(f"assets, of {assets}" if capped else "assets", -(cap or 0) if capped else -assets),
        Modifier("Effort", -min(check.effort, MOST_EFFORT_TO_EASE)),
        Modifier("eased", -check.eased),
    )


def _against(fight: Fight, card: Card, ruling: Ruling, npc: Npc | None, own: Modifiers) -> TargetDifficulty:
    base = ruling.difficulty
    if base is None and npc:
        base = npc.sheet.difficulty_to_hit if card.kind == "attack" else npc.sheet.level
    if base is None:
        return TargetDifficulty("", own, None)
    if card.mode and npc and npc.has(PRONE) and all(chip.name != "prone target" for chip in ruling.chips):
        own = (Modifier("prone target", 1 if card.mode.ranged else -1), *own)
    if card.mode and npc and fight.is_second_edition:
        own = (*easing_by(npc), *own)
    steps = (Modifier("base", base), *own)
    return TargetDifficulty(npc.id if npc else "", steps, max(0, total(steps)))


def work_out(fight: Fight, card: Card, ruling: Ruling, check: Check) -> Attempt:
    """Return the check's difficulties and cost as of now. The form shows them, and the roll uses them."""
    pc = fight.pcs[card.who]
    own = _own_steps(fight, pc, card, ruling, check)
    npcs = [fight.npcs[who] for who in card.npcs if card.kind != "attack" or fight.npcs[who].standing]
    parts = price(pc, card, ruling, check.effort + check.damage_effort)
    opponents: list[Npc | None] = [*npcs] if card.npcs else [None]
    against = tuple(_against(fight, card, ruling, npc, own) for npc in opponents)
    die_bonus = check.bonus % _BONUS_PER_ASSET if check.bonus > 0 else check.bonus
    return Attempt(check, parts, max(0, total(parts)), pc.track >= IMPAIRED, die_bonus, against)


def why_not(fight: Fight, card: Card, ruling: Ruling, attempt: Attempt) -> str:
    """Return why the check can't be made, or "" if it can."""
    pc, check = fight.pcs[card.who], attempt.check
    levels = check.effort + check.damage_effort
    if not attempt.against:
        fate = "left or gone down" if any(fight.npcs[who].gone for who in card.npcs) else "fallen"
        return f"Every target has {fate}. Pick another, or withdraw the card."
    if pc.track >= DEBILITATED and card.kind == "attack":
        return f"{pc.name} is debilitated, and can't attack. Withdraw the card."
    if pc.track >= DEBILITATED and levels:
        return f"{pc.name} is debilitated, and can't use Effort."
    if levels > pc.sheet.effort:
        return f"That is {levels} levels of Effort, and {pc.name}'s Effort is {pc.sheet.effort}."
    if check.damage_effort and card.kind != "attack":
        return "Only an attack can use Effort for damage."
    if attempt.cost > pc.pools[ruling.stat]:
        pool = f"{pc.pools[ruling.stat]} {ruling.stat.capitalize()}"
        return f"That costs {attempt.cost}, and {pc.name} has {pool}."
    return ""


def needs_roll(attempt: Attempt, against: TargetDifficulty) -> bool:
    return against.difficulty is None or 0 < TARGET_PER_STEP * against.difficulty <= 20 + attempt.die_bonus


def succeeds(attempt: Attempt, against: TargetDifficulty, natural: int) -> bool:
    if against.success is not None:
        return bool(against.success)
    if against.difficulty == 0:
        return True
    return natural > 1 and natural + attempt.die_bonus >= TARGET_PER_STEP * (against.difficulty or 0)


def difficulty_beaten(attempt: Attempt, natural: int) -> int:
    """Return the highest difficulty that a check with none set would have passed."""
    rolled = max(0, natural + attempt.die_bonus) // TARGET_PER_STEP if natural > 1 else 0
    return max(0, rolled - total(attempt.against[0].steps))
