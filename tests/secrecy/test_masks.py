"""Players can tell a masked foe from everyone who goes by their own name."""

import pytest

from tests.support.preparation import NewCampaign, page_text
from tests.support.tables import ford, warehouse

pytestmark = pytest.mark.django_db

TABLES = [(warehouse, "Séra", "Maelis", "Brant"), (ford, "Tam", "Reaver", "Raider 1")]


@pytest.mark.parametrize(("make", "pc", "foe", "other"), TABLES)
def test_a_mask_is_not_the_name_of_another_combatant(make, pc, foe, other):
    game = make()
    for name in (pc, other):
        refusal = game.gm.refusal("mask", who=foe, mask=name.upper())
        assert refusal == f"Another combatant is called “{name}”. Choose another mask."
    for each in (foe, other):
        game.gm.do("mask", who=each, mask="A shape")
    assert game[foe].mask == game[other].mask == "A shape"


@pytest.mark.parametrize(("make", "pc", "foe", "other"), TABLES)
def test_a_masked_foes_name_may_be_borrowed_until_it_is_unmasked(make, pc, foe, other):
    game = make()
    game.gm.do("mask", who=foe, mask="A shape")
    game.gm.do("mask", who=other, mask=foe.lower())
    assert (
        game.gm.refusal("mask", who=foe) == f"{other} is masked as “{foe.lower()}”. Change that mask first."
    )


@pytest.mark.parametrize(("scene", "pc"), [("warehouse", "Séra"), ("ford", "Tam")])
def test_a_prepared_mask_is_not_the_name_of_another_combatant(scene, pc):
    home = NewCampaign(scene)
    home.add("Guard")
    response = home.press("start", {"Guard": {"mask": pc.upper()}})
    assert f"Another combatant is called “{pc}”" in page_text(response)
    assert f'value="{pc.upper()}"' in response.text
