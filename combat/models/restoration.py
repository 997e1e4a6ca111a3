"""The record of the latest restore."""

from django.db import models


class Restoration(models.Model):
    """The latest restore of a backup. A running server learns of it from this row."""

    done = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Restored at {self.done}"
