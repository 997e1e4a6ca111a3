"""Sets an account's password, finding the account as the sign-in page does."""

from getpass import getpass, getuser
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts import users
from accounts.forms import NewPasswordForm
from accounts.models import User
from combat.management.base import TicktableCommand

_TRIES = 3


class Command(TicktableCommand):
    help = "Set an account's password, and sign it out everywhere."
    requires_migrations_checks = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="the account (default: your name on this machine)")

    def handle(self, *args: Any, **options: Any) -> None:
        user = self._account(options["username"] or getuser())
        self.stdout.write(f"Changing the password of {user.username}.")
        for _ in range(_TRIES):
            try:
                form = NewPasswordForm({"password": getpass(), "password_again": getpass("Password again: ")})
            except (EOFError, KeyboardInterrupt):
                break
            if form.is_valid():
                users.set_password(user, form.cleaned_data["password"])
                self.stdout.write(f"The password is changed, and {user.username} is signed out everywhere.")
                return
            self.stderr.write(" ".join(str(each) for errors in form.errors.values() for each in errors))
        raise CommandError("The password is unchanged.")

    def _account(self, username: str) -> User:
        try:
            return User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            owners = ", ".join(User.objects.filter(is_superuser=True).values_list("username", flat=True))
            hint = f"The site's owners: {owners}." if owners else "The site has no owner yet."
            raise CommandError(f"No account has the username “{username}”. {hint}") from None
