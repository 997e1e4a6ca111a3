"""Turning Cypher events into lines of the chronicle."""
