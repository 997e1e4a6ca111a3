"""Cerberus scene files: their format, and playing their scripts."""
