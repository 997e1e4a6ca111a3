"""The forms that create a campaign, join it, and set its house rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from accounts.fields import NameField
from accounts.form_merging import MergingForm
from combat.models import Character
from combat.services.core.interfaces import HouseRule
from combat.services.rulesets import RULESETS

WATCH, LATER, OWN = "watch", "later", "own"


class CampaignForm(forms.Form):
    name = NameField(label="Name")
    ruleset = forms.ChoiceField(
        label="Rules", choices=lambda: [(name, each.title) for name, each in RULESETS.items()]
    )


class JoinForm(forms.Form):
    name = NameField(label="Your name")
    character = forms.ChoiceField(error_messages={"invalid_choice": "Someone has just taken that character."})

    def __init__(self, data: Mapping[str, Any] | None, free: Sequence[Character], name: str) -> None:
        super().__init__(data, initial={"name": name})
        keys = [*(each.key for each in free), WATCH, LATER, OWN]
        self.fields["character"].choices = [(key, key) for key in keys]  # type: ignore[attr-defined]
        self.fields["name"].widget.attrs.update(autocomplete="nickname", autofocus=True)


class HouseRulesForm(MergingForm):
    def __init__(
        self, data: Mapping[str, Any] | None, rules: Sequence[HouseRule], chosen: Mapping[str, Any]
    ) -> None:
        super().__init__(data)
        self._values: dict[str, dict[str, Any]] = {}
        for rule in rules:
            # A scene file may have set a value that the list lacks.
            now = chosen.get(rule.name, rule.choices[0][0])
            choices = dict(rule.choices)
            if now not in choices:
                choices = {now: str(now), **choices}
            self._values[rule.name] = {str(value): value for value in choices}
            self.fields[rule.name] = forms.ChoiceField(
                label=rule.label,
                help_text=rule.explanation,
                choices=[(str(value), label) for value, label in choices.items()],
                initial=str(now),
            )
        self.merge_fields(self._values)

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: values[self.cleaned_data[name]] for name, values in self._values.items()}
