"""Bots that play PCs and NPCs."""
