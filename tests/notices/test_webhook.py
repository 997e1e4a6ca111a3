import pytest

from accounts.models import Seat
from combat.models import Awaiting, Webhook
from combat.notices import webhook

from .mocks import ChatServer
from .pages import page, press, wait_for

DISCORD_ID = "123456789012345678"


@pytest.fixture
def hooked(game, chat):
    assert "is saved" in press(game.gm, "save_hook", url=chat.url).text
    Awaiting.objects.all().delete()
    return game


def test_webhooks_are_off_by_default(game):
    with ChatServer() as chat:
        assert "does not allow" in press(game.gm, "save_hook", url=chat.url).text
    assert not Webhook.objects.exists()


def test_the_group_learns_only_whose_move_it_is(hooked, chat, later):
    wait_for(hooked, "Maelis", "Spring the ambush")
    wait_for(hooked, "", "Rule on the trap", "card-3")
    later(minutes=1)
    later(days=1)
    link = f"<http://testserver{hooked.url}#card-3>"
    assert chat.lines == [f"**Gil**, it is your move: {link}", f"**Gil**, it is still your move: {link}"]
    assert chat.posts[0]["allowed_mentions"] == {"parse": [], "users": []}


def test_a_seats_own_id_is_the_only_mention(hooked, chat, later):
    Seat.objects.filter(pk=hooked.sera.seat.pk).update(name="@everyone <@1> [a](b.c) *")
    press(hooked.sera, "mention", discord_id=f" {DISCORD_ID} ")
    press(hooked.osseur, "mention", discord_id="9" * 18)
    wait_for(hooked, "Séra", "Roll")
    later(minutes=1)
    name = r"\@" "\u200b" r"everyone \<\@" "\u200b" r"1\> \[a\]\(b\.c\) \*"
    assert chat.lines[0].startswith(f"**{name}** <@{DISCORD_ID}>, it is")
    assert chat.posts[0]["allowed_mentions"] == {"parse": [], "users": [DISCORD_ID]}
    press(hooked.sera, "mention", discord_id="")
    later(days=1)
    assert chat.posts[1]["allowed_mentions"] == {"parse": [], "users": []}


def test_a_bad_id_is_explained_and_kept(hooked):
    shown = press(hooked.sera, "mention", discord_id="everyone").text
    assert "17 to 20 digits" in shown
    assert 'value="everyone"' in shown


@pytest.mark.parametrize(
    "url",
    [
        "http://{other}/hook",
        "https://{allowed}/hook",
        "http://{allowed}@{other}/hook",
        "http://user:password@{allowed}/hook",
        "http://{other}\\@{allowed}/hook",
        "http://{other}#@{allowed}/hook",
        "http://{other}/http://{allowed}/hook",
        "http://{allowed}/hook HTTP/1.1\r\nHost: {other}",
        "ftp://{allowed}/hook",
        "{allowed}/hook",
    ],
)
def test_only_the_allowed_origin_is_saved(game, chat, url):
    with ChatServer() as other:
        url = url.format(allowed=f"127.0.0.1:{chat.server_port}", other=f"127.0.0.1:{other.server_port}")
        shown = press(game.gm, "save_hook", url=url).text
    assert 'class="error"' in shown
    assert f'value="{url}"' in shown
    assert not Webhook.objects.exists()


def test_the_host_is_checked_again_on_sending(hooked, chat, later, settings):
    with ChatServer() as other:
        settings.WEBHOOK_ORIGINS = [other.origin]
        wait_for(hooked, "Séra", "Roll")
        later(minutes=1)
        assert "does not allow" in page(hooked.gm)
        press(hooked.gm, "test_hook")
        assert chat.posts == other.posts == []
        press(hooked.gm, "save_hook", url=other.url)
        later()
        assert len(other.posts) == 1


def test_the_webhook_is_the_gms_alone(hooked, chat):
    for sitter in (hooked.sera, hooked.spectator):
        for do in ("save_hook", "test_hook", "remove_hook"):
            assert press(sitter, do, url=chat.url).status_code == 403
    assert "s3cret" not in page(hooked.sera) + page(hooked.gm)
    press(hooked.gm, "remove_hook")
    assert "Save a webhook first" in press(hooked.gm, "test_hook").text


@pytest.mark.parametrize(
    ("status", "words"),
    [(204, "accepted"), (302, "not followed"), (307, "not followed"), (404, "still exists")],
)
def test_the_test_button_says_what_happened(hooked, chat, status, words):
    chat.status = status
    assert words in press(hooked.gm, "test_hook").text
    assert len(chat.posts) == 1


def test_the_test_button_is_rationed(hooked, chat):
    assert "a lot of tests" in [press(hooked.gm, "test_hook") for _ in range(6)][-1].text
    assert len(chat.posts) == 5


def test_a_silent_server_times_out(hooked, chat, monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.1)
    chat.answering.clear()
    assert "did not answer in time" in press(hooked.gm, "test_hook").text
