"""The GM's dashboard: changing a result, editing numbers, notes and timers."""

from playwright.sync_api import expect

from .person import LAPTOP
from .warehouse_round import first_tick, preview_the_changed_dodge


def test_the_changed_dodge_is_seen_on_a_players_phone(demo, person):
    osseur = person().join(demo.invitation, "Ben", "Play Osseur")
    list(first_tick(demo.gm, demo.sera, osseur))
    demo.sera.sees("16 of 20", "#roster")
    preview_the_changed_dodge(demo.gm)
    demo.gm.sees("Fireball breaks", "#preview")
    demo.sera.sees_hp(Maelis=64)
    demo.gm.page.locator("#preview").get_by_label("Reason").fill("The die was cocked")
    demo.gm.press("Make the change")
    demo.sera.sees("The dodge fails, 20 against 22", "#lines")
    demo.sera.sees("Maelis's Fireball breaks", "#lines")
    demo.sera.sees("changes Maelis's d20 for duel from 18 to 8", "#latest")
    demo.sera.sees("The die was cocked", "#latest")
    expect(demo.sera.page.locator(".casting")).to_have_count(0)
    expect(demo.sera.page.locator("#lines")).not_to_contain_text("Dodged")


def test_numbers_are_edited_in_place_and_a_half_typed_one_keeps_the_rest_live(demo):
    gm, page = demo.gm, demo.gm.page
    page.goto(f"{page.url}dashboard/")
    page.get_by_label("Brant's HP").fill("-20")
    page.get_by_label("Brant's HP").press("Enter")
    demo.sera.sees_hp(Brant=100)
    expect(page.get_by_label("Brant's HP")).to_have_value("100")
    page.get_by_label("Brant's HP").fill("abc")
    page.get_by_label("Brant's HP").press("Enter")
    gm.sees("not “abc”", "#toast")
    expect(page.get_by_label("Brant's HP")).to_have_value("100")
    gm.press("Brant", within=".data-table")
    page.get_by_label("Masked as").press_sequentially("The gu")
    demo.sera.tap(10, 2)
    demo.sera.press("Speak first")
    gm.sees("Shortbow → Brant", ".data-table")
    page.keyboard.type("ard")
    page.keyboard.press("Enter")
    demo.sera.sees_hp(**{"The guard": 100})
    gm.unfold("Damage, heal", "#dashboard")
    for name in ("Séra", "Osseur"):
        page.get_by_label(f"Tick {name}").check()
    page.get_by_label("Amount").fill("12")
    gm.press("Damage", within="#several")
    demo.sera.sees_hp(Séra=150, Osseur=190)


def test_notes_or_a_post_edited_on_two_screens_show_the_conflict(gm, site, person):
    gm.start_demo()
    gm.press("Dashboard", within="#bar")
    other = person(LAPTOP, storage_state=site.owner)
    other.page.goto(gm.page.url)
    other.connected()
    mine, theirs = (each.page.get_by_label("Private notes") for each in (gm, other))
    mine.fill("Brant lies.")
    theirs.fill("Maelis flees.")
    theirs.blur()
    other.settle()
    mine.blur()
    gm.sees("The notes were changed while you wrote.", "#toast")
    for notes in (mine, theirs):
        expect(notes).to_have_value(
            "Maelis flees.\n\n--- Written at the same time by Morgan ---\nBrant lies."
        )
    mine.fill("Both are true.")
    mine.blur()
    expect(theirs).to_have_value("Both are true.")

    gm.page.get_by_label("Write to the table").fill("Dusk.")
    gm.press("Post", within="#composer")
    for each, text in ((gm, "Dusk, and rain."), (other, "Dawn.")):
        each.unfold("Edit", "#lines")
        each.page.get_by_label("Your text").fill(text)
    other.press("Save", within="#lines")
    gm.sees("Dawn.", "#lines .words")
    gm.press("Save", within="#lines")
    gm.sees("changed this on another screen", "#toast")
    gm.press("Save", within="#lines")
    other.sees("Dusk, and rain.", "#lines .words")


def test_a_timer_survives_a_restart(demo, site):
    gm = demo.gm
    gm.press("Dashboard", within="#bar")
    gm.unfold("Pause, review and timers", "#dashboard")
    gm.page.get_by_label("Time to declare", exact=True).fill("6")
    gm.press("Set the timers", within="#pacing")
    expect(demo.sera.page.locator("#waiting time")).to_have_count(1)
    site.kill()
    site.start()
    demo.sera.sees("Séra has sealed", "#prompts")
    expect(demo.sera.page.locator("#lines").get_by_text("Time runs out for Séra.")).to_have_count(1)
