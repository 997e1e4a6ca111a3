"""The warehouse round, through whatever stands between a visitor and the site."""

import re

from websockets.asyncio.client import connect

from benchmarks.clients import PATIENCE, SocketClient, TableClient
from tests.support.visitor import Visitor


class ProxiedTableClient(TableClient):
    @classmethod
    async def connect(cls, origin, table):
        address = f"ws{origin.removeprefix('http')}{table['path']}socket"
        options = {"origin": origin, "proxy": None, "open_timeout": PATIENCE, "ping_interval": None}
        options["ssl"] = Visitor(origin).tls if origin.startswith("https") else None
        viewers = {
            name: SocketClient(await connect(address, additional_headers={"Cookie": cookie}, **options))
            for name, cookie in table["cookies"].items()
        }
        clients = cls(table, viewers)
        clients.origin = origin
        while await clients.behind():
            pass
        return clients

    def page_of(self, seat):
        visitor = Visitor(self.origin)
        visitor.opener.addheaders = [("Cookie", self.table["cookies"][seat])]
        status, page = visitor.fetch(self.table["path"])
        assert status == 200
        return page

    async def play_through(self, presses, seat=None):
        """Every command has to reach every socket, unasked."""
        for tick, who, press in presses:
            if press.startswith("answer"):
                # From a page, because the push that has the question may be a moment behind another.
                page = self.page_of(seat or who)
                self.viewers[seat or who].token = re.search(r'id="question-([\w-]+)"', page)[1]
            await self.play(tick, who, press, seat)
