"""The real settings, with a socket that does not depend on any game."""

from config.settings import *  # noqa: F403

ASGI_APPLICATION = "tests.config.probe.application"
CHANNEL_LAYERS = CHANNEL_LAYERS or {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}  # noqa: F405
