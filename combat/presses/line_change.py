"""The GM's change to a line of the chronicle: checking it, and playing on from there."""

from dataclasses import dataclass
from functools import cached_property

from combat.models import Entry
from combat.models.story import ancestry, read_story_entry
from combat.services.core.errors import Malformed, Refused
from combat.services.core.interfaces import GM, SPECTATOR, Change, Changeable, Line, Viewer
from combat.services.core.resolution import Source
from combat.services.core.revision import PlayedCommand, Rerun, check_secrets_kept, rerun

from .press import SeatContext

MOST_STEPS_BACK = 2000


@dataclass
class LineChange:
    context: SeatContext

    @cached_property
    def _story(self) -> list[Entry]:
        """Return the entries from the line's to the latest."""
        found = []
        for entry in ancestry(self.context.current.head):
            found.append(entry)
            if entry.key == self.context.panels.entry:
                return found[::-1]
            if len(found) > MOST_STEPS_BACK:
                raise Refused(
                    f"That line is more than {MOST_STEPS_BACK:,} steps back. Adjust the numbers instead."
                )
        raise Refused("That line has been taken back or changed since.")

    @property
    def is_held(self) -> bool:
        """Return whether the line is held for review, so that players have never seen it."""
        return any(each.key == self._story[0].key for each in self.context.current.held_entries())

    def _line_of(self, lines: list[Line]) -> Line:
        if self.context.panels.line >= len(lines):
            raise Refused("That line is gone.")
        return lines[self.context.panels.line]

    @cached_property
    def line(self) -> Line:
        return self._line_of(
            self.context.perspective.lines_of(
                read_story_entry(self._story[0], self.context.table.ruleset)
            ).lines
        )

    @cached_property
    def changeable(self) -> Changeable:
        """Return what is to be changed. Its label is stored, so it has a reference for each NPC."""
        ruleset = self.context.table.ruleset
        story_entry = read_story_entry(self._story[0], ruleset)
        known = self.context.current.perspective(SPECTATOR, ruleset).knowledge_to_store(story_entry)
        offered = self._line_of(ruleset.narrate(story_entry.events, known)).changes
        found = next((each for each in offered if each.key == self.context.panels.key), None)
        if found is None:
            raise Refused("That can't be changed on this line.")
        return found

    @cached_property
    def change(self) -> Change:
        what, text = self.changeable, self.context.panels.value
        label = self.context.perspective.resolve_names(what.label)
        if what.options and text not in dict(what.options):
            raise Malformed(f"“{text}” isn't one of the choices for {label}.")
        if what.kind in ("strike", "answer"):
            return Change(what.kind, what.key, text)
        number = text.replace("−", "-")
        whole = number.isascii() and number.removeprefix("-").isdigit() and len(number) < 12
        if not (whole and (what.options or what.low <= int(number) <= what.high)):
            raise Malformed(f"For {label}, give a whole number from {what.low} to {what.high:,}.")
        return Change(what.kind, what.key, int(number))

    @property
    def words(self) -> str:
        what, names = self.changeable, dict(self.changeable.options)
        if what.kind == "strike":
            return f"strikes out {what.label}"
        before, after = (names.get(str(value), str(value)) for value in (what.now, self.change.value))
        return f"changes {what.label} from {before or 'none'} to {after}"

    @cached_property
    def start(self) -> tuple[Entry, list[Entry]]:
        """Return the entry to go back to, and those after it."""
        ruleset, story = self.context.table.ruleset, self._story
        earlier = ancestry(story[0])
        next(earlier)
        for entry in earlier:
            if not ruleset.is_under_way(entry.read_state(ruleset), self.changeable.scope):
                return entry, story
            story = [entry, *story]
        raise Refused("That came with the start of the fight, and can't be changed.")

    def run(self, fresh: Source) -> Rerun:
        table, (base, story) = self.context.table, self.start
        player = Viewer(plays=frozenset(each.key for each in table.characters))
        history = [
            PlayedCommand(
                entry.read_command(table.ruleset),
                entry.dice,
                entry.moment,
                GM if entry.by_gm else player,
                entry,
            )
            for entry in story
            if entry.has_command
        ]
        kept = self.context.current.encounter.kept_dice
        run = rerun(table.ruleset, base.read_state(table.ruleset), history, self.change, kept, fresh)
        refused = [played.command for played, _ in run.refused]
        check_secrets_kept(table.ruleset, self.context.current.state, run.state, refused)
        return run
