"""What the server's clock runs."""

from functools import partial
from threading import Event

from accounts import submissions
from combat.live import restores, timers
from combat.live.clock import Job
from combat.notices import delivery
from combat.notices.mail import ByMail
from combat.notices.push import ByPush
from combat.notices.webhook import ByWebhook
from combat.trials import running
from config import data, garbage


def _follow_restore(stopping: Event) -> None:
    if restores.happened():
        # The backup may have brought its own secret key.
        data.prepare()
        restores.hang_up()


def _sweep_submissions(stopping: Event) -> None:
    submissions.sweep_anonymous()
    submissions.sweep_pages()


JOBS = [
    Job("restores", 1, _follow_restore),
    Job("timers", 1, timers.fire_due),
    Job("notices by push", 1, partial(delivery.send_due, ByPush())),
    Job("notices by mail", 5, partial(delivery.send_due, ByMail())),
    Job("notices by webhook", 5, partial(delivery.send_due, ByWebhook())),
    Job("tests of encounters", 1, running.run_next),
    Job("garbage", 0.5, garbage.Collector()),
    Job("sweep notices", 600, lambda stopping: delivery.sweep()),
    Job("sweep submissions", 600, _sweep_submissions),
]
