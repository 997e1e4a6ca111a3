"""Which address a link for another device gets."""

from unittest import mock

import pytest

from accounts import share_links


@pytest.mark.parametrize(
    ("public", "lan", "host", "origin", "local"),
    [
        ("", False, "localhost:8000", "http://localhost:8000", True),
        ("", False, "[::1]:8000", "http://[::1]:8000", True),
        ("", False, "table.test", "http://table.test", False),
        ("", True, "127.0.0.1:8123", "http://192.168.1.5:8123", False),
        ("", True, "laptop.local:8000", "http://laptop.local:8000", False),
        ("https://table.test", True, "localhost:8000", "https://table.test", False),
    ],
)
def test_the_link_to_share(rf, settings, public, lan, host, origin, local):
    settings.ALLOWED_HOSTS = ["*"]
    settings.PUBLIC_URL, settings.LAN, settings.LAN_ADDRESS = public, lan, "192.168.1.5"
    request = rf.get("/", headers={"Host": host})
    assert share_links.share_url(request, "/join/x/") == f"{origin}/join/x/"
    assert share_links.only_local(request) is local


def test_the_lan_address_is_that_of_the_default_route(rf, settings):
    settings.LAN = True
    request = rf.get("/", headers={"Host": "localhost:8000"})
    with mock.patch("accounts.share_links.socket.socket") as socket:
        probe = socket.return_value.__enter__.return_value
        probe.getsockname.return_value = ("10.0.0.7", 50000)
        assert share_links.share_url(request, "/") == "http://10.0.0.7:8000/"
        probe.connect.side_effect = OSError("Network is unreachable")
        assert share_links.only_local(request)
