"""Telling people that a table waits for them, by push, by e-mail or through a webhook."""
