"""From a press of a button to a command: its fields, its context, and handlers that all rulesets share."""
