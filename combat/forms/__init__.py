"""The Django forms of the pages around the table. The table's own presses are read in `combat.presses`."""
