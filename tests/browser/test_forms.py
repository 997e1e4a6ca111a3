"""The pages around the table, on a slow line, on none, and in several tabs."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from .person import PASSWORD, PHONE


@pytest.fixture
def table(gm):
    gm.start_demo()
    return gm.page.url


def test_a_double_tap_at_800_ms_makes_one_foe_and_one_message(gm, table):
    page, posts = gm.page, []
    page.goto(f"{table}bestiary/new/")
    page.get_by_label("Name", exact=True).first.fill("Marsh Troll")
    network = gm.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 800, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    page.on("request", lambda request: request.is_navigation_request() and posts.append(request.method))
    page.evaluate(
        """() => {
            const save = document.querySelector("[value=save]");
            save.click();
            setTimeout(() => save.click(), 400);
        }"""
    )
    expect(page.locator(".notice")).to_have_text(["Marsh Troll is saved."])
    expect(page.get_by_text("Marsh Troll", exact=True)).to_have_count(1)
    assert posts.count("POST") == 2


def test_a_sheet_that_is_saved_offline_is_kept_until_it_is_saved_or_cancelled(site, person, table):
    gm = person(PHONE, storage_state=site.owner)
    gm.page.goto(f"{table}characters/new/")
    gm.page.fill("#in-name", "Wren")
    gm.page.get_by_role("button", name="Add spell").click()
    gm.page.fill("[name='spells.0.name']", "Spark")
    gm.context.set_offline(True)
    gm.page.click("[value=save]")
    gm.sees("Not sent: you are offline", "#busy")
    gm.page.close()

    gm.context.set_offline(False)
    gm.open_tab()
    page = gm.page
    page.goto(f"{table}characters/new/")
    gm.sees("They aren't saved yet", ".restored")
    assert gm.fits()
    page.click("[value=save]")
    expect(page.get_by_role("article", name="Wren")).to_contain_text("1 spell")

    for _ in range(2):
        page.goto(f"{table}characters/new/", wait_until="networkidle")
        expect(page.locator("#in-name")).to_have_value("")
        page.fill("#in-name", "Nobody")
        page.get_by_role("link", name="Cancel").click()
        page.wait_for_url("**/characters/")


def test_a_save_in_one_tab_leaves_what_was_typed_in_the_others(gm, table):
    gm.page.goto(f"{table}characters/")
    gm.page.get_by_role("article", name="Séra").get_by_role("link", name="Edit").click()
    gm.page.wait_for_selector("#sheet")
    first, second, third = gm.page, gm.context.new_page(), gm.context.new_page()
    for tab in (second, third):
        tab.goto(first.url)
    first.get_by_label("Notes").fill("Owes Maelis a favour")
    third.get_by_label("Notes").fill("Afraid of rats")
    second.get_by_label("Strength").fill("+7")
    second.click("[value=save]")
    second.wait_for_url("**/characters/*")
    second.get_by_role("article", name="Séra").wait_for()

    for tab, notes in ((first, "Owes Maelis a favour"), (third, "Afraid of rats")):
        tab.reload()
        expect(tab.get_by_label("Notes")).to_have_value(notes)


def test_typing_on_the_encounter_page_outlasts_export_a_link_and_a_reload(gm, table):
    page = gm.page
    page.goto(f"{table}encounters/")
    page.click("[value=new]")
    page.locator("[value^='add:']").first.click()
    page.get_by_label("Masked as").fill("A shape")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert json.loads(Path(download.value.path()).read_bytes())["combatants"][-1]["mask"] == "A shape"
    url = page.url

    page.get_by_label("Title").fill("By the link")
    page.get_by_role("link", name="edit the bestiary").click()
    page.wait_for_url("**/bestiary/")
    page.goto(url)
    expect(page.get_by_label("Title")).to_have_value("By the link")
    expect(page.locator(".restored")).to_have_count(0)

    page.get_by_label("Hidden").check()
    page.reload()
    expect(page.get_by_label("Hidden")).to_be_checked()
    page.get_by_role("button", name="Discard them").click()
    expect(page.get_by_label("Hidden")).not_to_be_checked()


def test_a_restored_draft_names_what_was_changed_meanwhile(site, gm, person, table):
    other = person(storage_state=site.owner)
    for each, name in ((gm, "Mine"), (other, "Theirs")):
        each.page.goto(f"{table}campaign/")
        each.page.get_by_label("Name", exact=True).fill(name)
    other.page.get_by_role("button", name="Rename").click()
    other.sees("The campaign is renamed", "main")
    gm.page.reload()
    gm.sees("Name was changed to “Theirs” meanwhile", ".restored")
    expect(gm.page.get_by_label("Name", exact=True)).to_have_value("Mine")


@pytest.mark.parametrize("place", ["header", "main"])
def test_a_notices_link_leads_to_its_decision_after_signing_in(person, table, place):
    morgan = person()
    morgan.page.goto(f"{table}#dock")
    morgan.page.locator(place).get_by_role("link", name="Sign in").click()
    morgan.page.get_by_label("Username").fill("Morgan")
    morgan.page.get_by_label("Password").fill(PASSWORD)
    morgan.page.keyboard.press("Enter")
    morgan.connected()
    assert morgan.page.url == f"{table}#dock"
