"""The user behind a request, who may be a guest without an account."""

from django.contrib.auth import login
from django.http import HttpRequest

from accounts.models import User


def current_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def get_or_create_guest(request: HttpRequest, name: str) -> User:
    """Return whoever is signed in, or else sign in a new guest of this name."""
    user = current_user(request)
    if user is None:
        user = User.objects.create_guest(name)
        login(request, user)
    return user
