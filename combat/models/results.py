"""What came of each order, kept for as long as its seat is."""

from django.db import models

from accounts.models import Seat


class OrderResult(models.Model):
    """Whoever sends the order again is given this, and nothing is carried out."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    order_id = models.CharField(max_length=40)
    # Of what the order asked for, by which a second press of the same button is known.
    digest = models.CharField(max_length=32, blank=True)
    ok = models.BooleanField()
    notice = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "order_id"], name="one_result_per_order")]

    def __str__(self) -> str:
        return self.order_id
