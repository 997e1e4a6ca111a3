"""Both transports, through real servers."""

import re
import time

from tests.support.mock_services import ChatServer, MailServer
from tests.support.servers import Site, postgres_server, redis_server
from tests.support.visitor import Visitor


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_two_processes_notify_once_across_a_restart(tmp_path):
    with MailServer() as smtp, ChatServer() as chat, postgres_server() as database, redis_server() as redis:
        env = {
            "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
            "TICKTABLE_EMAIL_FROM": "Ticktable <table@example.org>",
            "TICKTABLE_WEBHOOK_HOSTS": chat.origin,
            "DATABASE_URL": database.url,
            "REDIS_URL": redis.url,
        }
        with Site(tmp_path, env=env) as site:
            gm = Visitor(site.url)
            gm.become_owner(site)
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', gm.fetch("/")[1])[1]
            gm.fetch("/demo/cerberus/", {"csrfmiddlewaretoken": token})
            table = re.search(r"/t/[\w-]+/", gm.fetch("/")[1])[0]
            assert gm.submit(f"{table}notices/", do="subscribe", address="gil@example.org") == 302
            assert Visitor(site.url).submit(smtp.path("confirm")) == 200
            assert gm.submit(f"{table}notices/", do="save_hook", url=chat.url) == 302
            site.kill()
            site.start()
            with Site(tmp_path, env=env) as second:
                until(lambda: len(smtp.mails) > 1 and chat.posts)
                assert site.stop() == 0
                site.start()
                time.sleep(6)  # one more round of each scheduler
        assert [mail["Subject"] for mail in smtp.mails[1:]] == ["Ticktable: It is your move"]
        assert site.url + table in smtp.text
        assert chat.lines == [f"**Gil**, it is your move: <{site.url}{table}>"]
        assert "Traceback" not in site.output + second.output
