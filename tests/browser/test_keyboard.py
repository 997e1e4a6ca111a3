from .seats import LAPTOP
from .typist import Typist


def seat(person, invitation, character):
    return Typist(person(LAPTOP).join(invitation, f"Player of {character[0]}", f"Play {character}"))


def first_tick(gm, sera, osseur):
    sera.press("Skip to your desk")
    for _ in range(3):
        assert sera.focused == "Add an action"
        sera.press("Add an action", "Maelis")
    assert sera.focused == "Seal"
    sera.press("Speak first", back=True)
    gm.hears("Séra speaks first")
    gm.press("Skip to your desk", "Add an action", "Begin Fireball", "Add an action")
    gm.enter("To a square", "N5")
    gm.press("Seal")
    osseur.press("Skip to your desk", "Add an action", "Close in on Maelis")
    osseur.hears("Move 30 of 30 ft to H3")
    osseur.press("Seal")
    gm.press("Hold")
    gm.hears("Séra attacks Maelis")
    assert gm.focused.startswith("Dodge")
    gm.keys("Enter", "Space")


def second_tick(gm, sera, osseur):
    osseur.hears("Tick 2")
    osseur.press("Add an action", "Maelis charge 25 ft")
    osseur.hears("This path provokes an attack from Brant.")
    osseur.press("Speak first")
    sera.hears("Osseur speaks first")
    sera.press("Same again", "Seal")
    gm.hears("Osseur speaks first")
    gm.press("On Séra catches Séra")
    gm.hears("Fireball would catch Séra.")
    gm.press("Seal", "Hold", "Strike")
    osseur.hears("Brant attacks Osseur")
    osseur.press("Take it")


def third_tick(gm, sera, osseur):
    osseur.hears("Tick 3")
    osseur.press("Add an action", "Maelis", "Add an action", "Maelis", "Speak first")
    gm.hears("Tick 3")
    gm.sees("Osseur spoke first", "#hand")
    gm.press("Add an action", "Quickened Wall of Stone")
    gm.enter("Or name two squares", "N3 to N9")
    gm.press("Add an action")
    gm.enter("To a square", "Q5")
    gm.press("before acting", "Seal")
    sera.sees("Osseur spoke first", "#hand")
    sera.press("Add an action", "Maelis", "Add an action", "Maelis", "Yield", "Seal")
    gm.press("Hold")
    sera.hears("Maelis is behind total cover")
    sera.press("Attack Brant")
    gm.hears("Séra attacks Brant")
    gm.press("Parry", "Parry")


def test_the_warehouse_to_its_end_by_keyboard_without_the_map(gm, person):
    invitation = gm.start_demo()
    gm, sera, osseur = Typist(gm), seat(person, invitation, "Séra"), seat(person, invitation, "Osseur")
    for tick in (first_tick, second_tick, third_tick):
        tick(gm, sera, osseur)
    sera.hears("Round 2")
    sera.person.sees_hp(Séra=110, Osseur=191, Maelis=6, Brant=109)
