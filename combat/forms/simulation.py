"""The form with which a GM starts a simulation of an encounter."""

from collections.abc import Mapping
from typing import Any

from django import forms

from combat.models import Simulation
from combat.services.core.errors import Refused
from combat.services.core.simulation import DEFAULT_RUNS, DEFAULT_SEED

from .fields import bounded_integer

MOST_RUNS = 10_000
_HIGHEST_SEED = 999_999_999


class SimulationForm(forms.Form):
    runs = bounded_integer("Fights", 1, MOST_RUNS, DEFAULT_RUNS)
    seed = bounded_integer("Seed", 0, _HIGHEST_SEED, DEFAULT_SEED)
    rested = forms.BooleanField(label="As if the party had rested", required=False)

    def __init__(self, data: Mapping[str, Any] | None, last: Simulation | None = None) -> None:
        super().__init__(data, initial={name: getattr(last, name) for name in self.base_fields if last})

    def options(self) -> dict[str, Any]:
        """Return the chosen fields of a `Simulation`, or raise `Refused` with the form's errors."""
        if not self.is_valid():
            raise Refused(" ".join(str(each) for errors in self.errors.values() for each in errors))
        runs, seed, rested = (self.cleaned_data[name] for name in ("runs", "seed", "rested"))
        return {
            "runs": runs or DEFAULT_RUNS,
            "seed": DEFAULT_SEED if seed is None else seed,
            "rested": rested,
        }
