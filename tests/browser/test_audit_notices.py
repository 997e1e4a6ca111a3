"""The notices page and the pages of a mail's links pass the accessibility audit."""

from tests.support.mock_services import MailServer
from tests.support.servers import Site

from . import audit


def test_the_notices_page_and_a_mails_links(tmp_path, person):
    with MailServer() as mail:
        env = {"EMAIL_URL": f"smtp://127.0.0.1:{mail.port}", "TICKTABLE_EMAIL_FROM": "table@example.org"}
        with Site(tmp_path, env=env) as site:
            gm = person()
            gm.become_owner(site.owner_link)
            gm.start_demo()
            gm.page.goto(f"{gm.page.url}notices/")
            gm.page.locator("[name=address]").fill("gm@example.org")
            gm.page.keyboard.press("Enter")
            gm.sees("A link is on its way", ".notice")
            assert audit.faults(gm) == []
            for kind in ("confirm", "stop"):
                assert gm.page.goto(site.url + mail.path(kind)).ok
                assert audit.faults(gm) == []
