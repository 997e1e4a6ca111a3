"""The list of encounters, and the page that prepares one."""

import html
import re

import pytest

from accounts.users import allow_campaigns
from combat.encounters.bestiary import bestiary_entries
from combat.live import journal
from combat.models import BestiaryEntry
from combat.services.cerberus import commands as cerberus
from combat.services.cypher import commands as cypher
from tests.support.preparation import NewCampaign, page_text
from tests.support.tables import SeatClient, play_to_dodge_prompt, warehouse

pytestmark = pytest.mark.django_db


def command(game, what):
    table = game.table
    journal.submit(table, journal.Author.at(table, game.gm.seat), what)


def test_a_new_campaign_opens_on_the_guided_path():
    gm = NewCampaign().gm
    allow_campaigns(gm.user)
    response = gm.client.post("/", {"name": "Fresh", "ruleset": "cypher"}, follow=True)
    assert response.request["PATH_INFO"].endswith("/encounters/")
    assert "Three steps to your first fight" in page_text(response)
    assert "Try the demo fight" in page_text(response)


def test_numbers_are_never_given_twice():
    game = NewCampaign()
    game.add(count=4)
    game.press(f"remove:{game.form.rows['Guard 2']}")
    game.add()
    assert list(game.form.rows)[2:] == ["Guard 1", "Guard 3", "Guard 4", "Guard 5"]
    game.press(f"remove:{game.form.rows['Guard 5']}")
    game.add()
    game.press("start")
    assert game.roster == ["Séra", "Osseur", "Guard 1", "Guard 3", "Guard 4", "Guard 6"]


def test_search_ignores_accents_and_word_order_and_takes_a_count():
    game = NewCampaign()
    BestiaryEntry.objects.create(owner=game.gm.user, ruleset="cerberus", name="Élite <b>", sheet={"level": 1})
    page = game.gm.client.get(game.press("search", search="4 × b> ELI").url).content.decode()
    assert re.findall(r'aria-label="Add ([^"]+)"', page) == ["Élite &lt;b&gt;"]
    assert 'name="count" value="4"' in page


def test_the_cast_starts_as_it_was_prepared():
    game = NewCampaign()
    game.add(count=2)
    game.press("blank", width=9, height=7)
    rows = {"Guard 1": {"name": "Captain", "side": "NEW", "at": "c4", "hidden": "on"}}
    game.press("save", {**rows, "Osseur": {"present": None}}, title="The gate")
    sheet = {**game.campaign.characters.first().sheet, "name": "Late"}
    game.campaign.characters.create(name="Late", npc=False, sheet=sheet)
    assert game.press("start").url == game.url
    assert sorted(game.roster) == ["Captain", "Guard 2", "Late", "Séra"]
    captain = game["Captain"]
    assert (captain.side, captain.at, captain.hidden, captain.secret) == ("Side 3", (2, 3), True, True)
    assert game.table.current.encounter.title == "The gate"
    assert "Captain" not in game.spectator.html


@pytest.mark.parametrize("scene", ["warehouse", "ford"])
def test_a_foe_is_masked_while_preparing_and_more_of_its_kind_are_too(scene):
    game, foe = NewCampaign(scene), "Guard"
    game.add(foe)
    game.press("save", {foe: {"mask": "A hooded figure", "shows": "none"}}, open_numbers="on")
    game.add(foe)
    game.press("start")
    foes = game[foe], game[f"{foe} 2"]
    assert [(each.mask, each.secret, each.shows) for each in foes] == [
        ("A hooded figure", True, "none"),
        ("A hooded figure 2", True, "none"),
    ]
    assert "A hooded figure 2" in game.spectator.html
    assert foe not in game.spectator.html
    game.press("start", {foe: {"mask": "", "shows": ""}})
    assert (game[foe].mask, game[foe].secret) == ("", False)


@pytest.mark.parametrize(
    ("rows", "fields", "message"),
    [
        ({"Guard": {"at": "Z9"}}, {}, "Give one square from A1 to E5, not “Z9”."),
        ({"Guard": {"at": "here"}}, {}, "“here” isn't a square."),
        ({"Guard": {"at": "B2"}, "Séra": {"at": "B2"}}, {}, "Séra stands on B2 already."),
        ({"Guard": {"name": "Séra"}}, {}, "Two combatants are called “Séra”."),
        ({"Guard": {"name": "SÉRA "}}, {}, "Two combatants are called “Séra”."),
        ({}, {"count": "lots"}, "How many must be a whole number from 1 to 100."),
    ],
)
def test_bad_input_is_named_and_kept(rows, fields, message):
    game = NewCampaign()
    game.add()
    game.press("blank", width=5, height=5)
    before = game.prepared.cast
    response = game.press("start", rows, title="Typed", **fields)
    assert message in page_text(response)
    assert b'value="Typed"' in response.content
    assert (game.prepared.cast, game.prepared.title, game.table.current) == (before, "Encounter 1", None)


def test_a_fight_holds_a_hundred():
    game = NewCampaign()
    assert "100 combatants at most, and that makes 101" in page_text(game.add(count=99))
    game.add(count=98)
    game.press("blank", width=10, height=10)
    game.press("start")
    assert len({each.at for each in game.state.combatants.values()}) == 100


def test_a_stale_page_keeps_what_was_done_elsewhere():
    game = NewCampaign()
    game.press("blank")
    stale = game.form
    game.add()
    game.press("save", {"Séra": {"at": "B2"}, "Guard": {"hidden": "on"}})
    game.press("save", form=stale)
    assert [(each["at"], each["hidden"]) for each in game.prepared.cast][::2] == [
        ([1, 1], False),
        (None, True),
    ]


