"""The import page, driven as a GM would."""

import html
import json
import re
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import Campaign
from tests.support.tables import SeatClient


def empty_campaign(ruleset="cerberus"):
    campaign = Campaign.objects.create(name='Été "1"', ruleset=ruleset)
    game = SimpleNamespace(campaign=campaign, url=f"/t/{campaign.key}/")
    game.gm = SeatClient(game, "Gil", "gm")
    return game


def preview(game, content, query=""):
    content = json.dumps(content).encode() if isinstance(content, dict) else content
    data = (
        {"pasted": content} if isinstance(content, str) else {"file": SimpleUploadedFile("Crypt.x", content)}
    )
    return game.gm.client.post(f"{game.url}import/{query}", data).content.decode()


def confirm(game, page, choices=None, query="", **fields):
    """`choices` are parted by commas. What isn't given is sent as the page has it."""
    token = re.search(r'name="token" value="([^"]+)"', page)[1]
    usual = re.findall(r'name="as".*?<option value="(\w+)" selected', page, re.DOTALL)
    ticked = [html.unescape(each) for each in re.findall(r'name="condition" value="([^"]+)" checked', page)]
    sent = {"token": token, "as": choices.split(",") if choices else usual, "condition": ticked}
    return game.gm.client.post(f"{game.url}import/{query}", sent | fields)


def import_file(game, content, choices=None, query="", **fields):
    page = preview(game, content, query)
    assert not re.findall(r"Nothing was imported.*", page)
    response = confirm(game, page, choices, query, **fields)
    assert response.status_code == 302
    return response.url.removeprefix(game.url)


def fetch(game, path):
    return game.gm.client.get(game.url + path)
