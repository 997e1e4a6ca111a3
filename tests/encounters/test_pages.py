import html
import re

import pytest

from accounts.users import allow_campaigns
from combat.encounters.bestiary import bestiary_entries
from combat.live import journal
from combat.models import BestiaryEntry
from combat.services.cerberus import commands as cerberus
from combat.services.cypher import commands as cypher
from tests.support.tables import SeatClient, play_to_dodge_prompt, warehouse

from .pages import Home, words

pytestmark = pytest.mark.django_db


def command(home, what):
    table = home.table
    journal.submit(table, journal.Author.at(table, home.gm.seat), what)


def test_a_new_campaign_opens_on_the_guided_path():
    gm = Home().gm
    allow_campaigns(gm.user)
    response = gm.client.post("/", {"name": "Fresh", "ruleset": "cypher"}, follow=True)
    assert response.request["PATH_INFO"].endswith("/encounters/")
    assert "Three steps to your first fight" in words(response)
    assert "Try the demo fight" in words(response)


def test_numbers_are_never_given_twice():
    home = Home()
    home.add(count=4)
    home.press(f"remove:{home.form.rows['Guard 2']}")
    home.add()
    assert list(home.form.rows)[2:] == ["Guard 1", "Guard 3", "Guard 4", "Guard 5"]
    home.press(f"remove:{home.form.rows['Guard 5']}")
    home.add()
    home.press("start")
    assert home.roster == ["Séra", "Osseur", "Guard 1", "Guard 3", "Guard 4", "Guard 6"]


def test_search_ignores_accents_and_word_order_and_takes_a_count():
    home = Home()
    BestiaryEntry.objects.create(owner=home.gm.user, ruleset="cerberus", name="Élite <b>", sheet={"level": 1})
    page = home.gm.client.get(home.press("search", search="4 × b> ELI").url).content.decode()
    assert re.findall(r'aria-label="Add ([^"]+)"', page) == ["Élite &lt;b&gt;"]
    assert 'name="count" value="4"' in page


def test_the_cast_starts_as_it_was_prepared():
    home = Home()
    home.add(count=2)
    home.press("blank", width=9, height=7)
    rows = {"Guard 1": {"name": "Captain", "side": "NEW", "at": "c4", "hidden": "on"}}
    home.press("save", {**rows, "Osseur": {"present": None}}, title="The gate")
    sheet = {**home.campaign.characters.first().sheet, "name": "Late"}
    home.campaign.characters.create(name="Late", npc=False, sheet=sheet)
    assert home.press("start").url == home.url
    assert sorted(home.roster) == ["Captain", "Guard 2", "Late", "Séra"]
    captain = home["Captain"]
    assert (captain.side, captain.at, captain.hidden, captain.secret) == ("Side 3", (2, 3), True, True)
    assert home.table.current.encounter.title == "The gate"
    assert "Captain" not in home.spectator.html


@pytest.mark.parametrize("scene", ["warehouse", "ford"])
def test_a_foe_is_masked_while_preparing_and_more_of_its_kind_are_too(scene):
    home, foe = Home(scene), "Guard"
    home.add(foe)
    home.press("save", {foe: {"mask": "A hooded figure", "shows": "none"}}, open_numbers="on")
    home.add(foe)
    home.press("start")
    foes = home[foe], home[f"{foe} 2"]
    assert [(each.mask, each.secret, each.shows) for each in foes] == [
        ("A hooded figure", True, "none"),
        ("A hooded figure 2", True, "none"),
    ]
    assert "A hooded figure 2" in home.spectator.html
    assert foe not in home.spectator.html
    home.press("start", {foe: {"mask": "", "shows": ""}})
    assert (home[foe].mask, home[foe].secret) == ("", False)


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
    home = Home()
    home.add()
    home.press("blank", width=5, height=5)
    before = home.prepared.cast
    response = home.press("start", rows, title="Typed", **fields)
    assert message in words(response)
    assert b'value="Typed"' in response.content
    assert (home.prepared.cast, home.prepared.title, home.table.current) == (before, "Encounter 1", None)


def test_a_fight_holds_a_hundred():
    home = Home()
    assert "100 combatants at most, and that makes 101" in words(home.add(count=99))
    home.add(count=98)
    home.press("blank", width=10, height=10)
    home.press("start")
    assert len({each.at for each in home.state.combatants.values()}) == 100


def test_a_stale_page_keeps_what_was_done_elsewhere():
    home = Home()
    home.press("blank")
    stale = home.form
    home.add()
    home.press("save", {"Séra": {"at": "B2"}, "Guard": {"hidden": "on"}})
    home.press("save", form=stale)
    assert [(each["at"], each["hidden"]) for each in home.prepared.cast][::2] == [
        ([1, 1], False),
        (None, True),
    ]


