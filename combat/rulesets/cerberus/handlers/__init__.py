"""The handlers of a Cerberus table's presses."""
