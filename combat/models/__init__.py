from .campaign import Character, HouseRules, SeatDesk
from .journal import Awaiting, Blob, Encounter, Entry
from .notices import Mailbox, Mention, Notice, Tally, Webhook

__all__ = [
    "Awaiting",
    "Blob",
    "Character",
    "Encounter",
    "Entry",
    "HouseRules",
    "Mailbox",
    "Mention",
    "Notice",
    "SeatDesk",
    "Tally",
    "Webhook",
]
