from config.settings import *  # noqa: F403

ASGI_APPLICATION = "tests.bench.floor.application"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
