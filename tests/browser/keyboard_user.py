"""Someone who has a keyboard and a screen reader, and no sight of the map."""

from playwright.sync_api import expect

_FOCUSED = """() => {
    const each = document.activeElement;
    const name = each.ariaLabel ?? each.labels?.[0]?.textContent ?? each.textContent;
    const control = each.matches("button, a, summary, input, select, textarea");
    return control ? name.replace(/\\s+/g, " ").trim() : "";
}"""
_MOST_TABS = 150


class KeyboardUser:
    def __init__(self, person):
        self.person, self.page, self.sees = person, person.page, person.sees
        self.page.evaluate(
            """() => {
                const sheet = new CSSStyleSheet();
                sheet.replaceSync(".map, #map { display: none !important }");
                document.adoptedStyleSheets = [sheet];
            }"""
        )

    @property
    def focused(self):
        return self.page.evaluate(_FOCUSED)

    def keys(self, *keys):
        for key in keys:
            self.person.settle()
            self.page.keyboard.press(key)
        self.person.settle()

    def reach(self, name, back=False):
        self.person.settle()
        for _ in range(_MOST_TABS):
            if self.focused.startswith(name):
                return
            self.page.keyboard.press("Shift+Tab" if back else "Tab")
        raise AssertionError(f"Tab never reaches {name}")

    def press(self, *names, back=False):
        for name in names:
            self.reach(name, back)
            self.keys("Enter")
            assert self.page.evaluate("document.activeElement !== document.body"), f"{name} lost the focus"

    def enter(self, label, text):
        self.reach(label)
        self.page.keyboard.type(text)
        self.keys("Enter")

    @property
    def announcements(self):
        return self.page.locator("#announcer p").all_text_contents()

    def expect_announcement(self, text):
        expect(self.page.locator("#announcer")).to_contain_text(text)
