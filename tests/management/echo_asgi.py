"""The real application, whose one socket echoes who stderr what, to other processes too."""

import asyncio

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.urls import path

from combat.live import pubsub
from config.asgi import pages
from config.middleware.websockets import socket_application


class Echo(AsyncWebsocketConsumer):
    async def __call__(self, scope, receive, send):
        if not settings.REDIS_URL:
            await super().__call__(scope, receive, send)
            return
        async with pubsub.subscribe(0) as next_message:
            relay = asyncio.create_task(self.relay(next_message))
            await super().__call__(scope, receive, send)
            relay.cancel()

    async def relay(self, next_message):
        while message := await next_message():
            await self.send(message["text"])

    async def receive(self, text_data):
        text = f"{self.scope['user']}: {text_data}"
        await self.send(text)
        pubsub.publish(0, {"text": text})


sockets = socket_application([path("echo/", Echo.as_asgi())])
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
