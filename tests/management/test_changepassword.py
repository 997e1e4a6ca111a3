"""`changepassword` beside a running server."""

import re
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from combat.live.consumer import UNSEATED
from tests.support.servers import ROOT, Site, site_environment
from tests.support.visitor import PASSWORD, Visitor


def test_it_takes_the_name_as_typed_and_closes_open_tabs(tmp_path):
    def changepassword(name, typed=""):
        command = [sys.executable, ROOT / "manage.py", "changepassword", name, "--data", tmp_path]
        # A session of its own has no terminal, so the passwords are read from the pipe.
        options = {"capture_output": True, "text": True, "start_new_session": True}
        return subprocess.run(command, input=typed, env=site_environment(), **options)

    with Site(tmp_path) as site:
        gil = Visitor(site.url)
        gil.become_owner(site)
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', gil.fetch("/")[1])[1]
        gil.fetch("/demo/cerberus/", {"csrfmiddlewaretoken": token})
        table = re.search(r'href="(/t/[\w-]+/)', gil.fetch("/")[1])[1]
        assert "The site's owners: gil." in changepassword("Morgan").stderr
        # This socket sends no heartbeat, so only the server's own check can close it.
        with gil.socket(f"{table}socket") as socket:
            socket.recv(30)
            done = changepassword("Gil", "short\nshort\n" + "another long one\n" * 2)
            assert (done.returncode, "too short" in done.stderr) == (0, True)
            with pytest.raises(ConnectionClosed) as closed:
                list(iter(lambda: socket.recv(30), None))
        assert closed.value.rcvd.code == UNSEATED
        assert gil.submit("/sign-in/", username="Gil", password=PASSWORD) == 200
        assert gil.submit("/sign-in/", username="Gil", password="another long one") == 302
        assert "ticktable changepassword" in gil.fetch("/sign-in/forgotten/")[1]
