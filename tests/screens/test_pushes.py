import re

from combat.screens.part_tree import collect_parts
from combat.screens.table import build_view
from combat.screens.view import ROOTS, PageState, View


def view(drafts, **parts):
    made = {root: f'<p id="{root}"></p>' for root in ROOTS} | {
        "dock": f'<div id="dock">{drafts}</div>',
        **parts,
    }
    return View(collect_parts(ROOTS, made), [], "", "")


def push(before, after):
    shown = PageState()
    shown.advance(before)
    return re.sub(' hx-swap-oob="morph"', "", shown.advance(after))


def test_a_cut_out_part_is_pushed_alone():
    drafts = 'HP<div id="facts" data-part class="a"><div>DR</div>{}</div><div>after</div>'
    assert (
        push(view(drafts.format(1)), view(drafts.format(2)))
        == '<div id="facts" class="a"><div>DR</div>2</div>'
    )


def test_a_part_that_the_page_has_is_a_stub_and_changes_within_it_follow():
    drafts = '{0}<ul id="facts" data-part><li id="dr" data-part>{0}</li></ul>'
    assert push(view(drafts.format(1)), view(drafts.format(2))) == (
        '<div id="dock">2<ul id="facts" data-same></ul></div><li id="dr">2</li>'
    )


def test_a_part_that_returns_or_moves_is_sent_whole():
    parts = {"prompts": '<p id="prompts">Seal</p>', "panel": '<p id="panel"><!--part:prompts--></p>'}
    inside = view("<!--part:prompts-->", **parts)
    assert "Seal" in push(view("", **parts), inside)
    assert "Seal" in push(view("<!--part:panel-->", **parts), inside)


def test_a_brief_view_adds_to_a_page_and_an_undo_needs_a_whole_one(game):
    def brief():
        return build_view(game.table, game.sera.seat, {}, brief=True)

    for hp in range(100, 112):
        game.gm.do("hp", who="Brant", hp=str(hp))
    shown, whole = PageState(), build_view(game.table, game.sera.seat, {})
    shown.advance(whole)
    assert (brief().parts, brief().entries) == (whole.parts, whole.entries[-8:])

    # However many entries tell this seat nothing, a push still reaches back to what its page ends on.
    for hp in range(80, 90):
        game.gm.do("hp", who="Brant", hp=str(hp), private=1)
        assert "#lines" not in shown.advance(brief())
    game.gm.do("hp", who="Brant", hp="77")
    assert "from 89 to 77" in shown.advance(brief())

    game.gm.undo()
    assert not shown.can_advance_to(brief())
    assert "from 110 to 111" in shown.advance(build_view(game.table, game.sera.seat, {}))
