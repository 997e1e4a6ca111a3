from config.settings import *  # noqa: F403

ASGI_APPLICATION = "benchmarks.floor.application"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
