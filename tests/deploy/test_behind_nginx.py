"""Two processes behind the manual's nginx configuration."""

import asyncio
import re
from contextlib import ExitStack

from benchmarks.clients import hosting
from benchmarks.seeding import seed
from benchmarks.warehouse import PRESSES, SCENE
from tests.deploy.proxied_client import ProxiedTableClient
from tests.support.servers import ROOT, free_port, nginx_server
from tests.support.tables import text_of
from tests.support.visitor import Visitor

# Outside the recipe, so that the test can see which process answered.
PROCESS_HEADER = "add_header X-Process $upstream_addr always;"


def recipe(plain_port, tls_port, sites):
    """The manual's file, with only its addresses and its certificate changed."""
    text = re.sub(r"listen \[::\].*", "", (ROOT / "scripts/deploy/nginx.conf").read_text())
    for theirs, ours in {
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443 ": f"listen 127.0.0.1:{tls_port} ",
        ":8001;": f":{sites[0].port};",
        ":8002;": f":{sites[1].port};",
        "/etc/letsencrypt/live/table.example.org/": "",
        "https://table.example.org": f"https://127.0.0.1:{tls_port}",
    }.items():
        assert theirs in text
        text = text.replace(theirs, ours)
    assert set(re.findall(r"(?m)^ +(?:listen|server) ([^\s:;]+)", text)) == {"127.0.0.1"}
    return text


def processes_of(clients):
    answered = (viewer.socket.response.headers["X-Process"] for viewer in clients.viewers.values())
    return {int(addresses.rpartition(":")[2]) for addresses in answered}


async def fight(origin, table, one, two):
    clients = await ProxiedTableClient.connect(origin, table)
    assert processes_of(clients) == {one.port, two.port}
    await clients.play_through(PRESSES[:-1])

    one.kill()  # while Brant is asked about the last blow
    await clients.leave()
    clients = await ProxiedTableClient.connect(origin, table)
    assert processes_of(clients) == {two.port}
    await clients.play_through(PRESSES[-1:])
    await clients.leave()
    return text_of(clients.page_of("Spectator"))


def test_a_fight_is_played_across_two_processes_and_outlives_one():
    with ExitStack() as stack:
        tls_port = free_port()
        origin = f"https://127.0.0.1:{tls_port}"
        host = stack.enter_context(
            hosting(2, TICKTABLE_PUBLIC_URL=origin, TICKTABLE_TRUSTED_PROXIES="127.0.0.1")
        )
        (table,) = seed(host.variables, [SCENE])
        plain_port = free_port()
        proxy = stack.enter_context(
            nginx_server(tls_port, PROCESS_HEADER + recipe(plain_port, tls_port, host.sites))
        )
        assert Visitor(f"http://127.0.0.1:{plain_port}").fetch(table["path"])[0] == 308
        assert "Round 2" in asyncio.run(fight(origin, table, *host.sites))
    assert table["path"] not in proxy.output
    assert not any("Traceback" in site.output for site in host.sites)
