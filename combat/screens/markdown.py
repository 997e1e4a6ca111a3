"""Users' Markdown as safe HTML."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# With HTML off, every tag comes from the renderer, which also refuses script and file links.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True, "maxNesting": 10})
_MARKDOWN.enable("strikethrough").disable(["image", "heading", "lheading"])


def parse_markdown(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_MARKDOWN.parse(text))


@lru_cache(maxsize=2048)
def render_markdown(text: str) -> str:
    html: str = _MARKDOWN.render(text)
    return html.replace("<a href=", '<a target="_blank" rel="nofollow noopener noreferrer" href=')
