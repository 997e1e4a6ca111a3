"""What the server's clock runs."""

from functools import partial
from threading import Event

from accounts import submissions
from combat.live import disconnect, restores, timers
from combat.notices import delivery
from combat.notices.mail import ByMail
from combat.notices.push import ByPush
from combat.notices.webhook import ByWebhook
from combat.simulations import runner

from . import data_folder
from .scheduler import Job


def _follow_commands(stopping: Event) -> None:
    """Notice what `restore` and `changepassword` have done from their own processes."""
    if restores.happened():
        # The backup may have brought its own secret key.
        data_folder.prepare()
        restores.hang_up()
    else:
        disconnect.close_ended_sessions()


def _sweep(stopping: Event) -> None:
    delivery.sweep()
    submissions.sweep_anonymous()
    submissions.sweep_pages()


JOBS = [
    Job("commands", 1, _follow_commands),
    Job("timers", 1, timers.fire_due),
    Job("notices by push", 1, partial(delivery.send_due, ByPush())),
    Job("notices by mail", 5, partial(delivery.send_due, ByMail())),
    Job("notices by webhook", 5, partial(delivery.send_due, ByWebhook())),
    Job("tests of encounters", 1, runner.run_next),
    Job("sweeps", 600, _sweep),
]
