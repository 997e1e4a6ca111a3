"""The sheet editor, filled in and sent as a browser would."""

import re

from tests.support.forms import form_with
from tests.support.tables import text_of


class Editor:
    def __init__(self, seat_client, path):
        self.client, self.url = seat_client.client, seat_client.game.url + path
        self.response = self.client.get(self.url)
        self._read_values()

    def _read_values(self):
        self.values = form_with(self.response, "base")
        # With it, a second save of the same values would count as a repeat.
        del self.values["csrfmiddlewaretoken"]

    def press(self, action, changes=()):
        self.response = self.client.post(self.url, {**self.values, **dict(changes), "do": action})
        if self.response.status_code == 200:
            self._read_values()
        return self

    def working(self, changes=()):
        """Return the text of each element that htmx swaps in as these changes are typed, by its id."""
        typed = {**self.values, **dict(changes), "do": "working"}
        html = self.client.post(
            self.url, typed, headers={"HX-Request": "true", "HX-Target": "sheet-working"}
        ).text
        return {
            id: text_of(inside)
            for id, inside in re.findall(r'id="([^"]+)"[^>]*oob="true">(.*?)</span>', html)
        }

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
