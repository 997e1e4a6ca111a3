"""The real application, whose one socket tells every listener who said what."""

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.urls import path

from config.asgi import pages
from config.middleware.websockets import socket_application


class Probe(AsyncWebsocketConsumer):
    groups = ["probe"]

    async def receive(self, text_data):
        text = f"{self.scope['user']}: {text_data}"
        await self.channel_layer.group_send("probe", {"type": "said", "text": text})

    async def said(self, message):
        await self.send(message["text"])


sockets = socket_application([path("probe/", Probe.as_asgi())])
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
