"""Who is in a campaign. Each change needs a transaction that has locked the campaign."""

from accounts.errors import RefusedError
from accounts.models import Campaign, Seat, User, new_secret

MOST_SEATS = 100
# No route accepts this sign, so no link can match a revoked invitation.
_REVOKED = "!"


def is_inviting(campaign: Campaign) -> bool:
    return not campaign.invitation.startswith(_REVOKED)


def replace_invitation(campaign: Campaign, revoked: bool) -> None:
    campaign.invitation = _REVOKED * revoked + new_secret()
    campaign.save(update_fields=["invitation"])


def is_needed(seat: Seat) -> bool:
    """A campaign keeps a GM with an account, because a guest is lost with their cookie."""
    others = seat.campaign.seats.filter(role=Seat.Role.GM).exclude(pk=seat.pk).select_related("user")
    return seat.is_gm and all(each.user.is_guest for each in others)


def _check_spare(seat: Seat) -> None:
    if is_needed(seat):
        raise RefusedError(
            f"{seat.name} is the only GM with an account. First make someone else with an account a GM."
        )


def set_role(seat: Seat, role: str) -> None:
    if role != Seat.Role.GM:
        _check_spare(seat)
    seat.role = role
    seat.save(update_fields=["role"])


def remove(seat: Seat) -> None:
    _check_spare(seat)
    seat.delete()


def disband(campaign: Campaign) -> None:
    holders = list(campaign.seats.values_list("user_id", flat=True))
    campaign.delete()
    for user in User.objects.filter(pk__in=holders, seats=None, last_login=None):
        # Such a guest only kept an imported seat warm.
        if user.is_guest:
            user.delete()
