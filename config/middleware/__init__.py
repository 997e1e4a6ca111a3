"""Middleware for pages and for sockets."""
