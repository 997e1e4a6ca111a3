"""The fields of a character's page that are not on the sheet."""

from typing import Any

from django import forms

from accounts.models import Seat
from combat.models import Character, Picture
from combat.pictures import LARGEST_FILE, PORTRAIT_SIDE, reencode
from combat.services.core.errors import Malformed

from .sheet import as_sentence

_PICTURES = "image/png, image/jpeg, image/webp, image/gif"


class CharacterForm(forms.Form):
    portrait = forms.FileField(
        label="Portrait", required=False, widget=forms.FileInput({"accept": _PICTURES})
    )
    no_portrait = forms.BooleanField(label="Remove the portrait", required=False)
    # Not a ChoiceField, because a player who has left meanwhile must not stop the sheet from being saved.
    player = forms.CharField(label="Played by", required=False)
    was_player = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any, seat: Seat, character: Character | None) -> None:
        player = character and character.seat_id
        super().__init__(data, files, initial={"player": player, "was_player": player}, auto_id="in-%s")
        self._seat = seat
        players = seat.campaign.seats.filter(role=Seat.Role.PLAYER).values_list("pk", "name")
        self.fields["player"].widget = forms.Select(
            choices=[("", "The GM, until a player takes them"), *players]
        )

    def clean_portrait(self) -> Picture | None:
        if not (upload := self.cleaned_data["portrait"]):
            return None
        try:
            encoded = reencode(upload.read(LARGEST_FILE + 1), PORTRAIT_SIDE, square=True)
        except Malformed as error:
            raise forms.ValidationError(as_sentence(error)) from None
        return Picture(campaign=self._seat.campaign, **vars(encoded))

    @property
    def changes_player(self) -> bool:
        """Whether a GM chose another player. If not, one who took the character meanwhile keeps it."""
        return self._seat.is_gm and self.cleaned_data["player"] != self.cleaned_data["was_player"]
