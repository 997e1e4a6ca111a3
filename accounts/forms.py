"""Signing in, and making and changing an account."""

from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.core.validators import RegexValidator
from django.http import HttpRequest, QueryDict

from accounts import rate_limits
from accounts.fields import NameField
from accounts.models import User, fold_username

from .form_merging import MergingForm

USERNAME_TAKEN = "That username is taken."
_TOO_MANY = f"Too many attempts. Wait {rate_limits.SIGN_IN_MINUTES} minutes, then try again."


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "Wrong username or password."}

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username")
        if self.request is None or not username or not self.cleaned_data.get("password"):
            return self.cleaned_data
        if not rate_limits.allow_password_attempt(self.request, username):
            raise forms.ValidationError(_TOO_MANY)
        cleaned = super().clean()
        rate_limits.reset_password_attempts(self.request, username)
        return cleaned


def _new_password(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


class NewPasswordForm(forms.Form):
    password = _new_password("Password", "At least 8 characters.")
    password_again = _new_password("Password again")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password)
        return password

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class AccountForm(NewPasswordForm):
    username = forms.CharField(
        max_length=40,
        validators=[RegexValidator(r"^[\w.@+-]+\Z", "Use only letters, digits and . @ + - _")],
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    name = NameField(label="Name at the table", required=False, help_text="Your username, if left empty.")

    field_order = ["username", "name"]

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        # Folding can spell one letter as many.
        if len(fold_username(username)) > 150:
            raise forms.ValidationError("That username is too long.")
        if User.objects.filter(username=fold_username(username)).exists():
            raise forms.ValidationError(USERNAME_TAKEN)
        return username

    def build_user(self, current: User | None) -> User:
        """Return the new account, unsaved. A guest becomes it, and so keeps their seats."""
        user = User.objects.get(pk=current.pk) if current and current.is_guest else User()
        user.username = self.cleaned_data["username"]
        user.name = self.cleaned_data["name"] or user.username
        user.set_password(self.cleaned_data["password"])
        return user


class NameForm(MergingForm):
    name = NameField(label="Name")

    def __init__(self, data: QueryDict | None, stored: str) -> None:
        super().__init__(data, initial={"name": stored})
        self.merge_fields(["name"])


class ForgotPasswordForm(forms.Form):
    username = forms.CharField(
        max_length=150, widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})
    )


class ConfirmPasswordForm(forms.Form):
    """Asks for the password before a change that can't be undone. A guest has none, and ticks a box."""

    current = forms.CharField(
        label="Your present password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, user: User, data: QueryDict | None, **options: Any) -> None:
        super().__init__(data, **options)
        self._request, self._user = request, user
        if user.is_guest:
            self.fields = {"sure": forms.BooleanField(label="I am sure")}

    def clean_current(self) -> str:
        if not rate_limits.allow_password_attempt(self._request, self._user.username):
            raise forms.ValidationError(_TOO_MANY)
        if not self._user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That isn't your password.")
        rate_limits.reset_password_attempts(self._request, self._user.username)
        return ""


class ChangePasswordForm(ConfirmPasswordForm, NewPasswordForm):
    password = _new_password("New password", "At least 8 characters.")

    field_order = ["current"]
