"""The tutorial's ruleset. Only tests register it."""
