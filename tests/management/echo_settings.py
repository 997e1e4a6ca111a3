"""The real settings, with a socket that does not depend on any game."""

from config.settings import *  # noqa: F403

ASGI_APPLICATION = "tests.management.echo_asgi.application"
