"""The prose of a Foundry actor: its HTML as text, and the defences that a creature's notes state."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from combat.services.core.scene_file import clean_text

# `@UUID[…]{label}`, or `@Embed[… label="label"]`.
_LINK = re.compile(r"@\w{1,20}\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_LINK_LABEL = re.compile(r"""\b(?:label|caption)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ID = re.compile(r"[A-Za-z0-9]{16}")
_AS_LEVEL = re.compile(r"\bas (?:if |a )?level (\d{1,2})\b", re.IGNORECASE)
_DEFENCE = re.compile(r"\bdefen(?:[cs]es?|ds?)\b", re.IGNORECASE)
_PHYSICAL = re.compile(
    r"\bspeed(?:,? (?:and |or )?(?:might|intellect))* defen[cs]e"
    r"|\bdefends?\b|(?:^|\ball |, |\band )defen[cs]e",
    re.IGNORECASE,
)
_SOMETIMES = re.compile(
    r"\b(?:when|whenever|while|if|unless|until|against|versus|vs|during|after|with|in|on|at|under|only)\b",
    re.IGNORECASE,
)


def _label(link: re.Match[str]) -> str:
    """A link with no label is called by its target, if that is a name and not an id."""
    if link[2]:
        return link[2]
    if found := _LINK_LABEL.search(html.unescape(link[1])):
        return found[1] or found[2] or found[3] or ""
    target = link[1].rpartition(".")[2].partition("#")[0].strip()
    return "(a link in Foundry)" if _ID.fullmatch(target.partition(" ")[0]) else target


def text_of(markup: str) -> str:
    markup = re.sub(r"<(script|style)\b.*?(?:</\1>|$)", "", markup, flags=re.IGNORECASE | re.DOTALL)
    markup = re.sub(r"<(?:br|/p|/h\d|/li|/tr|/div)\b[^<>]*>", "\n", markup, flags=re.IGNORECASE)
    markup = re.sub(r"</?[a-zA-Z!][^<>]*>", "", re.sub(r"</t[dh]>", " ", markup))
    markup = re.sub(r"\[\[/\w+ ([^\[\]#]*)(?:#[^\[\]]*)?\]\]", r"\1", _LINK.sub(_label, markup))
    lines = (" ".join(line.split()) for line in html.unescape(markup).splitlines())
    return clean_text("\n".join(filter(None, lines)))


@dataclass(frozen=True)
class Defence:
    """Such as “Speed defense as level 5 due to size”."""

    words: str
    level: int
    against_weapons: bool
    # False for one such as “while holding a shield”.
    always: bool


def defences(notes: str) -> Iterator[Defence]:
    """Those under Modifications, or in a sentence that opens with one. Other prose may be about others."""
    for line in notes.splitlines():
        listed = re.match(r"modifications?:? *", line, re.IGNORECASE)
        for clause in re.split(r"[;.]", line[listed.end() :] if listed else line):
            # “Speed defense as level 2, lore as level 9”: each level has the words since the last one.
            parts = _AS_LEVEL.split(clause)
            for tasks, level, rest in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                tasks = tasks.strip(" ,")
                if named := _DEFENCE.search(tasks):
                    tail = rest if rest is parts[-1] else rest.partition(",")[0]
                    # A reason isn't a condition, unless one follows it.
                    condition = re.sub(
                        r"\b(?:due to|because of)\b(?:(?!when|while|unless|\bif\b)[^,])*", "", tail
                    )
                    sure = bool(listed) or len(tasks.split()) <= 2
                    yield Defence(
                        f"{tasks} as level {level}{tail}".strip(),
                        int(level),
                        bool(_PHYSICAL.search(tasks)),
                        sure
                        and not _SOMETIMES.search(f"{tasks[named.end() :].partition(',')[0]} {condition}"),
                    )
