"""`simulate`: has bots fight a scene many times."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from combat.management.base import FAILED, MALFORMED, SceneCommand, blaming_file
from combat.screens.simulation import format_as_text
from combat.services.core import simulation

MOST_RUNS = 100_000


def _figures(tally: simulation.Tally) -> dict[str, Any]:
    return {
        "runs": tally.runs,
        "wins": tally.wins,
        "draws": tally.draws,
        "party": {
            "side": tally.party,
            "share": tally.share,
            "interval": [round(end, 6) for end in tally.interval],
        },
        "rounds": {"mean": tally.mean_rounds, "counts": dict(sorted(tally.rounds.items()))},
        "combatants": [
            {
                "name": each.name,
                "side": each.side,
                "fell": each.fell,
                "mean_spent": {name: total / tally.runs for name, total in sorted(each.spent.items())},
            }
            for each in tally.fighters.values()
        ],
    }


class Command(SceneCommand):
    help = "Have bots fight a scene many times, and print how it went. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--runs", type=int, metavar="N", help="how many fights (default: %(default)s)")
        parser.add_argument("--seed", type=int, metavar="S", help="the dice's seed (default: %(default)s)")
        parser.set_defaults(runs=simulation.DEFAULT_RUNS, seed=simulation.DEFAULT_SEED)
        parser.add_argument("--json", action="store_true", help="print only the figures, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        runs, seed = options["runs"], options["seed"]
        if not 1 <= runs <= MOST_RUNS:
            raise CommandError(f"--runs must be from 1 to {MOST_RUNS:,}, not {runs}.", returncode=MALFORMED)
        scene_file = self.load_scene(options["scene"])
        try:
            with blaming_file(options["scene"]):
                *_, tally = simulation.run_fights(scene_file, {}, runs, seed)
        except simulation.SimulationError as fault:
            raise CommandError(str(fault), returncode=FAILED) from fault
        unused = scene_file.ruleset.require_bots().unused_abilities(simulation.initial_state(scene_file, {}))
        if options["json"]:
            self.stdout.write(json.dumps({**_figures(tally), "seed": seed, "unused": unused}))
            return
        self.write_text(format_as_text(tally))
        if unused:
            self.write_text("\n  ".join(["\nWhat the bots can't use", *unused]))
