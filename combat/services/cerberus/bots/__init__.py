"""Sensible bots. They see every sheet and tracker, but nobody who is hidden and no declaration of a foe."""
