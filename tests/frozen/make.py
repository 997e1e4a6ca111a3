"""How the files in `0.1/` were made: `python -m tests.frozen.make FOLDER`.

They are NEVER regenerated or edited: they stand for what people have on their disks. If a test of them
fails, mend the code or add a migration. To cover new stored data, freeze a new folder beside them.
"""

import json
import lzma
import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import django


def _next_fight(game, name):
    """A prepared encounter has no scripted dice, so it is started and left for a fight that has."""
    from combat.live import journal
    from tests.support.tables import scene_file

    game.play(scene_file(name))
    journal.begin(game.table, game.gm.seat, json.dumps(scene_file(name)).encode(), secret=False)


def _warehouse():
    """Old fights, and then one that asks whether Maelis dodges, after an answer was undone."""
    from PIL import Image

    from combat.models import Notes, Picture
    from combat.pictures import reencode
    from tests.support.tables import play_to_dodge_prompt, warehouse

    game, drawn = warehouse(), BytesIO()
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.change("Dodged, 30 against 22", "Maelis's d20 for duel", 8)
    game.gm.undo()
    game.gm.do("end")
    _next_fight(game, "warehouse")
    game.sera.do("post", voice="Séra", text="Loose **arrows**!")
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    game.gm.undo()
    Image.new("RGB", (8, 6), "red").save(drawn, "PNG")
    picture = Picture.objects.create(campaign=game.campaign, **vars(reencode(drawn.getvalue(), 8)))
    game.campaign.characters.filter(name="Séra").update(portrait=picture)
    Notes.objects.create(campaign=game.campaign, text="The butler did it.")
    return game


def _drafts():
    """In secret, the second tick is half declared: Osseur's charge is only a draft."""
    from tests.support.tables import play_to_dodge_prompt, warehouse

    game = warehouse(secret=True)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.osseur.tap("Osseur", 13, 4)
    game.sera.do("repeat", who="Séra")
    game.sera.do("declare", who="Séra")
    return game


def _ford():
    """Old fights, and then one with two open cards: an attack that is rolled, and an intrusion."""
    from tests.support.tables import ford

    def roll_at(target):
        game.ysolde.do("attack", who="Ysolde", target=target, text="I wade in.")
        game.gm.do("rule", card=game.card, stat="might")
        game.ysolde.do("roll", card=game.card)

    game = ford()
    roll_at("Raider 1")
    game.ysolde.do("accept", card=game.card)
    _next_fight(game, "ford")
    game.gm.do("scene", text="Mist on the water.")
    game.gm.do("number", who="Reaver", number="health", value="1")
    game.gm.undo()
    roll_at("Raider 1")
    game.gm.do("intrude", target="Tam", text="The bank gives way.")
    return game


def freeze(folder, makers):
    from django.conf import settings
    from django.core.management import call_command

    from combat.ops import data_folder
    from combat.ops.backups.databases import snapshot
    from tests.support.tables import SeatClient

    data_folder.prepare()
    call_command("migrate", verbosity=0)
    games = {name: make() for name, make in makers.items()}
    tables = {}
    for name, game in games.items():
        sitters = {role: each for role, each in vars(game).items() if isinstance(each, SeatClient)}
        seats = {role: [each.seat.pk, each.client.session.session_key] for role, each in sitters.items()}
        tables[name] = {"key": game.campaign.key, "seats": seats}
    folder.mkdir()
    site = {"secret_key": settings.SECRET_KEY, "tables": tables}
    (folder / "site.json").write_text(json.dumps(site, indent=1) + "\n")
    snapshot(copy := settings.DATA_DIR / "copy")
    (folder / "ticktable.sqlite3.xz").write_bytes(lzma.compress(copy.read_bytes()))
    call_command("backup", folder / "backup.zip")
    for name in ("warehouse", "ford"):
        (folder / f"{name}.zip").write_bytes(games[name].gm.client.get(f"{games[name].url}export").content)


def main(makers):
    from tests.support.servers import site_environment

    with tempfile.TemporaryDirectory() as scratch:
        variables = site_environment(
            TICKTABLE_DATA=scratch,
            TICKTABLE_SECRET_KEY="frozen, public, and for tests only: never use this key on a real site",
            TICKTABLE_SCRIPTED_DICE="1",
            TICKTABLE_ALLOWED_HOSTS="testserver",
        )
        os.environ.clear()
        os.environ.update(variables)
        django.setup()
        freeze(Path(sys.argv[1]), makers)


if __name__ == "__main__":
    main({"warehouse": _warehouse, "drafts": _drafts, "ford": _ford})
