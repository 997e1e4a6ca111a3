"""The round trip that the editors of characters, beasts and rulebook entries share."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.form_merging import BASE, read_base
from accounts.models import Seat
from combat.forms.sheet import SheetForm
from combat.models.table import Table
from combat.services.core.errors import Malformed, Refused
from combat.services.core.names import name_key
from combat.sheets.layout import Fields, Layout
from combat.sheets.merging import merge_sheets

get_or_post = require_http_methods(["GET", "HEAD", "POST"])

_DELETED = "Someone else deleted this while you had it open. Save again to make it anew."


def is_open_sheet(request: HttpRequest) -> bool:
    """Whether this is sent by a page that was drawn from a stored sheet, which may be gone by now."""
    return bool(request.POST.get(BASE))


def check_name_is_free(name: str, old_name: str, others: Iterable[str], holder: str) -> None:
    """An unchanged name passes, because older data may hold it twice."""
    taken = {name_key(each): each for each in others}
    if name_key(name) != name_key(old_name) and name_key(name) in taken:
        raise Malformed(f"{holder} called {taken[name_key(name)]} already.", "name")


def _base(request: HttpRequest, layout: Layout) -> Fields | None:
    try:
        return layout.checked(read_base(request.POST.get(BASE, ""), Fields) or {})
    except Malformed:
        return None


def _merge(form: SheetForm, base: Fields | None, typed: Fields, stored: Fields | None) -> Fields | None:
    """What to save. Or None, with the merged sheet and its conflicts in the form."""
    if base is None or base == stored:
        return typed
    if stored is None:
        form.errors[""] = _DELETED
        return None
    merged, conflicts = merge_sheets(form.layout, base, typed, stored)
    form.show(merged)
    form.errors |= conflicts
    return form.read()


def edit(
    request: HttpRequest,
    seat: Seat,
    layout: Layout,
    load: Callable[[], Fields | None],
    save: Callable[[Fields], None],
    *,
    tab: str,
    new_url: str,
    template: str = "sheets/editor.html",
    **context: Any,
) -> HttpResponse:
    """`load` gives the stored sheet, if there is one. `save` runs with the table locked.

    `save` may raise `Refused`, or `Malformed` with an input as its path.
    """

    def stored() -> Fields | None:
        fields = load()
        return layout.checked(fields) if fields else None

    base = _base(request, layout) if request.method == "POST" else stored()
    form = SheetForm(layout, base or layout.initial, list(seat.campaign.rulebook.all()))
    if request.method == "POST":
        form.take(request.POST)
        action = request.POST.get("do", "save")
        if action == "working":
            return JsonResponse(form.working())
        if action != "save":
            form.rearrange(action)
        elif typed := form.read():
            try:
                with transaction.atomic():
                    Table.load(seat.campaign_id, lock=True)
                    opened, base = base, stored()
                    if fields := _merge(form, opened, typed, base):
                        save(fields)
                        messages.success(request, f"{fields['name']} is saved.")
                        return redirect(tab, seat.campaign.key)
            except Malformed as error:
                form.errors[error.path] = error.problem
            except Refused as refusal:
                form.errors[""] = str(refusal)
    page = {"seat": seat, "tab": tab, "form": form, "working": form.working()}
    page |= {"base": json.dumps(base) if base else "", "action": request.path if base else new_url}
    return render(request, template, page | context)
