from typing import Any

from django.urls import path

from .consumer import TableConsumer
from .restores import watched

_consumer: Any = watched(TableConsumer.as_asgi())

websocket_urlpatterns = [path("t/<slug:key>/socket", _consumer)]