def test_cerberus_wounds_carry_over_and_a_running_fight_is_replaced_knowingly():
    home = Home()
    assert "nobody to fight" in words(home.press("start"))
    home.add()
    unwarned = home.form
    home.press("start")
    assert not home.state.mapped
    command(home, cerberus.SetHP(home.ids["Séra"], 7))
    command(home, cerberus.SetHP(home.ids["Guard"], 1))
    assert "is being played" in words(home.press("start", form=unwarned))
    assert "Starting an encounter replaces it" in words(home.gm.client.get(home.page))
    home.press("start", {"Séra": {"present": None}})
    home.press("start", {"Séra": {"present": "on"}})
    assert (home["Séra"].hp, home["Guard"].hp, home.campaign.encounters.count()) == (7, 60, 3)


def test_cypher_opens_between_fights_and_costs_carry_over():
    home = Home("ford")
    home.act("between")
    assert home.state.ended
    tam = home.ids["Tam"]
    command(home, cypher.SetNumber(tam, "xp", 5))
    command(home, cypher.SetNumber(tam, "might", 2))
    home.gm.do("post", text="By the fire")
    home.gm.do("recover", who="Tam")
    home.gm.do("share", card=home.card, might=1, speed=0, intellect=0)
    home.press("add", name="Boar", level=4, count=2)
    home.press("start")
    assert (home.state.ended, home["Tam"].xp, home["Tam"].pools.might) == (False, 5, 3)
    assert (home["Tam"].recoveries, home["Boar 2"].health) == (1, 12)


def test_an_npc_handed_to_a_player_is_the_gms_again_in_the_next_fight():
    home = Home()
    home.add()
    home.press("start")
    player = SeatClient(home, "Pat", "player")
    home.gm.do("hand_over", who="Guard", seat=player.seat.pk)
    assert home.table.player_of(home.ids["Guard"]) == player.seat
    home.press("start")
    assert home.table.viewer(player.seat).plays == frozenset()


def test_duplicate_start_end_and_delete():
    home = Home()
    home.add()
    key = home.prepared.key
    home.act(f"duplicate:{key}")
    copy = home.campaign.preparations.get(title="Encounter 1 (copy)")
    assert copy.cast == home.prepared.cast
    home.act(f"start:{copy.key}")
    ending = f"end:{home.table.current.encounter.key}"
    assert "Past fights Encounter 1 (copy)" in words(home.act(ending))
    assert "over already" in words(home.act(ending))
    home.act(f"delete:{key}")
    assert list(home.campaign.preparations.all()) == [copy]
    assert "That encounter is gone" in words(Home().act(f"delete:{copy.key}"))


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_only_the_gm_sees_or_changes_what_is_prepared(role):
    home = Home()
    client = SeatClient(home, "Pat", role).client
    listing = client.get(f"{home.url}encounters/")
    assert "Past fights" in words(listing)
    assert "Encounter 1" not in words(listing)
    refused = (
        client.get(home.page),
        client.post(home.page),
        client.post(f"{home.url}encounters/", {"do": "new"}),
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

    def read(seat_client):
        pages, query = [], [""]
        while query:
            pages.append(
                seat_client.client.get(
                    f"{game.url}fights/{old.key}/{html.unescape(query[0])}"
                ).content.decode()
            )
            query = re.findall(r'href="(\?[^"]+)">Earlier', pages[-1])
        assert len(pages) == 2
        whole = "".join(reversed(pages))
        assert re.findall(r"Post (\d+)\.", whole) == [str(number) for number in range(45)]
        assert "hx-post" not in whole
        return "Guard" in whole, "Psst" in whole

    assert read(game.gm)[0]
    assert (read(game.sera), read(game.spectator)) == ((False, True), (False, False))
    stranger = Home()
    assert stranger.gm.client.get(f"{stranger.url}fights/{old.key}/").status_code == 404


def test_reinforcements_come_from_this_fight_and_the_bestiary():
    home = Home()
    home.add(count=2)
    home.press("start", {"Guard 1": {"name": "Captain"}})
    home.press("start", {"Captain": {"name": "Sergeant"}})
    home.gm.do("dashboard", on=1)
    offered = re.search(r'label="In this fight">(.*?)</optgroup>', home.gm.html)[1]
    assert re.findall(r">([^<]+)</option>", offered) == ["Sergeant", "Guard"]
    home.gm.do("reinforce", model=bestiary_entries(home.gm.user, "cerberus").get(name="Guard").key, count=2)
    assert home.roster[-2:] == ["Guard 3", "Guard 4"]
    theirs = bestiary_entries(Home().gm.user, "cerberus").first()
    assert "isn't one of the choices" in home.gm.refusal("reinforce", model=theirs.key)
