import zipfile
from io import BytesIO

import pytest

from combat.services.errors import Malformed

from .files import CYPHER_ROSTER, PASTED, ROSTER, inspect, workbook

ROWS = [line.split(",") for line in ROSTER.splitlines()]


def table(rows, separator=","):
    return "\n".join(separator.join(row) for row in rows)


def test_a_roster_keeps_its_printed_numbers_and_says_what_it_guessed():
    read = inspect(ROSTER)
    zoe, osseur = read["combatants"]
    assert (read["ruleset"], zoe["strength"], zoe["reflex"], zoe["speed"]) == ("cerberus", -2, 8, 30)
    assert osseur["reserves"] == {"attacks": 6, "spells": 2, "dodges": 1, "general": 3}
    axe = osseur["weapons"][0]
    assert [axe[each] for each in ("kind", "dice", "style_bonus", "damage_bonus")] == [
        "two-handed",
        "1d12",
        4,
        19,
    ]
    assert "Zoé: Longbow is taken to be ranged, with a range of 150 ft." in read["guessed"]
    assert "Spells and feats are missing" in read["left_out"][0]


SAME = {
    "pasted": PASTED,
    "an unknown first row": PASTED.replace("| Level |", "| Class | Archer | Brute |\n| Level |"),
    "semicolons": "sep=;\r\n" + ROSTER.replace(",", ";").replace("\n", "\r\n"),
    "total": ROSTER + "Total,5,8,14,250",
    "fenced": f"```csv\n{ROSTER}```",
    "tabs": table(ROWS, "\t"),
    "spaces": table(ROWS, "   "),
    "bom": ROSTER.encode("utf-8-sig"),
    "cp1252": ROSTER.encode("cp1252"),
    "utf-16": ROSTER.encode("utf-16"),
    "title": "Our party, as of May\n,,\n" + ROSTER.replace("\n", "\n\n") + "Ask before changing any of this.",
    "case": table([[each.upper() for each in ROWS[0]], *ROWS[1:]]),
    "signs": ROSTER.replace("-2,6", "−2,+6").replace("Zoé", "Zoe\u0301"),
    "order": table([row[::-1] for row in ROWS]),
    "synonyms": ROSTER.replace("Level,Strength,Dexterity,HP", "Lvl,STR,Dex mod,Hit Points"),
    "turned": table(zip(*ROWS, strict=True)),
    "turned with no corner": table(zip(*ROWS, strict=True), "\t").removeprefix("Name\t"),
    "turned with an empty corner": "Party\n" + table(zip(*ROWS, strict=True)).removeprefix("Name"),
    "workbook": workbook(
        [["Party"], [], *([None, *(float(c) if c.isdigit() else c for c in r)] for r in ROWS)]
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_roster_as_people_save_it_reads_like_a_clean_one(form):
    assert inspect(SAME[form])["combatants"] == inspect(ROSTER)["combatants"]


@pytest.mark.parametrize(
    ("typed", "dice", "bonus"),
    [
        ("d20", "1d20", 15),
        ("1D20", "1d20", 15),
        ("2d6+1d4", "2d6+1d4", 15),
        ("1d6 + -1", "1d6", -1),
        ("1d8 + 6 − 2", "1d8", 4),
        ("1d8+0", "1d8", 0),
    ],
)
def test_a_printed_total_is_the_total(typed, dice, bonus):
    for roster in (ROSTER, PASTED):
        weapon = inspect(roster.replace("1d12+19", typed))["combatants"][1]["weapons"][0]
        assert (weapon["dice"], weapon["damage_bonus"]) == (dice, bonus)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("200", "lots", r"row 3, column 5 \(E\): “lots” isn't a whole number"),
        ("200", '"1,200"', r"row 3, column 5 \(E\): “1,200”"),
        ("200", "", r"row 3, column 5 \(E\): Osseur needs a number"),
        ("200", "0", r"row 3, column 5 \(E\): Osseur's hp"),
        ("Osseur", "Zoé", r"row 3, column 1 \(A\): “Zoé” is the name of an earlier one"),
        ("Zoé", '"Zoé', "row 2: a quotation mark isn't closed"),
        ("1,3\n", "1,3,9\n", r"row 3, column 14 \(N\): “9” has no heading"),
        (",DR,", ",Health,", r"row 1, column 6 \(F\): “Health” means the same as “HP”"),
        ("1d12+19", "1d6 x", r"row 3, column 8 \(H\): “1d6 x” isn't dice"),
        ("1d12+19", "100000000d20", r"row 3, column 8 \(H\): .* limit of 1000 dice"),
        pytest.param(
            "1d12+19", "+".join(["1d4"] * 5000), r"row 3, column 8 \(H\): .* 200 characters", id="sum"
        ),
    ],
)
def test_a_doubtful_cell_is_named(old, new, message):
    with pytest.raises(Malformed, match=message):
        inspect(ROSTER.replace(old, new))


def test_a_turned_roster_names_the_cell_as_it_stands_in_the_file():
    with pytest.raises(Malformed, match=r"row 9, column 2 \(B\): “6 · 0” should be 4 numbers"):
        inspect(PASTED.replace("6 · 0 · 2 · 1", "6 · 0"))


def test_a_cypher_roster_has_pcs_and_npcs():
    ash, boar = inspect(CYPHER_ROSTER)["combatants"]
    assert (ash["tier"], ash["pools"]["might"], ash["current"]["might"]) == (2, 12, 8)
    assert ash["edge"] == {"might": 1, "speed": 0, "intellect": 2}
    assert [(each["name"], each["damage"], each["ranged"]) for each in ash["attacks"]] == [
        ("Bow", 4, True),
        ("Knife", 2, False),
    ]
    assert ash["skills"] == [{"name": "Speed defense", "rating": "specialized"}]
    assert [boar[each] for each in ("kind", "health", "damage", "armor", "defends_as")] == ["npc", 9, 3, 1, 3]


def test_two_thousand_rows_are_read_and_no_more():
    rows = "Name,Level\n" + "".join(f"Rat {number},1\n" for number in range(2000))
    assert inspect(rows)["combatants"][-1]["name"] == "Rat 1999"
    for more in (1, 100_000):
        with pytest.raises(Malformed, match="2,000 rows"):
            inspect(rows + "Cat,2\n" * more)


def test_bad_workbooks_are_refused():
    bomb = BytesIO(workbook(ROWS))
    with zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 21 * 2**20)
    for data, message in [
        (bomb.getvalue(), "unpack to 20 MB"),
        (workbook(ROWS)[:900], "damaged"),
        (workbook([["Name", "Level"], ["Rat", "=1+1"]]), r"row 2, column 2 \(B\): this formula"),
    ]:
        with pytest.raises(Malformed, match=message):
            inspect(data)
