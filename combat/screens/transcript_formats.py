"""The formats of an exported chronicle, Markdown and BBCode: their escaping, links, quotes and lists."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from .markdown import parse_markdown


def _quote_url(url: str) -> str:
    """Escape any bracket or quote that could end the link early."""
    return quote(url, safe="%/:?#@&=+,;~!$")


class TranscriptFormat(ABC):
    # Around `em`, `strong`, `s` and `heading`.
    marks: dict[str, tuple[str, str]]
    divider: str

    @abstractmethod
    def text(self, typed: str) -> str: ...

    @abstractmethod
    def link(self, inside: str, url: str) -> str: ...

    @abstractmethod
    def quote(self, inside: str) -> str: ...

    @abstractmethod
    def items(self, items: Sequence[str], first: int | None = None) -> str:
        """Return a list, which is numbered if `first` is given."""

    @abstractmethod
    def title(self, typed: str) -> str: ...

    def code(self, typed: str) -> str:
        return self.text(typed)

    def marked(self, mark: str, inside: str) -> str:
        return inside.join(self.marks[mark])

    def from_markdown(self, source: str) -> str:
        """Convert a user's Markdown, parsed as the table parses it, so that plain text stays plain."""
        return self._format_node(parse_markdown(source))

    def _format_node(self, node: SyntaxTreeNode) -> str:
        parts = [self._format_node(each) for each in node.children]
        match node.type:
            case "root" | "list_item":
                return "\n\n".join(parts)
            case "paragraph" | "inline":
                return "".join(parts)
            case "em" | "strong" | "s":
                return self.marked(node.type, "".join(parts))
            case "link":
                return self.link("".join(parts), str(node.attrs["href"]))
            case "blockquote":
                return self.quote("\n\n".join(parts))
            case "bullet_list":
                return self.items(parts)
            case "ordered_list":
                return self.items(parts, int(node.attrs.get("start", 1)))
            case "softbreak" | "hardbreak":
                return self.text("\n")
            case "hr":
                return self.divider
            case "code_inline":
                return self.code(node.content)
        return self.text(node.content.rstrip("\n"))


class Markdown(TranscriptFormat):
    marks = {"em": ("*", "*"), "strong": ("**", "**"), "s": ("~~", "~~"), "heading": ("## ", "")}
    divider = "***"

    def text(self, typed: str) -> str:
        text = re.sub(r"[\\`*_\[\]<>#&~|$]|!$", r"\\\g<0>", re.sub(r"\r\n?", "\n", typed))
        # Only at a line's start do these make a list, a heading or code.
        text = re.sub(r"(?m)^( *)([-+=])", r"\1\\\2", text)
        text = re.sub(r"(?m)^( *\d+)([.)])", r"\1\\\2", text)
        text = re.sub(r"(?m)^(?: (?= {3})| *\t)", lambda found: "&#32;" + found[0].removeprefix(" "), text)
        return text.replace("\n", "\\\n")

    def code(self, typed: str) -> str:
        fence = "`" * (1 + max(map(len, re.findall("`+", typed)), default=0))
        return f"{fence} {typed} {fence}" if "`" in typed else f"`{typed}`"

    def link(self, inside: str, url: str) -> str:
        return f"[{inside}]({_quote_url(url)})"

    def quote(self, inside: str) -> str:
        return "\n".join(f"> {line}".rstrip(" ") for line in inside.split("\n"))

    def items(self, items: Sequence[str], first: int | None = None) -> str:
        bullets = ["- " if first is None else f"{first + at}. " for at in range(len(items))]
        return "\n".join(
            bullet + item.replace("\n", "\n" + " " * len(bullet))
            for bullet, item in zip(bullets, items, strict=True)
        )

    def title(self, typed: str) -> str:
        return f"# {self.text(' '.join(typed.split()))}"

    def marked(self, mark: str, inside: str) -> str:
        # An underscore can't be taken for half of the stars around it.
        if mark == "em" and inside.startswith("*") and inside.endswith("*"):
            return f"_{inside}_"
        return super().marked(mark, inside.strip(" "))


class BBCode(TranscriptFormat):
    marks = {
        "em": ("[i]", "[/i]"),
        "strong": ("[b]", "[/b]"),
        "s": ("[s]", "[/s]"),
        "heading": ("[b][u]", "[/u][/b]"),
    }
    divider = "* * *"

    def text(self, typed: str) -> str:
        # Forums share no escape, but an empty tag after the bracket breaks a tag up, and shows as nothing.
        return typed.replace("[", "[[b][/b]")

    def link(self, inside: str, url: str) -> str:
        return f"[url={_quote_url(url)}]{inside}[/url]"

    def quote(self, inside: str) -> str:
        return f"[quote]{inside}[/quote]"

    def items(self, items: Sequence[str], first: int | None = None) -> str:
        return f"[list{'' if first is None else '=1'}]{''.join(f'[*]{item}' for item in items)}[/list]"

    def title(self, typed: str) -> str:
        return self.marked("strong", self.text(typed))


# By the file's extension.
TRANSCRIPT_FORMATS: dict[str, TranscriptFormat] = {"md": Markdown(), "txt": BBCode()}
