"""Three-way merging of a form with what was saved while its page was open."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from django import forms

K = TypeVar("K")

# The hidden input that holds the stored values with which a page was rendered.
BASE = "base"


def merge(
    base: Mapping[K, Any], typed: Mapping[K, Any], stored: Mapping[K, Any]
) -> tuple[dict[K, Any], list[K]]:
    """Return both sides' changes, and the keys that conflict. Those keep the typed value."""
    merged, conflicts = {}, []
    for key in {**typed, **stored}:
        was, mine, theirs = base.get(key), typed.get(key), stored.get(key)
        if mine != was and theirs not in (was, mine):
            conflicts.append(key)
        if (value := theirs if mine == was else mine) is not None:
            merged[key] = value
    return merged, conflicts


def read_base(text: str, kind: Any) -> Any:
    """Decode the `BASE` input, or return None if it can't be read."""
    try:
        return msgspec.json.decode(text.encode(errors="replace"), type=kind)
    except (msgspec.DecodeError, RecursionError):
        return None


def _stored_text(field: forms.BoundField) -> str:
    """Return the stored value, as a browser would send it."""
    if isinstance(field.field, forms.BooleanField):
        return "on" if field.initial else ""
    return "" if field.initial is None else str(field.initial)


def _describe_change(field: forms.BoundField) -> str:
    text = _stored_text(field)
    if isinstance(field.field, forms.BooleanField):
        return "ticked this" if text else "unticked this"
    label = dict(getattr(field.field, "choices", ())).get(text, text)
    return f"changed this to “{label}”" if label else "emptied this"


class MergingForm(forms.Form):
    """Saves only what its user changed. A field that someone else changed too gets an error, once."""

    def merge_fields(self, names: Iterable[str]) -> list[str]:
        """Merge the sent values with the stored ones, which must be these fields' `initial`.

        Returns what was typed into fields that the form no longer has.
        """
        stored = {name: _stored_text(self[name]) for name in names}
        rendered_with = msgspec.json.encode(stored).decode()
        self.fields[BASE] = forms.Field(initial=rendered_with, required=False, widget=forms.HiddenInput)
        self._conflicts: list[str] = []
        if not self.is_bound:
            return []
        base = read_base(self.data.get(BASE, ""), dict[str, str])
        if base is None:
            base = {name: text for name, text in stored.items() if name in self.data}
        typed = {name: self.data.get(name, "") for name in base}
        merged, self._conflicts = merge(base, {name: typed[name] for name in base if name in stored}, stored)
        self.data = {**dict(self.data.items()), **merged, BASE: rendered_with}
        return [typed[name] for name, was in base.items() if name not in stored and typed[name] != was]

    def full_clean(self) -> None:
        super().full_clean()
        for name in self._conflicts:
            words = f"Someone else {_describe_change(self[name])} while you had the page open."
            self.add_error(name, f"{words} Save again to replace that with yours.")
