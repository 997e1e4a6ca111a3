"""Stepping through a fight."""

from playwright.sync_api import expect

from . import audit


def test_a_stranger_steps_through_the_example_on_a_phone(site, person):
    visitor = person()
    page = visitor.page
    page.goto(site.url)
    page.get_by_role("link", name="Watch the example", exact=True).click()
    page.wait_for_url("**/example/cerberus/")
    page.get_by_role("button", name="Next step").click()
    visitor.sees("Séra speaks first", "#lines")
    visitor.sees("Rule C7", "#lessons")
    page.keyboard.press("ArrowLeft")
    page.wait_for_url("**?step=1")

    slider = page.get_by_role("slider")
    visitor.context.set_offline(True)
    page.keyboard.press("ArrowRight")
    visitor.sees("The step didn't load.", "#problem")
    expect(slider).to_have_value("1")
    visitor.context.set_offline(False)
    slider.fill("7")
    page.wait_for_url("**?step=7")
    page.evaluate("""new MutationObserver(() => (window.acted ||= effects.querySelector(".die")))
        .observe(effects, {childList: true})""")
    page.get_by_role("button", name="Next step").click()
    page.wait_for_function("() => Boolean(window.acted)")
    last = int(slider.get_attribute("max"))
    slider.fill(str(last - 1))
    page.wait_for_url(f"**?step={last - 1}")
    visitor.sees_hp(Maelis=6)
    assert audit.faults(visitor) == []

    play = page.get_by_role("button", name="Play")
    play.click()
    page.wait_for_url(f"**?step={last}")
    expect(play).to_have_attribute("aria-pressed", "false")
    page.reload()
    visitor.sees(f"Step {last} of {last}", "#step-controls")
