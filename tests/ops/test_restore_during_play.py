"""Backup and restore under real servers, with pages open."""

import asyncio
import re
import stat
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from benchmarks import warehouse
from benchmarks.clients import PATIENCE, TableClient, hosting
from benchmarks.seeding import seed
from combat.live.backup_restores import RESTORED
from tests.support.commands import run_command
from tests.support.servers import Site


def chronicle(site, table):
    """The keys of the entries that the GM is shown."""
    request = Request(f"{site.url}{table['path']}poll", headers={"Cookie": table["cookies"]["GM"]})
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
        return re.findall(r'id="entry-([\w-]+)"', response.read().decode())


async def hung_up(clients):
    async with asyncio.timeout(PATIENCE):
        for viewer in clients.viewers.values():
            await viewer.socket.wait_closed()
            assert viewer.socket.close_code == RESTORED


async def play(clients, moves):
    for move in moves:
        await warehouse.make(clients, move)


@pytest.mark.parametrize("processes", [1, 2], ids=["sqlite", "postgresql"])
def test_a_site_is_turned_back_and_moved_while_people_play(processes, tmp_path):
    file, (early, late) = tmp_path / "backup.zip", (warehouse.MOVES[:4], warehouse.MOVES[4:8])

    async def command(*arguments, **variables):
        return await asyncio.to_thread(run_command, *arguments, **variables)

    async def evening():
        clients = await TableClient.at(host.sites, table)
        await play(clients, early)
        saved = chronicle(host.sites[0], table)
        await command("backup", file, **host.variables)
        await play(clients, late)
        assert chronicle(host.sites[0], table) != saved
        assert "before-restore" in await command("restore", file, "--yes", **host.variables)
        await hung_up(clients)
        clients = await TableClient.at(host.sites, table)
        assert chronicle(host.sites[0], table) == saved
        await play(clients, late)
        assert not await clients.behind()
        await clients.leave()

        # That site has SQLite, its own key, and other people with the same ids.
        strangers = await TableClient.at([elsewhere], their_table)
        await command("restore", file, "--yes", **other)
        await hung_up(strangers)
        clients = await TableClient.at([elsewhere], table)
        assert chronicle(elsewhere, table) == saved
        await play(clients, late)
        await clients.leave()

    other = {"TICKTABLE_DATA": str(tmp_path / "elsewhere"), "TICKTABLE_SCRIPTED_DICE": "1"}
    with hosting(processes) as host, Site(other["TICKTABLE_DATA"], env=other) as elsewhere:
        [table], [their_table] = seed(host.variables, [warehouse.SCENE]), seed(other, [warehouse.SCENE])
        asyncio.run(evening())
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "Traceback" not in "".join(site.output for site in (*host.sites, elsewhere))
