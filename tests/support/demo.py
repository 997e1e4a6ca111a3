"""The demo on a real server, with a GM and a player who speak to it over sockets."""

import json
import re

from accounts.models import new_key
from tests.support.visitor import Visitor


def post(visitor, path, page="/", **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visitor.fetch(page)[1])[1]
    return visitor.fetch(path, {"csrfmiddlewaretoken": token, **fields})


def until(socket, text):
    while text not in (received := socket.recv(15)):
        pass
    return received


def tables_of(visitor):
    return set(re.findall(r'href="(/t/[\w-]+/)', visitor.fetch("/")[1]))


class Demo:
    def __init__(self, gm, players_site):
        self.gm = gm
        before = tables_of(gm)
        post(gm, "/demo/cerberus/")
        [self.path] = tables_of(gm) - before
        page = gm.fetch(self.path)[1]
        self.fight = re.search(r'data-fight="([\w-]+)"', page)[1]
        self.brant = re.search(r'id="combatant-(\w+)"[^>]*aria-label="Brant"', page)[1]
        self.player = Visitor(players_site.url)
        self.player.submit(re.search(r"/join/[\w-]+/", page)[0], name="Ana", character="later")

    def socket(self, visitor):
        return visitor.socket(f"{self.path}socket")

    def remove_player(self):
        settings = f"{self.path}campaign/"
        seat = re.findall(r'name="seat" value="(\d+)"', self.gm.fetch(settings)[1])[-1]
        post(self.gm, settings, do="remove", seat=seat)

    def set_hp(self, socket, hp):
        socket.send(
            json.dumps({"op": "hp", "id": new_key(), "fight": self.fight, "who": self.brant, "hp": hp})
        )
        return until(socket, '"ok"')
