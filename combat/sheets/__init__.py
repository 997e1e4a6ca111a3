"""What the sheet editor needs besides its form: each ruleset's layout of a sheet, and merging two edits."""
