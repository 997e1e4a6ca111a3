"""The forms of the notices page."""

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.core.validators import RegexValidator
from django.utils.http import urlsafe_base64_decode

from combat.models import Device

from . import push
from .base import DeliveryError
from .webhook import allowed_target

_BAD_KEY = "The browser gave a key that is not one for Web Push."
_NOT_AN_ADDRESS = "Enter one address, such as ana@example.org."


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="Your e-mail address",
        max_length=254,
        error_messages={"invalid": _NOT_AN_ADDRESS},
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def clean_address(self) -> str:
        # Django also admits quoted names, encoded words and routes, which mail servers read differently.
        name, _, domain = self.cleaned_data["address"].rpartition("@")
        try:
            address = f"{name}@{domain.encode('idna').decode().lower()}"
        except UnicodeError:
            raise forms.ValidationError(_NOT_AN_ADDRESS) from None
        if len(address) > 254:
            raise forms.ValidationError(_NOT_AN_ADDRESS)
        RegexValidator(r"\A[A-Za-z0-9_.+'=-]+@[a-z0-9-]+(\.[a-z0-9-]+)+\Z", _NOT_AN_ADDRESS)(address)
        return address


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Webhook URL",
        max_length=500,
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off", "spellcheck": "false"}),
    )

    def clean_url(self) -> str:
        try:
            return "".join(allowed_target(self.cleaned_data["url"]))
        except DeliveryError as error:
            raise forms.ValidationError(str(error)) from None


class MentionForm(forms.Form):
    discord_id = forms.RegexField(
        r"\A[0-9]{17,20}\Z",
        strip=True,
        required=False,
        label="Your Discord user ID",
        help_text="With it, the webhook pings you on your move. Leave it empty for no ping.",
        error_messages={"invalid": "A user ID is a number of 17 to 20 digits, not your user name."},
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
    )


class DeviceForm(forms.ModelForm):  # type: ignore[type-arg]
    """A browser's push subscription."""

    p256dh = forms.RegexField(r"\A[A-Za-z0-9_-]{87}=?\Z", error_messages={"invalid": _BAD_KEY})
    auth = forms.RegexField(r"\A[A-Za-z0-9_-]{22}(==)?\Z", error_messages={"invalid": _BAD_KEY})

    class Meta:
        model = Device
        fields = ["endpoint", "p256dh", "auth"]

    def clean_endpoint(self) -> str:
        try:
            return "".join(push.allowed_target(self.cleaned_data["endpoint"]))
        except DeliveryError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_p256dh(self) -> str:
        key: str = self.cleaned_data["p256dh"]
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_base64_decode(key))
        except ValueError:
            raise forms.ValidationError(_BAD_KEY) from None
        return key
