"""The real settings, with the sockets that only benchmarks use."""

from config.settings import *  # noqa: F403

ASGI_APPLICATION = "benchmarks.asgi.application"
CHANNEL_LAYERS = {"floor": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
