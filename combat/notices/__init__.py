"""Notices that a table waits for someone: by push, by e-mail or through a webhook."""
