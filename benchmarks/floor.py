"""The real application, and beside it a stock consumer that only echoes 4 KB to its group."""

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.urls import path

from config.asgi import pages, websocket_urlpatterns
from config.middleware.websockets import socket_application

FRAME = "{}\n".ljust(4096, "x")


class Echo(AsyncWebsocketConsumer):
    groups = ["floor"]

    async def receive(self, text_data):
        await self.channel_layer.group_send("floor", {"type": "echo", "text": FRAME})

    async def echo(self, message):
        await self.send(message["text"])


sockets = socket_application([path("floor/", Echo.as_asgi()), *websocket_urlpatterns])
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
