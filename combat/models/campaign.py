"""A campaign's characters, house rules and GM's notes, and its seats' drafts."""

import secrets
from typing import Any

from django.db import models

from accounts.models import Campaign, CampaignPart, Seat
from combat.services.core.scene_file import LONGEST_NAME

LONGEST_NOTES = 50_000


def new_character_key() -> str:
    return secrets.token_hex(4)


class Character(CampaignPart):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    # Their id in every fight. It is random, so that it tells a player nothing.
    key = models.CharField(max_length=16, default=new_character_key)
    name = models.CharField(max_length=LONGEST_NAME)
    npc = models.BooleanField()
    sheet = models.JSONField()
    # What play has spent or gained, as scene fields, up to the start of the latest fight.
    carried = models.JSONField(default=dict, blank=True)
    portrait = models.ForeignKey("combat.Picture", models.SET_NULL, null=True, blank=True, related_name="+")
    seat = models.ForeignKey(Seat, models.SET_NULL, null=True, blank=True, related_name="characters")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="one_character_per_key")]

    def __str__(self) -> str:
        return self.name


class HouseRules(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    chosen = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"House rules of {self.campaign}"

    @classmethod
    def chosen_in(cls, campaign: Campaign) -> dict[str, Any]:
        return cls.objects.filter(campaign=campaign).values_list("chosen", flat=True).first() or {}


class Notes(models.Model):
    """The notes that only a campaign's GMs can read."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    text = models.TextField(blank=True)
    # New at each save, so that an edit can say which text it began from.
    version = models.CharField(max_length=40, blank=True)

    class Meta:
        verbose_name_plural = "notes"

    def __str__(self) -> str:
        return f"Notes of {self.campaign}"


class UnfinishedImport(models.Model):
    """Marks a campaign that is still being written from a file. Nobody can open it yet."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="unfinished_import")

    def __str__(self) -> str:
        return f"Import of {self.campaign}"


class SeatDrafts(models.Model):
    """Drafts live on the server, so that they survive a reload, a restart and a change of device."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    encounter = models.ForeignKey("combat.Encounter", models.CASCADE, related_name="drafts")
    version = models.PositiveIntegerField(default=0)
    data = models.BinaryField()
    panels = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Drafts of {self.seat}"
