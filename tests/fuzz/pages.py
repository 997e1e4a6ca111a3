"""What a page offers, sent back with some of it spoiled."""

import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile

from .mutations import NUMBERS, TEXTS


class Form:
    def __init__(self, action="", method="post"):
        self.action, self.method = action, method
        self.choices, self.buttons = defaultdict(list), []

    def filled(self, chance):
        return {name: chance.choice(values) for name, values in self.choices.items()}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.form, self.select = [], Form(), ""
        self.forms = [self.form]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        name, value = given.get("name"), given.get("value", "")
        self.links += [given[each] for each in ("href", "hx-get") if each in given]
        if tag == "form":
            self.form = Form(given.get("action", ""), given.get("method", "get"))
            self.forms.append(self.form)
        elif tag == "button":
            self.form.buttons.append({name: value} if name else {})
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            self.form.choices[self.select].append(value)
        elif name and given.get("type") == "checkbox":
            self.form.choices[name] += ["", value or "on"]
        elif name and tag in ("input", "textarea"):
            self.form.choices[name].append(value)

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = self.forms[0]
        elif tag == "select":
            self.select = ""


def spoiled_fields(chance, fields, known=()):
    fields = dict(fields)
    for name in chance.sample(list(fields), min(len(fields), chance.choice([1, 1, 2, 4]))):
        odd = chance.choice(chance.choice([TEXTS, TEXTS, [str(each) for each in NUMBERS], known or TEXTS]))
        # A button's value often has parts, as in "remove:3".
        verb, colon, _ = fields[name].rpartition(":")
        fields[name] = verb + colon + odd
        if chance.random() < 0.1:
            del fields[name]
    return fields


def encoded(fields):
    return urlencode(fields, errors="surrogatepass")


def answered(response):
    assert response.status_code < 500
    return response


def post(client, url, fields):
    return answered(client.post(url, encoded(fields), "application/x-www-form-urlencoded"))


def import_file(game, data):
    """Through the preview, taking what it suggests, to the page after. Gives the last response."""
    client, url = game.gm.client, f"{game.url}import/"
    preview = client.post(url, {"file": SimpleUploadedFile("mine", data)})
    if preview.status_code != 200:
        assert "Nothing was imported" in preview.text
        return preview
    [form] = [each for each in Page(preview.text).forms if "token" in each.choices]
    choices = re.findall(r'name="as".*?<option value="(\w+)" selected', preview.text, re.DOTALL)
    return answered(client.post(url, {"token": form.choices["token"], "as": choices}, follow=True))


def look_around(game):
    for seat_client in (game.gm, game.players[0]):
        assert seat_client.client.get(game.url).status_code == 200
