"""When to tell whom. A message is claimed in the database, then sent with no lock held."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from threading import Event

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from redis import RedisError

from accounts.models import Seat
from combat.models import Awaiting, Notice

from .awaited import awaited_from
from .transport import Channel, D, Message, Pace, Undelivered, note_outcome

logger = logging.getLogger(__name__)

RETRY_PAUSES = (timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1))
# Far longer than a sending takes. It runs out only if the sender died.
CLAIM = timedelta(minutes=10)

Pending = list[tuple[Awaiting, Notice]]


def send_due(channel: Channel[D], stopping: Event) -> None:
    # The first look takes no lock, so an idle round never holds up a command.
    seats = list(channel.destinations())
    if not seats:
        return
    for seat, pending in _pending(channel.name, seats).items():
        if stopping.is_set():
            return
        if _due(channel.pace, seat, pending, timezone.now()):
            _tell(channel, seat)


def sweep() -> None:
    Notice.objects.exclude(token__in=Awaiting.objects.values("token")).delete()


def _pending(channel: str, seats: list[Seat]) -> dict[Seat, Pending]:
    awaited = awaited_from(seats)
    notices = Notice.objects.filter(transport=channel, token__in=[wait.token for _, wait in awaited])
    known = {(each.seat_id, each.token): each for each in notices}
    pending: dict[Seat, Pending] = defaultdict(list)
    for seat, wait in awaited:
        notice = known.get((seat.pk, wait.token)) or Notice(token=wait.token, seat=seat, transport=channel)
        pending[seat].append((wait, notice))
    return pending


def _present(pace: Pace, seat: Seat) -> bool:
    try:
        return pace.is_present(seat)
    except RedisError:  # the longer wait is the safer guess
        return True


def _due(pace: Pace, seat: Seat, pending: Pending, now: datetime) -> Pending:
    """What one message to this seat should cover now, if anything."""
    if any(notice.held_until and notice.held_until > now for _, notice in pending):
        return []
    if any(notice.last_sent and now - notice.last_sent < pace.gap for _, notice in pending):
        return []
    after = timedelta(hours=settings.REMINDER_HOURS)

    def to_remind(early: timedelta) -> Pending:
        return [
            (wait, notice)
            for wait, notice in pending
            if after
            and notice.sent_count == 1
            and notice.last_sent
            and now + early >= notice.last_sent + after
        ]

    new = [(wait, notice) for wait, notice in pending if not notice.sent_count]
    waited = max((now - wait.since for wait, _ in new), default=timedelta())
    overdue = pace.present is not None and waited >= pace.present
    ripe = overdue or (waited >= pace.away and not _present(pace, seat))
    remind = to_remind(timedelta()) and (pace.present is not None or not _present(pace, seat))
    # Reminders that are nearly due go along, to save a second message.
    return [*(new if ripe else []), *to_remind(after / 10)] if ripe or remind else []


def _tell(channel: Channel[D], seat: Seat) -> None:
    with transaction.atomic():
        # Senders queue on the seat, and each looks again: it may have been told, or have answered.
        list(Seat.objects.select_for_update(no_key=True).filter(pk=seat.pk))
        destination, now = channel.destinations(seat).get(seat), timezone.now()
        due = _due(channel.pace, seat, _pending(channel.name, [seat])[seat], now)
        if destination is None or not due:
            return
        for _, notice in due:
            notice.tries, notice.held_until = notice.tries + 1, now + CLAIM
            notice.save()
    failure = ""
    try:
        channel.send(
            destination, Message(seat, [wait for wait, _ in due], all(each.sent_count for _, each in due))
        )
    except Undelivered as error:
        failure = str(error)
    except Exception:
        logger.exception("A notice by %s failed for seat %s", channel.name, seat.pk)
        failure = "Ticktable hit an error, which is in its log."
    with transaction.atomic():
        again = [_settle(notice, bool(failure)) for _, notice in due]
        outlook = "It will be tried again." if any(again) else "It was given up after several tries."
        note_outcome(destination, failure and f"{failure} {outlook}")


def _settle(notice: Notice, failed: bool) -> bool:
    """True if it will be tried again."""
    row, now = Notice.objects.filter(pk=notice.pk), timezone.now()
    if failed and notice.tries <= len(RETRY_PAUSES):
        row.update(held_until=now + RETRY_PAUSES[notice.tries - 1])
        return True
    row.update(sent_count=notice.sent_count + 1, last_sent=now, tries=0, held_until=None)
    return False
