"""How the files in `0.1-secrets/` were made, by the code of release 0.1: fights whose secrets it gave away.

Like those of `make.py`, they are never regenerated.
"""

import re

from .make import main


def _warehouse():
    from tests.support.tables import play_to_dodge_prompt, warehouse

    game = warehouse()
    game.gm.do("secrecy", who="Maelis", shows="none")
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("hp", who="Brant", hp=77, reason="A poisoned flask")
    game.gm.do("call", ticked="Séra", what="noticing", secret=1)
    game.gm.undo()
    game.sera.do("post", text="/secret 2+3 # a hunch")
    game.gm.do("post", voice="Maelis", text="Leave now.")
    game.gm.do("post", voice="Brant", text="Who goes there?")
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.change("Dodged, 30 against 22", "Maelis's d20 for duel", 8)
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("hide", who="Brant", on=0)
    return game


def _ford():
    from tests.support.tables import ford

    game = ford()
    game.ysolde.do("attack", who="Ysolde", target="Raider 1")
    game.gm.do("rule", card=game.card, stat="might")
    game.ysolde.do("roll", card=game.card)
    game.ysolde.do("accept", card=(card := game.card))
    game.gm.do(
        "narrate", entry=re.search(r"narrate\?entry=([\w-]+)", game.gm.html)[1], card=card, text="He reels."
    )
    game.tam.do("attack", who="Tam", target="Raider 1")
    game.gm.do("rule", card=game.card, stat="speed")
    game.gm.do("mask", who="Raider 1", mask="A shape")
    return game


if __name__ == "__main__":
    main({"warehouse": _warehouse, "ford": _ford})
