"""Users' Markdown as safe HTML."""

from functools import lru_cache

from markdown_it import MarkdownIt

# With HTML off, every tag comes from the renderer, which also refuses script and file links.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True, "maxNesting": 10})
_MARKDOWN.enable("strikethrough").disable(["image", "heading", "lheading"])


@lru_cache(maxsize=2048)
def prose(text: str) -> str:
    html: str = _MARKDOWN.render(text)
    return html.replace("<a href=", '<a target="_blank" rel="nofollow noopener noreferrer" href=')
