"""The sheet editor."""

from playwright.sync_api import expect


def test_a_player_edits_their_sheet_on_a_phone_from_the_gms_rulebook(demo):
    table, gm, phone = demo.gm.page.url, demo.gm.page, demo.sera.page
    gm.goto(table + "rulebook/")
    gm.get_by_role("button", name="Rage").click()
    expect(gm.get_by_role("link", name="Rage")).to_be_visible()

    phone.goto(phone.url + "characters/")
    phone.get_by_role("link", name="Edit").click()
    phone.get_by_label("Dexterity").fill("+11")
    demo.sera.sees("Reflex +16 = 11 (Dexterity) + 5 (level)", "#sheet")
    phone.get_by_role("button", name="Add spell").click()
    expect(phone.locator("[name='spells.0.name']")).to_be_focused()
    phone.keyboard.type("Spark")
    expect(phone.get_by_label("Radius")).to_be_hidden()
    phone.get_by_label("Effect", exact=True).select_option("area")
    phone.get_by_label("Radius").fill("10")
    demo.sera.sees("Spark", "details[open] summary")

    demo.sera.context.set_offline(True)
    demo.sera.click_button("Add Rage from the rulebook")
    demo.sera.sees("The server can't be reached.", "#sheet-error")
    expect(phone.get_by_role("button", name="Add Rage")).to_be_focused()
    demo.sera.context.set_offline(False)
    demo.sera.click_button("Add Rage from the rulebook")
    expect(phone.get_by_label("Radius")).to_have_value("10")
    expect(phone.locator("#sheet-error")).to_be_empty()
    demo.sera.sees("damage +4 · switchable", "#sheet")
    assert demo.sera.fits()
    phone.get_by_label("Maximum HP").fill("170")
    phone.keyboard.press("Enter")

    expect(phone.get_by_role("article", name="Séra")).to_contain_text("170 HP · DR 2 · Shortbow · 1 spell")
    assert demo.sera.fits()
