"""Turning Cerberus events into lines of the chronicle."""
