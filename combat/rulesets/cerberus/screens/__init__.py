"""Rendering a Cerberus table."""
