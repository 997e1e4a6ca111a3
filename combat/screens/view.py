"""A seat's view as named parts, and the difference between one view and the next."""

import re
from collections.abc import Container
from time import monotonic

from msgspec import Struct, msgpack

from combat.services.core.storage import digest

from .nesting import SLOT, Nested

SOCKET, POLLING = "socket", "polling"
# The parts that the page itself holds. All others lie within these.
ROOTS = ("bar", "stage", "dock", "composer")


class View(Struct, frozen=True):
    # Orders views in time. It stays on the server, because it counts secret moves too.
    stamp: tuple[int, ...]
    parts: Nested
    # The chronicle's latest entries by key, and the digest of all else that their words depend on.
    entries: list[tuple[str, str]]
    basis: str
    # What stands above the first entry; None in a brief view, which has only the last few.
    earlier: str | None
    # How each connected seat was connected.
    present: dict[int, str] = {}

    def html(self, name: str) -> str:
        return SLOT.sub(lambda slot: self.html(slot[1]), self.parts.html[name])

    @property
    def chronicle(self) -> str:
        return (self.earlier or "") + "".join(html for _, html in self.entries)


def _swap(html: str) -> str:
    html = html.replace(" ", ' hx-swap-oob="morph" ', 1)
    # Some elements are parsed rightly only inside their own kind of parent.
    if html.startswith("<tbody "):
        return f"<table>{html}</table>"
    return f"<svg>{html}</svg>" if html.startswith("<g ") else html


class PageState:
    """What one page shows now. Its mark lets a page that reconnects or polls say so."""

    def __init__(self, whole: str = "", basis: str = "", last: str = "") -> None:
        self._whole, self._basis, self._last = whole, basis, last
        self._prints: dict[str, int] = {}
        # Of the last view, and when it came.
        self.stamp: tuple[int, ...] = ()
        self.present: dict[int, str] = {}
        self.since = 0.0

    @classmethod
    def from_mark(cls, mark: str) -> "PageState":
        return cls(*mark.split(".")) if re.fullmatch(r"(\w{0,40}\.){2}[\w-]{0,40}", mark) else cls()

    @property
    def mark(self) -> str:
        return f"{self._whole}.{self._basis}.{self._last}"

    def _abridged(self, view: View, name: str, changed: Container[str], sent: set[str]) -> str:
        """A changed part. Those within it that the page has are stubs, which the page fills in."""

        def inner(slot: re.Match[str]) -> str:
            if slot[1] in changed:
                return self._abridged(view, slot[1], changed, sent)
            tag = view.parts.html[slot[1]].partition(" ")[0][1:]
            return f'<{tag} id="{slot[1]}" data-same></{tag}>'

        sent.add(name)
        html = view.parts.html[name]
        return SLOT.sub(inner, html) if "<!--" in html else html

    def _swaps(self, view: View, prints: dict[str, int]) -> str:
        before = self._prints.get
        changed = {name: None for name, fingerprint in prints.items() if fingerprint != before(name)}
        sent: set[str] = set()
        # A part comes after the one that it lies in.
        return "".join(
            [_swap(self._abridged(view, name, changed, sent)) for name in changed if name not in sent]
        )

    def leads_on_to(self, view: View) -> bool:
        """Whether the view's entries only add to the page's."""
        keys = [key for key, _ in view.entries]
        return view.basis == self._basis and (self._last in keys or not (keys or self._last))

    def _new_lines(self, view: View) -> str | None:
        if self.leads_on_to(view):
            keys = [key for key, _ in view.entries]
            new = "".join(html for _, html in view.entries[keys.index(self._last) + 1 :]) if keys else ""
            return new and f'<div hx-swap-oob="beforeend:#lines">{new}</div>'
        return None if view.earlier is None else _swap(f'<div id="lines">{view.chronicle}</div>')

    def advance(self, view: View) -> str | None:
        """The partials that bring the page up to this view, or None if a push lacks entries that it needs."""
        if view.stamp < self.stamp:
            return ""
        lines = self._new_lines(view)
        if lines is None:
            return None
        prints = view.parts.prints
        whole = digest(msgpack.encode(list(prints.values())))
        parts = self._swaps(view, prints) if whole != self._whole else ""
        self._whole, self._prints, self._basis = whole, prints, view.basis
        self.stamp, self.present, self.since = view.stamp, view.present, monotonic()
        self._last = view.entries[-1][0] if view.entries else ""
        return parts + lines
