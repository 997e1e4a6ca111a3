"""The site: settings, URLs, the ASGI application and the `ticktable` command."""
