"""The manual is read in two places: on the site, and as Markdown on GitHub."""

import re
from urllib.parse import urldefrag

import pytest
from markdown_it import MarkdownIt

from combat.services.cerberus.narration.attacks import GMS_OWN_RULES
from tests.support.servers import ROOT

PAGES = sorted((ROOT / "docs").glob("*.md"))


def _links(html):
    return {urldefrag(link) for link in re.findall(r'(?:href|src)="((?!\w+:|/static/|/sign)[^"]+)', html)}


def _on_github(path):
    return MarkdownIt("commonmark").enable("table").render(path.read_text("utf-8"))


def _github_anchors(path):
    headings = re.findall(r"<h\d>(.*?)</h\d>", _on_github(path))
    return {re.sub(r"<[^>]+>|&\w+;|[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES], ids=lambda path: path.name
)
def test_no_link_is_dead_on_github(page):
    for file, anchor in _links(_on_github(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in _github_anchors(target), f"{file}#{anchor}"


def test_no_link_is_dead_on_the_site(db, client):
    pages = {url: client.get(url).text for url in (f"/docs/{path.stem}/" for path in PAGES)}
    links = {(url or here, anchor) for here, html in pages.items() for url, anchor in _links(html)}
    for url in {url for url, _ in links} - {"/", *pages}:
        assert client.head(url).status_code == 200, url
    for url, anchor in links:
        assert not anchor or f'id="{anchor}"' in pages[url], f"{url}#{anchor}"


@pytest.mark.parametrize(
    ("page", "rules"),
    [
        ("cerberus", [*(f"C{number}" for number in range(1, 28)), "G1", "G2", "G3", "G4", GMS_OWN_RULES]),
        ("cypher", [f"Y{number}" for number in range(1, 22)]),
    ],
)
def test_every_rule_has_its_anchor(db, client, page, rules):
    assert set(rules) <= set(re.findall(r'id="([^"]+)"', client.get(f"/docs/{page}/").text))


FORMER_PAGES = """alerts backups by-post cerberus-readings characters cypher-scenes encounters group import
    keyboard maps odds reliving scenes security settings testing-encounters"""


def test_a_former_page_leads_to_its_section(db, client):
    for name in FORMER_PAGES.split():
        url, anchor = urldefrag(client.get(f"/docs/{name}/")["Location"])
        page = client.get(url)
        assert page.status_code == 200, name
        assert not anchor or f'id="{anchor}"' in page.text, name
    assert client.get("/docs/no-such-page/").status_code == 404


def test_the_templates_link_to_sections_that_exist(db, client):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.html"))
    links = re.findall(r"url\('docs', '([\w-]+)'\) }}(?:#([\w-]+))?", source)
    assert links
    for name, anchor in links:
        page = client.get(f"/docs/{name}/")
        assert page.status_code == 200, name
        assert not anchor or f'id="{anchor}"' in page.text, f"{name}#{anchor}"
