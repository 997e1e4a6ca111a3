from django.apps import AppConfig
from django.db.models.signals import post_delete

from accounts.signals import announce_seat


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        post_delete.connect(announce_seat, sender="accounts.Seat")
