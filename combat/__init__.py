"""The combat table: the rules engine, and the web app around it."""
