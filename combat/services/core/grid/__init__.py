"""The map: its geometry, cover and paths."""
