"""What an undo, a change or a later edit must leave as it is."""

from combat.live import characters, journal
from tests.secrecy.reading import of_fight
from tests.support.tables import play_to_dodge_prompt


def test_later_edits_stay_when_a_change_reopens_a_question(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.do("hp", who="Osseur", hp=150)
    game.gm.do("condition", who="Séra", name="Winded")
    game.gm.do("reinforce", model="Brant")
    preview = game.gm.change("Maelis takes 9", "Maelis's answer", "take")
    assert game.state.open, "the change should have led to a new question"
    assert "no longer fit" not in preview
    for _ in range(2):
        assert (game["Osseur"].hp, game["Brant 2"].hp) == (150, 120)
        assert [each.effect.name for each in game["Séra"].conditions] == ["Winded"]
        while game.state.open:
            game.gm.answer(game.state.open.prompt.options[0])
    assert game.state.tick == 2


def test_editing_a_pc_after_a_fight_leaves_its_chronicle(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.do("end")
    before = [of_fight(game.osseur, path) for path in ("", "export?sums=1")]
    table = game.table
    sera = table.campaign.characters.get(name="Séra")
    sheet = {**sera.sheet, "name": "Séra the Bold", "hp": 300}
    characters.save_sheet(table, journal.Author.at(table, game.gm.seat), sera, sheet)
    assert [of_fight(game.osseur, path) for path in ("", "export?sums=1")] == before


def test_a_redo_leaves_what_was_said_since_the_undo(game):
    game.gm.do("hp", who="Séra", hp=100)
    game.gm.undo()
    game.gm.do("pause", on=1)
    game.gm.redo()
    lines = of_fight(game.sera, "export").strip().split("\n\n")[-4:]
    assert [line.split()[2] for line in lines] == ["sets", "takes", "pauses", "puts"]
    assert game["Séra"].hp == 100
