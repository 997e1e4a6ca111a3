"""The forms of the pages around the table."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from accounts.fields import NameField
from combat.models import Character
from combat.services.errors import Malformed
from combat.services.ruleset import HouseRule
from combat.services.rulesets import RULESETS, AnyRuleset, read_scene
from combat.services.scene import LARGEST_FILE

WATCH, LATER, OWN = "watch", "later", "own"


class CampaignForm(forms.Form):
    name = NameField(label="Name")
    ruleset = forms.ChoiceField(
        label="Rules", choices=[(name, each.title) for name, each in RULESETS.items()]
    )


class JoinForm(forms.Form):
    name = NameField(label="Your name")
    character = forms.ChoiceField(error_messages={"invalid_choice": "Someone has just taken that character."})

    def __init__(self, data: Mapping[str, Any] | None, free: Sequence[Character], name: str) -> None:
        super().__init__(data, initial={"name": name})
        keys = [*(each.key for each in free), WATCH, LATER, OWN]
        self.fields["character"].choices = [(key, key) for key in keys]  # type: ignore[attr-defined]
        self.fields["name"].widget.attrs.update(autocomplete="nickname", autofocus=True)


class HouseRulesForm(forms.Form):
    def __init__(
        self, data: Mapping[str, Any] | None, rules: Sequence[HouseRule], chosen: Mapping[str, Any]
    ) -> None:
        super().__init__(data)
        self._values: dict[str, dict[str, Any]] = {}
        for rule in rules:
            # A scene file may have set a value that the list lacks.
            now = chosen.get(rule.name, rule.choices[0][0])
            choices = (
                {now: str(now), **dict(rule.choices)} if now not in dict(rule.choices) else dict(rule.choices)
            )
            self._values[rule.name] = {str(value): value for value in choices}
            self.fields[rule.name] = forms.ChoiceField(
                label=rule.label,
                help_text=rule.explanation,
                choices=[(str(value), label) for value, label in choices.items()],
                initial=str(now),
            )

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: values[self.cleaned_data[name]] for name, values in self._values.items()}


class SceneForm(forms.Form):
    scene = forms.FileField(
        label="Scene file", widget=forms.FileInput(attrs={"accept": ".json,application/json"})
    )
    open = forms.BooleanField(label="Let players see the NPCs' numbers", required=False)

    def __init__(self, data: Mapping[str, Any] | None, files: Any, ruleset: AnyRuleset) -> None:
        super().__init__(data, files)
        self._ruleset = ruleset
        self.warnings: list[str] = []

    def clean_scene(self) -> bytes:
        upload: UploadedFile[bytes] = self.cleaned_data["scene"]
        data: bytes = upload.read(LARGEST_FILE + 1)
        try:
            read = read_scene(data)
        except Malformed as error:
            raise forms.ValidationError("%(error)s", params={"error": f"{upload.name}: {error}"}) from None
        if read.ruleset is not self._ruleset:
            raise forms.ValidationError(f"That scene is for {read.ruleset.title}, not {self._ruleset.title}.")
        self.warnings = read.warnings
        return data
