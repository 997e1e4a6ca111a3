"""Rosters, actors, maps and pictures are read, or are refused."""

import html
import json
import re
from contextlib import suppress
from functools import cache
from io import BytesIO

import pytest
from hypothesis import event
from PIL import Image

from combat.pictures import reencode
from combat.services.core.errors import Malformed
from combat.transfer.formats import detection
from combat.transfer.formats.rosters.reader import ExistingSheets
from tests.support.fuzzing import random_examples, rolled_back
from tests.support.sample_files import CYPHER_ROSTER, PASTED, ROSTER, actor, old_actor, vtt_map, workbook

from .mutations import spoiled_bytes, spoiled_json, spoiled_pieces, spoiled_zip
from .pages import import_file, post


def spoiled_text(chance, text):
    return spoiled_pieces(chance, re.split(chance.choice([r"([,;|\n])", r"(\W)"]), text))


def roster(chance):
    return spoiled_text(chance, chance.choice([ROSTER, ROSTER.replace(",", "\t"), PASTED, CYPHER_ROSTER]))


@cache
def _workbook():
    rows = [line.split(",") for line in ROSTER.splitlines()]
    return workbook([[int(cell) if cell.isdigit() else cell for cell in row] for row in rows])


def xlsx(chance):
    if chance.random() < 0.2:
        return spoiled_bytes(chance, _workbook())
    wanted = chance.choice(["xl/worksheets", "xl/worksheets", "xl/"])
    return spoiled_zip(
        chance, _workbook(), lambda part: spoiled_pieces(chance, re.split(r'([<>"])', part.decode())), wanted
    )


def foundry(chance):
    npc = {
        "name": "Boar",
        "type": "npc",
        "system": {"basic": {"level": 3}, "combat": {"damage": 4, "armor": 1}},
    }
    return spoiled_json(chance, chance.choice([actor(), old_actor(), npc, [actor(), npc]]))


def vtt(chance):
    return spoiled_json(chance, vtt_map())


def is_read(data, ruleset):
    try:
        imported = detection.read_file(data, ExistingSheets(ruleset))
    except Malformed as error:
        str(error).encode()
        return False
    json.dumps(detection.describe(imported), allow_nan=False, ensure_ascii=False).encode()
    return imported.ruleset in (None, ruleset)


@pytest.mark.parametrize("make", [roster, xlsx, foundry, vtt])
@random_examples(60)
def test_a_file_is_read_or_refused(make, chance):
    event(f"read: {is_read(make(chance), chance.choice(['cerberus', 'cypher']))}")


@random_examples(6)
def test_a_file_that_is_read_is_saved_and_shown(fight, chance):
    while not is_read(data := chance.choice([roster, roster, foundry, vtt])(chance), fight.campaign.ruleset):
        pass
    with rolled_back(chance):
        import_file(fight, data)
        assert fight.gm.client.get(f"{fight.url}roster.csv").status_code == 200


def picture(kind, mode="RGB", size=(24, 16)):
    file, exif = BytesIO(), Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A camera", 0x011A: 72.0})
    Image.linear_gradient("L").resize(size).convert(mode).save(file, kind, exif=exif)
    return file.getvalue()


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@random_examples(100)
def test_a_picture_is_reencoded_or_refused(chance):
    kinds = [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("JPEG", "RGB"), ("JPEG", "CMYK"), ("GIF", "P")]
    data = picture(*chance.choice([*kinds, ("WEBP", "RGB")]), chance.choice([(24, 16), (1, 900), (900, 1)]))
    with suppress(Malformed):
        encoded = reencode(spoiled_bytes(chance, data), 64, square=chance.random() < 0.5)
        assert max(Image.open(BytesIO(encoded.data)).size) <= 64


@pytest.mark.parametrize("fight", ["cerberus"], indirect=True)
@random_examples(12)
def test_the_map_editor_saves_or_refuses(fight, prepared, chance):
    client, url = fight.gm.client, f"{fight.url}encounters/{prepared.key}/map/"
    with rolled_back(chance):
        opening = json.loads(html.unescape(re.search(r"data-opening='([^']*)'", client.get(url).text)[1]))
        drawn = detection.read_file(json.dumps(vtt_map(image="")).encode()).map
        sent = {"map": drawn, "places": {each["id"]: [at, 0] for at, each in enumerate(opening["cast"])}}
        name = chance.choice(["map", "map", "places"])
        fields = {each: json.dumps(sent[each]) for each in sent} | {name: spoiled_json(chance, sent[name])}
        response = post(client, url, {"do": "save", "base": opening["base"], **fields})
        assert response.status_code == 200 or response.json()["error"]
        assert client.get(url.removesuffix("map/")).status_code == 200
