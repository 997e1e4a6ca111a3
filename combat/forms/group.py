"""The forms that assign a campaign's characters to players, delete it, and import one from a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from accounts.fields import NameField, clean_name
from accounts.form_merging import MergingForm
from accounts.models import Seat
from combat.models import Character
from combat.services.core.names import name_key


class DeletionForm(forms.Form):
    confirm = NameField(label="Type the campaign's name", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Mapping[str, Any] | None, name: str) -> None:
        super().__init__(data)
        self._name = clean_name(name)

    def clean_confirm(self) -> str:
        if name_key(self.cleaned_data["confirm"]) != name_key(self._name):
            raise forms.ValidationError("That isn't the campaign's name, so nothing was deleted.")
        return self._name


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label="Campaign file",
        help_text="The zip from “Export the campaign”, on this server or another.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )


class PlayersForm(MergingForm):
    """Who plays each character."""

    def __init__(
        self, data: Mapping[str, Any] | None, characters: Sequence[Character], players: Mapping[str, Seat]
    ) -> None:
        super().__init__(data, auto_id="%s")
        for each in characters:
            nobody = "The GM" if each.npc else "Free; the GM plays them meanwhile"
            self.fields[f"player-{each.key}"] = forms.ChoiceField(
                label=f"{each.name} (NPC)" if each.npc else each.name,
                choices=[("", nobody), *((key, seat.name) for key, seat in players.items())],
                initial=each.seat_id if str(each.seat_id) in players else None,
                required=False,
                error_messages={"invalid_choice": "That player has left. Choose another."},
            )
        self.merge_fields(list(self.fields))