def test_cerberus_wounds_carry_over_and_a_running_fight_is_replaced_knowingly():
    game = NewCampaign()
    assert "nobody to fight" in page_text(game.press("start"))
    game.add()
    unwarned = game.form
    game.press("start")
    assert not game.state.mapped
    command(game, cerberus.SetHP(game.ids["Séra"], 7))
    command(game, cerberus.SetHP(game.ids["Guard"], 1))
    assert "is being played" in page_text(game.press("start", form=unwarned))
    assert "Starting an encounter replaces it" in page_text(game.gm.client.get(game.page))
    game.press("start", {"Séra": {"present": None}})
    game.press("start", {"Séra": {"present": "on"}})
    assert (game["Séra"].hp, game["Guard"].hp, game.campaign.encounters.count()) == (7, 60, 3)


def test_cypher_opens_between_fights_and_costs_carry_over():
    game = NewCampaign("ford")
    game.act("between")
    assert game.state.ended
    tam = game.ids["Tam"]
    command(game, cypher.SetNumber(tam, "xp", 5))
    command(game, cypher.SetNumber(tam, "might", 2))
    game.gm.do("post", text="By the fire")
    game.gm.do("recover", who="Tam")
    game.gm.do("share", card=game.card, might=1, speed=0, intellect=0)
    game.press("add", name="Boar", level=4, count=2)
    game.press("start")
    assert (game.state.ended, game["Tam"].xp, game["Tam"].pools.might) == (False, 5, 3)
    assert (game["Tam"].recoveries, game["Boar 2"].health) == (1, 12)


def test_an_npc_handed_to_a_player_is_the_gms_again_in_the_next_fight():
    game = NewCampaign()
    game.add()
    game.press("start")
    player = SeatClient(game, "Pat", "player")
    game.gm.do("hand_over", who="Guard", seat=player.seat.pk)
    assert game.table.player_of(game.ids["Guard"]) == player.seat
    game.press("start")
    assert game.table.viewer(player.seat).plays == frozenset()


def test_duplicate_start_end_and_delete():
    game = NewCampaign()
    game.add()
    key = game.prepared.key
    game.act(f"duplicate:{key}")
    copy = game.campaign.preparations.get(title="Encounter 1 (copy)")
    assert copy.cast == game.prepared.cast
    game.act(f"start:{copy.key}")
    ending = f"end:{game.table.current.encounter.key}"
    assert "Past fights Encounter 1 (copy)" in page_text(game.act(ending))
    assert "over already" in page_text(game.act(ending))
    game.act(f"delete:{key}")
    assert list(game.campaign.preparations.all()) == [copy]
    assert "That encounter is gone" in page_text(NewCampaign().act(f"delete:{copy.key}"))


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_only_the_gm_sees_or_changes_what_is_prepared(role):
    game = NewCampaign()
    client = SeatClient(game, "Pat", role).client
    listing = client.get(f"{game.url}encounters/")
    assert "Past fights" in page_text(listing)
    assert "Encounter 1" not in page_text(listing)
    refused = (
        client.get(game.page),
        client.post(game.page),
        client.post(f"{game.url}encounters/", {"do": "new"}),
    )
    assert [each.status_code for each in refused] == [403] * 3


def test_looking_back_is_paged_read_only_and_keeps_secrets():
    game = warehouse(secret=True)
    play_to_dodge_prompt(game)
    game.gm.do("reinforce", model=bestiary_entries(game.gm.user, "cerberus").get(name="Guard").key, hidden=1)
    game.sera.do("post", text="Psst", to=game.osseur.seat.pk)
    for number in range(45):
        game.sera.do("post", text=f"Post {number}.")
    old = game.table.current.encounter
    journal.begin(game.table, game.gm.seat, bytes(old.scene.data), secret=False)

    def read(sitter):
        pages, query = [], [""]
        while query:
            pages.append(
                sitter.client.get(f"{game.url}fights/{old.key}/{html.unescape(query[0])}").content.decode()
            )
            query = re.findall(r'href="(\?[^"]+)">Earlier', pages[-1])
        assert len(pages) == 2
        whole = "".join(reversed(pages))
        assert re.findall(r"Post (\d+)\.", whole) == [str(number) for number in range(45)]
        assert "hx-post" not in whole
        return "Guard" in whole, "Psst" in whole

    assert read(game.gm)[0]
    assert (read(game.sera), read(game.spectator)) == ((False, True), (False, False))
    stranger = NewCampaign()
    assert stranger.gm.client.get(f"{stranger.url}fights/{old.key}/").status_code == 404


def test_reinforcements_come_from_this_fight_and_the_bestiary():
    game = NewCampaign()
    game.add(count=2)
    game.press("start", {"Guard 1": {"name": "Captain"}})
    game.press("start", {"Captain": {"name": "Sergeant"}})
    game.gm.do("dashboard", on=1)
    offered = re.search(r'label="In this fight">(.*?)</optgroup>', game.gm.html)[1]
    assert re.findall(r">([^<]+)</option>", offered) == ["Sergeant", "Guard"]
    game.gm.do("reinforce", model=bestiary_entries(game.gm.user, "cerberus").get(name="Guard").key, count=2)
    assert game.roster[-2:] == ["Guard 3", "Guard 4"]
    theirs = bestiary_entries(NewCampaign().gm.user, "cerberus").first()
    assert "isn't one of the choices" in game.gm.refusal("reinforce", model=theirs.key)
