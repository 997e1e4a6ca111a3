from .campaign import Character, HouseRules, SeatDesk
from .journal import Awaiting, Blob, Encounter, Entry

__all__ = ["Awaiting", "Blob", "Character", "Encounter", "Entry", "HouseRules", "SeatDesk"]
