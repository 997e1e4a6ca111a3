"""Playing without an account."""

from django.contrib.auth import login
from django.http import HttpRequest

from accounts.models import User


def signed_in(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def user_for(request: HttpRequest, name: str) -> User:
    """Whoever is signed in, or else a new guest of this name, signed in from now on."""
    user = signed_in(request)
    if user is None:
        user = User.objects.create_guest(name)
        login(request, user)
    return user
