"""Sheets in the editor: how a ruleset lays one out, its text while it is typed, and merging two edits."""
