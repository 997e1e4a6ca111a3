"""What can be wrong with input. Each message is fit to show to whoever gave the input."""


class Refused(Exception):
    """A well-formed request that the rules, or the state of the fight, don't allow."""


class Forbidden(Refused):
    """A request that isn't this seat's to make."""


class Malformed(ValueError):
    """Input that can't be read. `path` names the field, as in `combatants[2].hp`."""

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(f"{path}: {problem}" if path else problem)
        self.problem = problem
        self.path = path
