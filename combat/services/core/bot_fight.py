"""The result of one fight between bots."""

from msgspec import Struct

# A fight that lasts longer is a draw.
MOST_ROUNDS = 30


class BotFightResult(Struct, frozen=True):
    # The side that is left standing, or empty for a draw.
    winner: str
    rounds: int
    # Combatants go by id. One who fell and was healed again has still fallen.
    fallen: frozenset[str]
    # How much of each resource, by its name in the game, each has used up.
    spent: dict[str, dict[str, int]]
