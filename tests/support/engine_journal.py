"""A fight with its history, so that anything in it can be changed as the dashboard changes it."""

from collections import namedtuple
from random import Random

from combat.services.core.errors import Refused
from combat.services.core.interfaces import GM, Change
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import Source
from combat.services.core.revision import PlayedCommand, ReusingSource, rerun

Entry = namedtuple("Entry", "before played events")
# Something that the chronicle offers to change, with the index of its entry.
Offered = namedtuple("Offered", "index what")


class Journal:
    """New dice come from `dice`."""

    def __init__(self, ruleset, fight, dice):
        self.ruleset, self.fight, self.dice = ruleset, fight, dice
        self.entries, self.kept = [], {}

    @property
    def events(self):
        return [event for entry in self.entries for event in entry.events]

    def _note(self, command, actor, inputs, outcome):
        played = PlayedCommand(command, inputs, self.ruleset.moment(self.fight), actor)
        self.entries.append(Entry(self.fight, played, outcome.events))
        self.fight = outcome.state

    def give(self, command, actor=GM):
        source = ReusingSource(self.kept, self.dice)
        outcome = self.ruleset.decide(self.fight, command, actor, source)
        self._note(command, actor, source.used, outcome)
        self.kept = source.kept
        return outcome

    def lines(self, viewer=GM, events=None):
        known = build_knowledge(self.fight.secrets, viewer)
        return self.ruleset.narrate(self.events if events is None else events, known)

    def text(self, viewer=GM):
        return "\n".join(part for line in self.lines(viewer) for part in (line.text, *line.working))

    def offered(self, last=0):
        return [
            Offered(index, what)
            for index, entry in list(enumerate(self.entries))[-last:]
            for line in self.lines(GM, entry.events)
            for what in line.changes
        ]

    def preview(self, offered, value):
        """The index of the first entry that is played again, and the run."""
        start, what = offered
        while start and self.ruleset.is_under_way(self.entries[start].before, what.scope):
            start -= 1
        history = [entry.played for entry in self.entries[start:]]
        change = Change(what.kind, what.key, value)
        return start, rerun(self.ruleset, self.entries[start].before, history, change, self.kept, self.dice)

    def revise(self, offered, value):
        start, run = self.preview(offered, value)
        self.fight, self.kept = self.entries[start].before, run.source.kept
        del self.entries[start:]
        for step in run.steps:
            self._note(step.command, step.played.actor, step.inputs, step.outcome)
        return run

    def change(self, label, value="", nth=1):
        """Changes the nth thing of this label in the chronicle."""
        found = {each.what.key: each for each in self.offered() if each.what.label == label}
        return self.revise(list(found.values())[nth - 1], value)


def play_and_revise(ruleset, fight, seed, next_command, commands):
    """Yields a journal after each step of a random fight, in which the GM also changes the past."""
    generator = Random(seed)
    journal = Journal(ruleset, fight, Source(generator))
    for _ in range(commands):
        if generator.random() < 0.1 and (offered := journal.offered(last=12)):
            chosen = generator.choice(offered)
            _check_that_a_change_to_the_same_value_does_nothing(journal, chosen)
            what = chosen.what
            values = [value for value, _ in what.options] or range(max(-2, what.low), min(20, what.high) + 1)
            journal.revise(chosen, generator.choice(values))
        else:
            try:
                journal.give(*next_command(journal.fight, generator))
            except Refused:
                continue
        if journal.entries:
            yield journal


def _check_that_a_change_to_the_same_value_does_nothing(journal, offered):
    """A difficulty may be each target's own, which no one number stands for."""
    what, ruleset = offered.what, journal.ruleset
    if what.kind == "strike" or what.label == "the difficulty":
        return
    _, run = journal.preview(offered, what.now)
    assert (run.refused, run.source.fresh_dice) == ([], 0), what
    assert ruleset.key_numbers(run.state) == ruleset.key_numbers(journal.fight), what
    assert ruleset.awaited(run.state) == ruleset.awaited(journal.fight), what
    # An outcome is marked as the GM's while its tick or card is open.
    if not ruleset.is_under_way(journal.fight, what.scope):
        assert run.state == journal.fight, what
