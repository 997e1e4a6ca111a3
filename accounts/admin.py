"""The owner's admin site, and its pages for people."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models import Count, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.fields import NameField
from accounts.models import Campaign, Seat, User
from accounts.signals import send_seat_changed
from accounts.views import sign_out

M = TypeVar("M", bound=models.Model)


class OwnerSite(admin.AdminSite):
    site_header = site_title = "Ticktable admin"
    index_title = "Everything on this site"
    # The journal needs the width.
    enable_nav_sidebar = False

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Redirect to our sign-in page, because the stock form has no rate limit."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied("Only the site's owner can open this page.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return sign_out(request)


site = OwnerSite()


# Django's admin classes take type arguments in the stubs only.
class Admin(admin.ModelAdmin, Generic[M]):  # type: ignore[type-arg]
    """A base that forbids adding, which only the site's own pages do properly."""

    formfield_overrides = {models.CharField: {"form_class": NameField}}
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: M, form: "ModelForm[M]", change: bool) -> None:
        # A full save could put back a password or an invitation that was replaced meanwhile.
        obj.save(update_fields=form.changed_data)


class DeletingAdmin(Admin[M]):
    """For a user or a campaign. Deleting one takes all that depends on it, even rows that are read-only."""

    @admin.display(description="Seats", ordering="seat_count")
    def seat_count(self, obj: Any) -> int:
        return int(obj.seat_count)

    def describe_losses(self, obj: M) -> list[str]:
        raise NotImplementedError

    def campaigns_to_lock(self, queryset: QuerySet[M]) -> QuerySet[Campaign]:
        raise NotImplementedError

    def get_deleted_objects(self, objs: Iterable[M], request: HttpRequest) -> Any:
        """Summarize the losses: the stock list would load a whole journal, and quote whispers."""
        deleting = list(objs)
        listed = [item for each in deleting for item in (str(each), self.describe_losses(each))]
        kept = {f"{each} (you)" for each in deleting if each == request.user}
        return listed, {self.opts.verbose_name_plural: len(deleting)}, kept, []

    def delete_model(self, request: HttpRequest, obj: M) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        # A search makes the list distinct, which can be neither locked nor deleted.
        deleting = self.model.objects.filter(pk__in=[each.pk for each in queryset])
        # The lock that every writer of a table takes, so that no entry is written for what is going.
        list(self.campaigns_to_lock(deleting).select_for_update(no_key=True).order_by("id"))
        deleting.delete()


class SeatsInline(admin.StackedInline):  # type: ignore[type-arg]
    model = Seat
    formfield_overrides = Admin.formfield_overrides
    extra = 0

    def get_queryset(self, request: HttpRequest) -> QuerySet[Seat]:
        return Seat.objects.select_related("campaign", "user")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class HeldSeats(SeatsInline):
    fields = readonly_fields = ("campaign", "role")
    can_delete = False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User, site=site)
class UserAdmin(DeletingAdmin[User]):
    list_display = ["name", "username", "kind", "seat_count", "is_active", "last_login", "created"]
    list_filter = ["is_active"]
    search_fields = ["name", "username", "seats__name"]
    fields = ["name", "is_active", "username", "kind", "last_login", "created"]
    inlines = [HeldSeats]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.annotate(seat_count=Count("seats", distinct=True))

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fixed = ["username", "kind", "last_login", "created"]
        return [*fixed, "is_active"] if obj == request.user else fixed

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        # Filtering by a hash would spell it out.
        return not lookup.startswith("password") and super().lookup_allowed(lookup, value, request)

    @admin.display(description="Kind")
    def kind(self, user: User) -> str:
        return "Owner" if user.is_superuser else "Guest" if user.is_guest else "Account"

    def save_model(self, request: HttpRequest, obj: User, form: "ModelForm[User]", change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not obj.is_active:
            for seat in obj.seats.all():
                send_seat_changed(seat)

    def describe_losses(self, obj: User) -> list[str]:
        seats = obj.seats.select_related("campaign")
        return [
            f"Their seat in {each.campaign} ({each.get_role_display()}), and any whispers to it"
            for each in seats
        ]

    def campaigns_to_lock(self, queryset: QuerySet[User]) -> QuerySet[Campaign]:
        return Campaign.objects.filter(pk__in=Seat.objects.filter(user__in=queryset).values("campaign"))
