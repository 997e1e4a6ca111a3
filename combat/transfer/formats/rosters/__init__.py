"""Rosters: spreadsheets with a row or a column for each combatant."""
