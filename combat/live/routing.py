"""The URL of a table's socket."""

from typing import Any

from django.urls import path

from .consumer import TableConsumer
from .restores import track_sockets

_consumer: Any = track_sockets(TableConsumer.as_asgi())

websocket_urlpatterns = [path("t/<slug:key>/socket", _consumer)]
