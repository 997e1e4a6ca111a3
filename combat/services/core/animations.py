"""What a page acts out as a line of the chronicle arrives. `static/js/animations.js` plays each kind."""

from typing import Literal

from msgspec import Struct

from .grid.geometry import Square

AnimationKind = Literal[
    "move", "swing", "shot", "bolt", "burst", "roll", "word", "hurt", "heal", "cast", "break", "fall"
]


class Animation(Struct, frozen=True, omit_defaults=True):
    """It holds only what its line says, so it gives away no more than the text does."""

    kind: AnimationKind
    who: str = ""
    # At whom an attack goes.
    targets: tuple[str, ...] = ()
    # Damage, healing, or a burst's radius in feet.
    amount: int | None = None
    word: str = ""
    # A move's path, or a burst's centre.
    squares: tuple[Square, ...] = ()
    # Each roller, with their d20's face.
    faces: tuple[tuple[str, int], ...] = ()
