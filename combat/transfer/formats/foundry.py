"""What all of Foundry VTT's systems share: actors, packs of them, and their HTML."""

import html
import re

from combat.services.core.scene_file import clean_text

from .json_field import JsonField

# `@UUID[…]{label}`, or `@Embed[… label="label"]`.
_LINK = re.compile(r"@\w{1,20}\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_LINK_LABEL = re.compile(r"""\b(?:label|caption)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ID = re.compile(r"[A-Za-z0-9]{16}")


def is_actor(node: JsonField) -> bool:
    return bool(node.at("type") and node.at("system", "data"))


def latest_versions(pack: list[JsonField]) -> list[JsonField]:
    """Return a pack's documents. A later line replaces, or deletes, an earlier one with its id."""
    latest = {node.at("_id").text() or node.path: node for node in pack}
    return [node for node in latest.values() if not node.at("$$deleted", "$$indexCreated")]


def _label(link: re.Match[str]) -> str:
    """Return a link's label, or else its target if that is a name and not an id."""
    if link[2]:
        return link[2]
    if found := _LINK_LABEL.search(html.unescape(link[1])):
        return found[1] or found[2] or found[3] or ""
    target = link[1].rpartition(".")[2].partition("#")[0].strip()
    return "(a link in Foundry)" if _ID.fullmatch(target.partition(" ")[0]) else target


def html_to_text(markup: str) -> str:
    markup = re.sub(r"<(script|style)\b.*?(?:</\1>|$)", "", markup, flags=re.IGNORECASE | re.DOTALL)
    markup = re.sub(r"<(?:br|/p|/h\d|/li|/tr|/div)\b[^<>]*>", "\n", markup, flags=re.IGNORECASE)
    markup = re.sub(r"</?[a-zA-Z!][^<>]*>", "", re.sub(r"</t[dh]>", " ", markup))
    markup = re.sub(r"\[\[/\w+ ([^\[\]#]*)(?:#[^\[\]]*)?\]\]", r"\1", _LINK.sub(_label, markup))
    lines = (" ".join(line.split()) for line in html.unescape(markup).splitlines())
    return clean_text("\n".join(filter(None, lines)))
