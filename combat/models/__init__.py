from .campaign import Character, HouseRules, Notes, SeatDesk
from .journal import Awaiting, Blob, Encounter, Entry
from .library import Beast, Lore, Picture, Preparation, Stocked
from .notices import Device, Mailbox, Mention, Notice, Tally, Webhook
from .restoration import Restoration
from .results import OrderResult
from .simulation import Trial
from .writing import Visit, Writing

__all__ = [
    "Awaiting",
    "Beast",
    "Blob",
    "Character",
    "Device",
    "Encounter",
    "Entry",
    "HouseRules",
    "Lore",
    "Mailbox",
    "Mention",
    "Notes",
    "Notice",
    "OrderResult",
    "Picture",
    "Preparation",
    "Restoration",
    "SeatDesk",
    "Stocked",
    "Tally",
    "Trial",
    "Visit",
    "Webhook",
    "Writing",
]
