"""Simulations of encounters by bots. The worker imports this without Django, so it stays empty."""
