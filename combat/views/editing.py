"""The round trip that the editors of characters, beasts and rulebook entries share."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.models import Seat
from combat.forms.sheet_form import SheetForm
from combat.forms.sheet_layout import Fields, Layout
from combat.services.errors import Malformed, Refused

get_or_post = require_http_methods(["GET", "HEAD", "POST"])

_OVERTAKEN = "Someone else saved this while you had it open. Save again to replace their version with yours."


def edit(
    request: HttpRequest,
    seat: Seat,
    layout: Layout,
    stored: Fields | None,
    save: Callable[[Fields], None],
    *,
    tab: str,
    template: str = "sheets/editor.html",
    **context: Any,
) -> HttpResponse:
    """`save` runs in a transaction. It may raise `Refused`, or `Malformed` with an input as its path."""
    form = SheetForm(layout, stored or layout.starts_as, list(seat.campaign.lore.all()))
    version = sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()[:16]
    if request.method == "POST":
        form.take(request.POST)
        action, opened = request.POST.get("do", "save"), request.POST.get("version", version)
        if action == "working":
            return JsonResponse(form.working())
        if action != "save":
            form.rearrange(action)
            version = opened
        elif opened != version:
            form.errors[""] = _OVERTAKEN
        elif fields := form.read():
            try:
                with transaction.atomic():
                    save(fields)
            except Malformed as error:
                form.errors[error.path] = error.problem
            except Refused as refusal:
                form.errors[""] = str(refusal)
            else:
                messages.success(request, f"{fields['name']} is saved.")
                return redirect(tab, seat.campaign.key)
    page = {"seat": seat, "tab": tab, "form": form, "working": form.working(), "version": version}
    return render(request, template, page | context)
