"""The square grid that rulesets share: maps, distances, walls and paths."""
