"""The rules engine: plain Python, with no Django, clock, I/O or global random."""
