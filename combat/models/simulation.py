"""The latest test of a prepared encounter. Those that are unfinished make up the queue."""

import msgspec
from django.db import models

from combat.services.core.simulation import Tally

from .library import Preparation


class Simulation(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        OUT_OF_TIME = "out_of_time"
        CANCELLED = "cancelled"
        FAILED = "failed"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

    preparation = models.OneToOneField(Preparation, models.CASCADE, related_name="+")
    # The scene file and the campaign's house rules, as they were when the GM asked.
    scene = models.TextField()
    house_rules = models.JSONField(default=dict)
    runs = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    rested = models.BooleanField(default=False)
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.QUEUED, db_index=True)
    # How often a server has taken it up. Only the latest to do so may write to it.
    attempts = models.PositiveSmallIntegerField(default=0)
    # When that server last showed that it was alive.
    last_heartbeat = models.DateTimeField(null=True)
    # JSON as text, because PostgreSQL's own would lose the order of the sides.
    tally = models.TextField(blank=True)
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Test of {self.preparation}"

    @property
    def unfinished(self) -> bool:
        return self.status in self.UNFINISHED

    def read_tally(self) -> Tally | None:
        return msgspec.json.decode(self.tally, type=Tally) if self.tally else None
