"""The forms that end a campaign, and that bring one in from a file."""

from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.fields import NameField, clean_name


class DeletionForm(forms.Form):
    confirm = NameField(label="Type the campaign's name", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Mapping[str, Any] | None, name: str) -> None:
        super().__init__(data)
        self._name = clean_name(name)

    def clean_confirm(self) -> str:
        if self.cleaned_data["confirm"].casefold() != self._name.casefold():
            raise forms.ValidationError("That isn't the campaign's name, so nothing was deleted.")
        return self._name


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label="Campaign file",
        help_text="The zip from “Export the campaign”, on this server or another.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )
