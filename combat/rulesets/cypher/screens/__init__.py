"""Rendering a Cypher table."""
