"""The form field for any name that other people will read."""

import unicodedata
from typing import Any

from django import forms

NAME_LENGTH = 80
# Emoji and several scripts are spelled with these two format characters.
JOINERS = "\u200c\u200d"


def clean_name(text: str) -> str:
    """Return one line in NFC, without control characters or any that hide or reorder text."""
    kept = (
        c for c in text if c.isspace() or c in JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return unicodedata.normalize("NFC", " ".join("".join(kept).split())).strip(JOINERS + " ")


class NameField(forms.CharField):
    def __init__(self, *, max_length: int = NAME_LENGTH, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value if value is None else clean_name(str(value)))
