"""The URL of a table's socket."""

from typing import Any

from django.urls import path

from .backup_restores import track_sockets
from .consumer import TableConsumer

_consumer: Any = track_sockets(TableConsumer.as_asgi())

websocket_urlpatterns = [path("t/<slug:key>/socket", _consumer)]
