"""The handlers of a Cypher table's presses."""
