"""Testing the demo's encounter, with the server's own job and worker."""

from playwright.sync_api import expect

from . import audit


def test_a_gm_cancels_a_long_test_and_reads_a_short_one(site, person):
    gm = person(storage_state=site.owner)
    page = gm.page
    page.goto(site.url)
    gm.start_demo()
    page.goto(page.url + "encounters/")
    page.locator(".listing .entry").first.click()
    page.get_by_label("Fights").fill("10000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    gm.sees("The test was cancelled.", within="main")

    page.get_by_label("Fights").fill("3")
    page.get_by_role("button", name="Run the test").click()
    expect(page.get_by_text("The test was cancelled.")).to_have_count(0)
    # The worker gives way to everything else on the machine.
    expect(page.get_by_role("figure", name="Who wins")).to_be_visible(timeout=120_000)
    assert audit.faults(gm) == []
