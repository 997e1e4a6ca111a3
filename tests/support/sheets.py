"""The sheet editor, filled in and sent as a browser would."""

from html.parser import HTMLParser

from tests.support.tables import text_of


class Inputs(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.values, self.open = {}, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self.open = tag, given["name"]
        elif tag == "option" and ("selected" in given or self.open[1] not in self.values):
            self.values[self.open[1]] = given["value"]
        elif tag == "input" and (given.get("type") not in ("checkbox", "file") or "checked" in given):
            self.values[given["name"]] = given.get("value", "on")

    def handle_data(self, text):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = text.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


class Editor:
    def __init__(self, seat_client, path):
        self.client, self.url = seat_client.client, seat_client.game.url + path
        self.response = self.client.get(self.url)
        self.values = Inputs(self.response).values

    def press(self, action, changes=()):
        self.response = self.client.post(self.url, {**self.values, **dict(changes), "do": action})
        self.values = Inputs(self.response).values
        return self

    def save(self, changes=()):
        assert self.press("save", changes).response.status_code == 302, self.text

    def refusal(self, changes=()):
        assert self.press("save", changes).response.status_code == 200
        return self.text

    @property
    def text(self):
        return text_of(self.response.content.decode())


def read(seat_client, path):
    return text_of(seat_client.client.get(seat_client.game.url + path).content.decode())


def send(seat_client, path, **fields):
    return seat_client.client.post(seat_client.game.url + path, fields, follow=True)
