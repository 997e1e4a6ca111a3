"""The pages for signing in, out and up, for the owner's first account, and for moving a seat."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.contrib.auth import login, logout
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.errors import AlreadySeatedError, DeadLinkError
from accounts.forms import USERNAME_TAKEN, AccountForm, SignInForm
from accounts.guests import current_user
from accounts.models import User

from . import owner, rate_limits, seat_moves, users

form_page = require_http_methods(["GET", "HEAD", "POST"])


def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {"open_signup": settings.OPEN_SIGNUP, "owner_exists": owner.exists()}
    view = LoginView.as_view(
        form_class=SignInForm, template_name="accounts/sign_in.html", extra_context=context
    )
    return view(request)


@form_page
@never_cache
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and current_user(request):
        return render(request, "accounts/sign_out.html")
    if request.method == "POST":
        logout(request)
    return redirect("home")


@form_page
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if not (settings.OPEN_SIGNUP or (user and user.is_guest)):
        raise Http404
    return _make_account(request, "accounts/sign_up.html", users.register)


@form_page
@never_cache
def owner_setup(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        owner.check(secret)
        return _make_account(request, "accounts/owner_setup.html", lambda user: owner.claim(secret, user))
    except DeadLinkError:
        return render(request, "accounts/owner_link_dead.html", {"owner_exists": owner.exists()}, status=410)


def _make_account(request: HttpRequest, template: str, save: Callable[[User], None]) -> HttpResponse:
    form = AccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and (refusal := rate_limits.refuse_newcomer(request)):
        form.add_error(None, refusal)
    if form.is_valid():
        user = form.build_user(current_user(request))
        try:
            with transaction.atomic():
                save(user)
        except IntegrityError:
            form.add_error("username", USERNAME_TAKEN)
        else:
            login(request, user)
            return redirect("home")
    return render(request, template, {"form": form})


@form_page
@never_cache
def move_seat(request: HttpRequest, secret: str) -> HttpResponse:
    """Hand a seat to the visitor. GET only asks, because chat apps fetch the links that they preview."""
    user = current_user(request)
    try:
        move = seat_moves.find(secret)
        if request.method == "POST":
            with suppress(AlreadySeatedError):
                holder = seat_moves.redeem(move, user)
                if user is None:
                    login(request, holder)
                return redirect("table", move.seat.campaign.key)
    except DeadLinkError:
        return render(request, "accounts/move_link_dead.html", status=410)
    held = user.seats.filter(campaign=move.seat.campaign).first() if user else None
    return render(request, "accounts/move_seat.html", {"seat": move.seat, "held": held})
