"""`serve`, as a real process."""

import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.servers import (
    ROOT,
    Site,
    free_port,
    https_proxy,
    postgres_server,
    redis_server,
    site_environment,
)
from tests.support.visitor import Visitor

ECHO = {"DJANGO_SETTINGS_MODULE": "tests.management.echo_settings"}


def refusal(folder, *flags, **env):
    command = [
        sys.executable,
        ROOT / "manage.py",
        "serve",
        "--data",
        folder,
        "--port",
        str(free_port()),
        *flags,
    ]
    result = subprocess.run(command, env=site_environment(**env), capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Traceback" not in result.stderr
    return result.stderr


def test_from_an_empty_folder_through_a_crash(tmp_path):
    with Site(tmp_path / "data", env=ECHO) as site:
        gil = Visitor(site.url)
        assert gil.fetch("/healthz") == (200, "ok\n")
        assert gil.fetch("/static/django_htmx/htmx-2.min.js")[0] == 200
        gil.become_owner(site)
        stderr = refusal(tmp_path / "data")
        assert "running already on the data folder" in stderr
        assert "DATABASE_URL and REDIS_URL" in stderr
        site.kill()
        site.start()
        assert site.owner_link is None
        assert gil.echo() == "Gil: hello"
        assert gil.fetch("/move/a-secret/")[0] == 410
        for path, origin in (("/echo/", "http://localhost:1"), ("/a-secret/", None)):
            with pytest.raises(InvalidStatus, match="403"), gil.socket(path, origin):
                pass
    assert "a-secret" not in site.output
    assert "ERROR" not in site.output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly_with_a_socket_open(tmp_path, number):
    with Site(tmp_path, env=ECHO) as site, Visitor(site.url).socket():
        assert site.stop(number) == 0
    assert site.output.endswith("Press Ctrl+C to stop.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux answers on 127.0.0.2.")
def test_only_lan_listens_beyond_the_first_loopback_address(tmp_path):
    with Site(tmp_path) as site, socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", site.port)) != 0
    with Site(tmp_path, "--lan", env={"TICKTABLE_LAN_ADDRESS": "127.0.0.2"}) as site:
        address = f"http://127.0.0.2:{site.port}"
        assert f"On this network: {address}/" in site.output
        assert "█" in site.output
        Visitor(address).become_owner(site)


@pytest.mark.parametrize("forwarding", [True, False])
def test_behind_an_https_proxy(tmp_path, forwarding):
    port = free_port()
    with (
        Site(tmp_path, "--public-url", f"https://localhost:{port}", env=ECHO) as site,
        https_proxy(port, site.port, forwarding=forwarding) as proxy,
    ):
        assert f"From anywhere: {proxy.url}/" in site.output
        remote, home = Visitor(proxy.url), Visitor(site.url)
        remote.become_owner(site)
        home.sign_in()
        assert [cookie.secure for cookie in remote.cookies] == [True, True]
        assert [cookie.secure for cookie in home.cookies] == [False, False]
        assert remote.echo() == home.echo() == "Gil: hello"


def test_a_proxy_without_websockets_still_serves_pages(tmp_path):
    port = free_port()
    with Site(tmp_path, env=ECHO) as site, https_proxy(port, site.port, websockets=False) as proxy:
        assert Visitor(proxy.url).fetch("/sign-in/")[0] == 200
        with pytest.raises(InvalidStatus):
            Visitor(proxy.url).echo()


def test_two_processes_on_postgresql_and_redis(tmp_path):
    with postgres_server() as postgres, redis_server() as redis:
        env = {**ECHO, "DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        with Site(tmp_path, env=env) as one, Site(tmp_path, env=env) as two:
            gil = Visitor(one.url)
            gil.become_owner(two)
            with gil.socket() as speaker, Visitor(two.url).socket() as listener:
                speaker.send("across")
                assert listener.recv(10) == "Gil: across"
            with ThreadPoolExecutor(120) as pool:
                assert set(pool.map(gil.fetch, ["/healthz"] * 240)) == {(200, "ok\n")}
            assert (one.stop(), two.stop()) == (0, 0)
    assert one.output.endswith("Press Ctrl+C to stop.\n")
    assert [file.name for file in tmp_path.iterdir()] == ["secret-key"]


def test_processes_that_cannot_share_postgresql_are_refused(tmp_path):
    with postgres_server() as postgres, redis_server() as redis:
        alone = {"DATABASE_URL": postgres.url}
        shared = {**alone, "REDIS_URL": redis.url}
        with Site(tmp_path, env=alone) as first:
            assert "unless both processes have Redis" in refusal(tmp_path, **alone)
            first.kill()
        with Site(tmp_path, env=shared):
            assert "unless both processes have Redis" in refusal(tmp_path, **alone)
            assert "a different secret key" in refusal(tmp_path / "another key", **shared)


def test_a_taken_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(tmp_path, "--port", str(port))


@pytest.mark.parametrize(
    ("name", "scheme", "service"),
    [("REDIS_URL", "redis", "Redis"), ("DATABASE_URL", "postgres", "PostgreSQL")],
)
def test_an_unreachable_service_is_explained_without_its_password(tmp_path, name, scheme, service):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stderr = refusal(tmp_path, **{name: f"{scheme}://gil:hunter2@127.0.0.1:{deaf.getsockname()[1]}/0"})
    assert f"{service} cannot be reached" in stderr
    assert "hunter2" not in stderr


def test_bad_flags_are_explained(tmp_path):
    assert "cannot have a path" in refusal(tmp_path, "--public-url", "https://table.test/game")
    assert "from 1 to 65535" in refusal(tmp_path, "--port", "70000")
    (tmp_path / "file").touch()
    assert "Choose another with --data" in refusal(tmp_path / "file")
