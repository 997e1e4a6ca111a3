"""Reading rosters, however they are laid out, typed and encoded."""

import zipfile
from datetime import date
from io import BytesIO

import pytest

from combat.services.core.errors import Malformed
from tests.support.sample_files import CYPHER_ROSTER, PASTED, ROSTER, inspect, workbook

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
    "wide digits": ROSTER.replace("200", "２００"),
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
        ("Osseur", "ZOÉ", r"“ZOÉ” is the name of an earlier one too, in row 2"),
        ("200", "12-Aug", r"row 3, column 5 \(E\): “12-Aug” is a date"),
        ("200", "#REF!", r"row 3, column 5 \(E\): this formula gives the error #REF!"),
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
    assert ash["skills"] == [{"name": "Speed defense", "rating": "specialized", "assets": 0, "eased": 0}]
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
        (workbook([["Name", "Level", "Armor"], ["Rat", 1, "=B2"]]), r"row 2, column 3 \(C\): this formula"),
        (
            workbook([["Name", "Level", "Health"], ["Rat", 1, date(2026, 8, 12)]]),
            r"column 3 \(C\): .* a date",
        ),
    ]:
        with pytest.raises(Malformed, match=message):
            inspect(data)


def test_a_cell_that_gives_no_number_is_named():
    read = inspect(workbook([["Name", "Level", "Armor"], ["Rat", 1, "n/a"]]))
    assert read["combatants"][0]["armor"] == 0
    assert "“n/a” in row 2, column 3 (C)" in read["guessed"][0]


def test_an_edge_may_stand_before_its_pool():
    (vex,) = inspect("Name,Edge,Might,Edge,Speed,Edge,Intellect\nVex,1,13,2,14,0,11")["combatants"]
    assert (list(vex["edge"].values()), list(vex["pools"].values())) == ([1, 2, 0], [13, 14, 11])


def test_what_a_sheet_has_no_place_for_is_named():
    left_out = inspect("Name,Level,Health,Effort,Colour\nRat,1,3,2,grey")["left_out"]
    assert left_out == [
        "“Colour” isn't a heading that Ticktable reads.",
        "Rat: “2” in row 2, column 4 (D), which an NPC's sheet has no place for.",
    ]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Иван", "Волколак", "Упырь"], "cp1251"),
        (["Séra", "Björn"], "cp1252"),
        (["Séra", "Иван"], "utf_8"),
        (["Séra", "Иван"], "utf_16"),
        (["Séra"], "utf_16_le"),
    ],
)
def test_the_encoding_is_found_and_named(names, encoding):
    read = inspect(("Name;Level;Health\n" + "".join(f"{name};3;9\n" for name in names)).encode(encoding))
    assert ([each["name"] for each in read["combatants"]], read["encoding"]) == (names, encoding)


def test_a_stray_byte_is_found_and_spoils_nothing_else():
    data = "Name,Level\nSéra,3\nRat".encode() + b"\x92s,1"
    with pytest.raises(Malformed, match="line 3: this UTF-8 text has a stray byte"):
        inspect(data)
    read = inspect(data, encoding="utf_8")
    assert [each["name"] for each in read["combatants"]] == ["Séra", "Rat\ufffds"]
    assert "line 3" in read["left_out"][0]


def test_a_name_wrapped_in_its_cell_is_one_line():
    assert inspect('Name,Level\n"Bog\nTroll",4')["combatants"][0]["name"] == "Bog Troll"
