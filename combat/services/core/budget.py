"""A limit on work. It counts steps and not seconds, so the same input always gives the same result."""


class Budget:
    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int) -> bool:
        """Charge for some work, and return whether the budget covers it."""
        self.left -= units
        return self.left >= 0
