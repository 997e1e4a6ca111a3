"""A campaign that starts empty, and its preparation page, sent as a browser would."""

from html.parser import HTMLParser

from accounts.models import Campaign
from combat.encounters.bestiary import bestiary_entries
from combat.models import Preparation
from combat.transfer.scene_import import EncounterImport
from tests.support.tables import Game, SeatClient, scene_file, text_of


class _Inputs(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.values, self.rows = {}, {}
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if attrs.get("role") == "group":
            self._row = attrs["aria-label"]
        if tag == "select":
            self._select = attrs["name"]
        if tag == "option" and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = attrs["value"]
        if tag == "input":
            if attrs["name"].startswith(("name-", "present-")):
                self.rows[self._row] = attrs["name"].partition("-")[2]
            if attrs["type"] != "checkbox":
                self.values[attrs["name"]] = attrs.get("value", "")
            elif "checked" in attrs:
                self.values[attrs["name"]] = "on"


class NewCampaign(Game):
    """It has the PCs of a scene, and one encounter with no NPCs."""

    def __init__(self, scene="warehouse"):
        document = scene_file(scene)
        self.campaign = Campaign.objects.create(name="Ours", ruleset=document["ruleset"])
        self.url = f"/t/{self.campaign.key}/"
        self.gm, self.spectator = SeatClient(self, "Gil", "gm"), SeatClient(self, "Sam", "spectator")
        EncounterImport(self.campaign, document).save().delete()
        self.page = self.act("new").request["PATH_INFO"]

    def act(self, do, **fields):
        return self.gm.client.post(f"{self.url}encounters/", {"do": do, **fields}, follow=True)

    @property
    def prepared(self):
        return Preparation.objects.get(key=self.page.split("/")[-2])

    @property
    def form(self):
        return _Inputs(self.gm.client.get(self.page).content.decode())

    def press(self, do, rows=None, form=None, **fields):
        """`rows` has changes by name, in which None unticks."""
        form = form or self.form
        for name, parts in (rows or {}).items():
            fields |= {f"{part}-{form.rows[name]}": value for part, value in parts.items()}
        data = {name: value for name, value in {**form.values, **fields}.items() if value is not None}
        return self.gm.client.post(self.page, {**data, "do": do})

    def rename_side(self, old, new):
        form = self.form
        return self.press(
            "save", form=form, **{name: new for name, text in form.values.items() if text == old}
        )

    def add(self, name="Guard", count=1):
        beast = bestiary_entries(self.gm.user, self.campaign.ruleset).get(name=name)
        return self.press(f"add:{beast.key}", count=count)

    @property
    def roster(self):
        return list(self.table.ruleset.roster(self.state).values())


def page_text(response):
    return text_of(response.content.decode())
