from hypothesis import given
from hypothesis import strategies as st

from combat.services.core.dice import MOST_CHARACTERS, MOST_DICE, MOST_SIDES, parse_dice, parse_typed_dice
from combat.services.core.errors import Refused
from tests.support.fuzzing import examples

from .mutations import TEXTS

PIECES = st.sampled_from([*"dD+-−– \t0126", "d6", "2d20", "1000", "1001"])


@examples(300)
@given(st.text() | st.lists(PIECES).map("".join) | st.lists(PIECES | st.sampled_from(TEXTS)).map("".join))
def test_any_text_is_dice_or_is_refused(text):
    try:
        dice = parse_typed_dice(text)
    except Refused:
        return
    assert len(dice.sides) <= MOST_DICE
    assert all(1 <= abs(sides) <= MOST_SIDES for sides in dice.sides)
    if len(str(dice)) <= MOST_CHARACTERS:
        again = parse_dice(str(dice))
        assert (sorted(again.sides), again.flat) == (sorted(dice.sides), dice.flat)
