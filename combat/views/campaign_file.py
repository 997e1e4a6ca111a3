"""Exporting and importing a whole campaign."""

from io import BytesIO

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from accounts.models import Seat
from accounts.users import current_user, may_make_campaigns
from combat.forms.group import ArchiveForm
from combat.services.core.errors import Malformed
from combat.transfer.campaign_file.exporting import write_campaign_file
from combat.transfer.campaign_file.importing import check_limits, import_campaign_file

from .decorators import get_or_post, gm_only
from .home import NOT_ALLOWED


@require_GET
@gm_only
def export_campaign(request: HttpRequest, seat: Seat) -> HttpResponse:
    data = write_campaign_file(seat)
    try:
        check_limits(BytesIO(data))
    except Malformed as error:
        advice = "A backup of the site has no such limit, so ask its owner for one."
        messages.error(request, f"Nothing was exported, because no server could import it: {error}. {advice}")
        return redirect("campaign", seat.campaign.key)
    name = f"{slugify(seat.campaign.name) or 'campaign'}.ticktable.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type="application/zip", headers=headers)


@get_or_post
def import_campaign(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if user is None or user.is_guest:
        return redirect("sign_in")
    if not may_make_campaigns(user):
        raise PermissionDenied(NOT_ALLOWED)
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        try:
            seat = import_campaign_file(form.cleaned_data["archive"], user)
        except Malformed as error:
            form.add_error("archive", f"Nothing was imported: {error}")
        else:
            messages.success(request, "The campaign is here. Send each person a link that moves their seat.")
            return redirect("campaign", seat.campaign.key)
    return render(request, "campaigns/import_campaign.html", {"form": form})
