"""What every page must pass: WCAG 2.2 AA in both themes, large targets, and no sideways scrolling."""

from axe_playwright_python.sync_playwright import Axe

# The dark theme changes nothing but colours.
_RULES = {
    "light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "dark": ["color-contrast", "link-in-text-block"],
}
# Preloading would copy stylesheets into the page, which its content security policy forbids.
_RUN = """(runOnly) => axe.run({ runOnly, resultTypes: ["violations"], preload: false })
    .then((results) => results.violations)"""
_AXE = Axe().axe_script
# As in WCAG, a link within a sentence is exempt, and a field's label counts as part of it.
_SMALL_TARGETS = """() => {
    const large = (each) => {
        const { width, height } = each.getBoundingClientRect();
        return Math.min(width, height) >= 43.5;
    };
    const inSentence = (each) => each.matches("a, .link") && getComputedStyle(each).display === "inline"
        && [...each.parentNode.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    return [...document.querySelectorAll("a[href], button, summary, input, select, textarea")]
        .filter((each) => each.checkVisibility({ visibilityProperty: true }) && !each.closest(".sr-only"))
        .filter((each) => !(large(each) || inSentence(each) || [...(each.labels ?? [])].some(large)))
        .map((each) => `too small to touch: ${each.outerHTML.slice(0, 140)}`);
}"""


def violations(person):
    page, found = person.page, []
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    for theme, rules in _RULES.items():
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        for rule in page.evaluate(_RUN, rules):
            found += [f"{rule['id']} ({theme}): {node['html'][:140]}" for node in rule["nodes"]]
    page.emulate_media(color_scheme="null", reduced_motion="null")
    return found


def faults(person):
    """Targets are measured on touch screens only, since a mouse is better served by a denser page."""
    page, found = person.page, violations(person)
    if page.evaluate("matchMedia('(pointer: coarse)').matches"):
        found += page.evaluate(_SMALL_TARGETS)
    if not person.fits():
        found.append("scrolls sideways")
    return found
