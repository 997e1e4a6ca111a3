"""Links that set a new password. One expires, or ends when its user signs in or changes password."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse

from .errors import DeadLinkError
from .models import User, fold_username
from .signals import password_reset_requested


def create_link(user: User) -> str:
    return reverse("reset_password", args=[user.pk, default_token_generator.make_token(user)])


def request_reset(username: str) -> None:
    user = User.objects.filter(username=fold_username(username), is_active=True).first()
    if user and not user.is_guest:
        password_reset_requested.send(User, user=user, path=create_link(user))


def find(user_id: int, token: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or user.is_guest or not default_token_generator.check_token(user, token):
        raise DeadLinkError
    return user
