"""Start-up of the app: connects its signal receiver."""

from django.apps import AppConfig
from django.db.models.signals import post_delete

from accounts.signals import send_seat_changed


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        post_delete.connect(send_seat_changed, sender="accounts.Seat")
