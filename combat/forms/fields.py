"""Form fields that several forms use."""

from typing import Any

from django import forms

from combat.services.core.scene_file import clean_text


class CleanTextField(forms.CharField):
    """Text in NFC form, without control characters."""

    def to_python(self, value: Any) -> Any:
        return clean_text(super().to_python(value) or "")


def bounded_integer(label: str, low: int, high: int, initial: int) -> forms.IntegerField:
    """Return an optional whole number whose errors all state its range."""
    message = f"{label} must be a whole number from {low} to {high:,}."
    errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
    return forms.IntegerField(
        label=label, min_value=low, max_value=high, initial=initial, required=False, error_messages=errors
    )
