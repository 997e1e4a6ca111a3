"""The pages for one's own account, for a forgotten password, and the owner's list of people."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.errors import DeadLinkError, RefusedError
from accounts.forms import (
    ChangePasswordForm,
    ConfirmPasswordForm,
    ForgotPasswordForm,
    NameForm,
    NewPasswordForm,
)
from accounts.guests import current_user
from accounts.models import User
from accounts.views import form_page

from . import password_resets, users
from .share_links import share_url


@form_page
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if user is None:
        return redirect("sign_in")
    sent = {request.POST.get("do"): request.POST}
    name = NameForm(sent.get("name"), user.name)
    password = ChangePasswordForm(request, user, None if user.is_guest else sent.get("password"))
    deletion = ConfirmPasswordForm(request, user, sent.get("delete"), auto_id="delete_%s")
    if name.is_valid():
        users.rename(user, name.cleaned_data["name"])
        messages.success(request, "Your name is changed.")
        return redirect("account")
    if password.is_valid():
        users.set_password(user, password.cleaned_data["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("account")
    if deletion.is_valid():
        try:
            users.delete_account(User.objects.get(pk=user.pk))
        except RefusedError as refusal:
            messages.error(request, str(refusal))
            return redirect("account")
        logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    context = {
        "name_form": name,
        "password_form": password,
        "deletion_form": deletion,
        "seats": user.seats.select_related("campaign"),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "accounts/account.html", context)


@form_page
@never_cache
def forgot_password(request: HttpRequest) -> HttpResponse:
    """Ask for a reset link. The answer is the same whether or not the account exists."""
    form = ForgotPasswordForm(request.POST if request.method == "POST" and settings.SENDS_MAIL else None)
    if form.is_valid():
        password_resets.request_reset(form.cleaned_data["username"])
    return render(request, "accounts/forgotten.html", {"form": form, "sends_mail": settings.SENDS_MAIL})


@form_page
@never_cache
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    try:
        user = password_resets.find(user_id, token)
    except DeadLinkError:
        return render(request, "accounts/reset_link_dead.html", status=410)
    form = NewPasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/reset_password.html", {"form": form, "account": user})
    users.set_password(user, form.cleaned_data["password"])
    login(request, user)
    messages.success(request, "Your password is changed.")
    return redirect("home")


@form_page
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if user is None or not user.is_superuser:
        raise PermissionDenied("Only the site's owner can open this page.")
    accounts = User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("username")
    context = {
        "accounts": [(each, users.may_make_campaigns(each)) for each in accounts],
        "open_signup": settings.OPEN_SIGNUP,
        "reset": None,
    }
    if request.method == "POST":
        action = request.POST.get("do")
        chosen = next((each for each in accounts if str(each.pk) == request.POST.get("account")), None)
        if chosen is None:
            messages.error(request, "That account is gone.")
        elif action == "reset":
            context["reset"] = chosen, share_url(request, password_resets.create_link(chosen))
        elif action in ("allow", "forbid"):
            users.allow_campaigns(chosen, action == "allow")
        elif action == "owner":
            accounts.filter(pk=chosen.pk).update(is_superuser=True)
        if not context["reset"]:
            return redirect("people")
    return render(request, "accounts/people.html", context)
