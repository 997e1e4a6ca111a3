"""Bots. They see every sheet and tracker, but no hidden combatant and no foe's declaration."""
