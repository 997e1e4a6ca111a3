"""How many sockets a seat may have, and what it is told when it presses too fast."""

from .commands import Receipt

MOST_SOCKETS = 12


def too_fast(press_id: str) -> Receipt:
    """It isn't a refusal, because the order may be a repeat of one that has been carried out."""
    notice = "Too many orders at once. Wait a moment: this page will send them again."
    return Receipt(press_id[:40], False, notice, resend=True)
