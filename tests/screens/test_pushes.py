import re

from combat.screens.nesting import nested
from combat.screens.view import ROOTS, Shown, View


def view(desk, **parts):
    made = {root: f'<p id="{root}"></p>' for root in ROOTS} | {
        "desk": f'<div id="desk">{desk}</div>',
        **parts,
    }
    return View((), nested(ROOTS, made), [], "", "")


def push(before, after):
    shown = Shown()
    shown.advance(before)
    return re.sub(' hx-swap-oob="morph"', "", shown.advance(after))


def test_a_cut_out_part_is_pushed_alone():
    desk = 'HP<div id="facts" data-part class="a"><div>DR</div>{}</div><div>after</div>'
    assert (
        push(view(desk.format(1)), view(desk.format(2))) == '<div id="facts" class="a"><div>DR</div>2</div>'
    )


def test_a_part_that_the_page_has_is_a_stub_and_changes_within_it_follow():
    desk = '{0}<ul id="facts" data-part><li id="dr" data-part>{0}</li></ul>'
    assert push(view(desk.format(1)), view(desk.format(2))) == (
        '<div id="desk">2<ul id="facts" data-same></ul></div><li id="dr">2</li>'
    )


def test_a_part_that_returns_or_moves_is_sent_whole():
    parts = {"hand": '<p id="hand">Seal</p>', "panel": '<p id="panel"><!--part:hand--></p>'}
    inside = view("<!--part:hand-->", **parts)
    assert "Seal" in push(view("", **parts), inside)
    assert "Seal" in push(view("<!--part:panel-->", **parts), inside)
