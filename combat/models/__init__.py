from .campaign import Character, HouseRules, Notes, SeatDesk
from .journal import Awaiting, Blob, Encounter, Entry
from .notices import Mailbox, Mention, Notice, Tally, Webhook
from .writing import Visit, Writing

__all__ = [
    "Awaiting",
    "Blob",
    "Character",
    "Encounter",
    "Entry",
    "HouseRules",
    "Mailbox",
    "Mention",
    "Notes",
    "Notice",
    "SeatDesk",
    "Tally",
    "Visit",
    "Webhook",
    "Writing",
]
