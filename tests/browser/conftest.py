from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests.support.servers import Site, chromium_path

from .person import LAN_HOST, LAPTOP, LAUNCH_FLAGS, PHONE, SITE_ENVIRONMENT, Person


@pytest.fixture(scope="session")
def browser():
    path = chromium_path()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=LAUNCH_FLAGS)


@pytest.fixture
def person(browser):
    """Makes people, and fails the test if a page of theirs raised an error."""
    people = []

    def make(device=PHONE, **options):
        people.append(Person(browser, device, **options))
        return people[-1]

    yield make
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors] == []


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data"), env=SITE_ENVIRONMENT) as site:
        owner = Person(browser, LAPTOP)
        owner.become_owner(site.owner_link)
        site.owner = owner.context.storage_state()
        owner.context.close()
        yield site
    assert "Traceback" not in site.output


@pytest.fixture
def gm(site, person):
    gm = person(LAPTOP, storage_state=site.owner)
    gm.page.goto(site.url)
    return gm


@pytest.fixture
def demo(gm, person):
    """The warehouse, with Séra's player on a phone that reaches it by plain HTTP, as on a LAN."""
    invitation = gm.start_demo().replace("localhost", LAN_HOST)
    return SimpleNamespace(gm=gm, invitation=invitation, sera=person().join(invitation, "Ana", "Play Séra"))
