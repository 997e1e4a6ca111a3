"""Links that set a new password. One dies with age, or when its account signs in or changes its password."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse

from accounts.errors import DeadLinkError
from accounts.models import User, fold
from accounts.signals import reset_asked


def issue(user: User) -> str:
    return reverse("reset_password", args=[user.pk, default_token_generator.make_token(user)])


def ask(username: str) -> None:
    user = User.objects.filter(username=fold(username), is_active=True).first()
    if user and not user.is_guest:
        reset_asked.send(User, user=user, path=issue(user))


def find(user_id: int, token: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or user.is_guest or not default_token_generator.check_token(user, token):
        raise DeadLinkError
    return user
