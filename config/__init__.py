"""The site: settings, URLs, the ASGI application and the `ticktable` command."""

__version__ = "0.1.0"
