"""What people write. It lives beside the journal, so that no undo or change can take it away."""

from django.db import models

from accounts.models import Seat, new_key

from .journal import Encounter

LONGEST_WRITING = 10_000


class Writing(models.Model):
    class Kind(models.TextChoices):
        SCENE = "scene"
        POST = "post"
        NARRATION = "narration"
        ROLL = "roll"

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="writings")
    key = models.CharField(max_length=32, unique=True, default=new_key)
    kind = models.CharField(max_length=16, choices=Kind.choices)
    seat = models.ForeignKey(Seat, models.SET_NULL, null=True, related_name="+")
    # The name that it appears under: a character's, or the seat's.
    voice = models.CharField(max_length=80)
    by_gm = models.BooleanField()
    # The card that it belongs to, and a few words on it.
    card = models.CharField(max_length=40, blank=True)
    about = models.TextField(blank=True)
    # A whisper is for its author and one seat; with no seat, for its author and the GMs.
    whispered = models.BooleanField(default=False)
    to = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    edited = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["encounter", "created"]), models.Index(fields=["encounter", "kind"])]

    def __str__(self) -> str:
        return f"{self.voice}: {self.text[:40]}"

    def is_for(self, seat: Seat) -> bool:
        return not self.whispered or seat.pk in (self.seat_id, self.to_id) or (seat.is_gm and not self.to_id)


class Visit(models.Model):
    """When a seat last had the table in sight."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return f"Visit of {self.seat}"
