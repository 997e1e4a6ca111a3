"""The result of each press, kept for as long as its seat is."""

from django.db import models

from accounts.models import Seat


class PressResult(models.Model):
    """A repeat of the press gets this result, and is not carried out."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    press_id = models.CharField(max_length=40)
    # Of what the press asked for, by which a second press of the same button is known.
    digest = models.CharField(max_length=32, blank=True)
    ok = models.BooleanField()
    notice = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "press_id"], name="one_result_per_press")]

    def __str__(self) -> str:
        return self.press_id
