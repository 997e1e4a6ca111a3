"""The manual, served from the Markdown in `docs/`. Its `moved.json` says where former pages have gone."""

import json
import re
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html_join
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from combat.services.rulesets import RULESETS

# The rulesets' pages go between these, and any others after them.
_FIRST_PAGES = ("playing", "gm")
_LATER_PAGES = ("hosting", "formats", "performance", "architecture", "glossary", "tutorial")


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def _render_page(path: Path) -> str:
    """Return a page's HTML. A heading that starts with a rule's number has that as its anchor."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(path.read_text(encoding="utf-8"))
    sections = []
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            rule = re.match(r"[A-Z]\d+\b", inside.content)
            token.attrs["id"] = rule[0] if rule else slugify(inside.content)
            if token.tag == "h2":
                sections.append((token.attrs["id"], inside.content))
        token.attrs.pop("style", None)
    html = markdown.renderer.render(tokens, markdown.options, {})
    contents = format_html_join(" · ", '<a href="#{}">{}</a>', sections)
    html = html.replace("</h1>", f'</h1><p class="hint">On this page: {contents}</p>', 1)
    # The Markdown's links are those that work on GitHub, whose anchor for a rule is its whole heading.
    html = re.sub(r'(?<=\.md#)([a-z]\d+)-[\w-]+(?=")', lambda rule: rule[1].upper(), html)
    html = re.sub(r'href="([\w-]+)\.md', r'href="/docs/\1/', html)
    html = re.sub(r"<code>(/example/\w+/)</code>", r'<a href="\1">\1</a>', html)
    html = html.replace('src="images/', 'src="/docs/images/')
    # These may scroll sideways, which a keyboard can do only to what it can reach.
    return re.sub(r"<(pre|table)>", r'<\1 tabindex="0">', html)


@require_safe
def page(request: HttpRequest, name: str = _FIRST_PAGES[0]) -> HttpResponse:
    paths = {path.stem: path for path in sorted(settings.DOCS_DIR.glob("*.md"))}
    if name not in paths:
        moved = json.loads((settings.DOCS_DIR / "moved.json").read_bytes())
        if name not in moved:
            raise Http404
        return redirect(f"/docs/{moved[name]}", permanent=True)
    title, html = _title(paths[name]), _render_page(paths[name])
    order = dict.fromkeys((*_FIRST_PAGES, *RULESETS, *_LATER_PAGES, *paths))
    pages = [(each, _title(paths[each])) for each in order if each in paths]
    return render(request, "docs.html", {"name": name, "title": title, "html": html, "pages": pages})


@require_safe
def image(request: HttpRequest, name: str) -> FileResponse:
    path = settings.DOCS_DIR / "images" / f"{name}.png"
    if not path.is_file():
        raise Http404
    return FileResponse(path.open("rb"))
