from typing import Any

from django.urls import path

from .consumer import TableConsumer

_consumer: Any = TableConsumer.as_asgi()

websocket_urlpatterns = [path("t/<slug:key>/socket", _consumer)]
