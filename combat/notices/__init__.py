"""Telling people that a table waits for them, by e-mail or through a webhook."""
