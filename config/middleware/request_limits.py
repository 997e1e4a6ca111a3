"""Limits on what Daphne takes in. It would otherwise hold a whole request before Django could refuse it."""

import asyncio
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.template.loader import render_to_string

from .csp import POLICY
from .request_sizes import LARGEST_FORM, LARGEST_MESSAGE, MB, MOST_WAITING_MESSAGES, largest_body
from .websockets import Application

# A browser shows no answer until it has sent everything, so the rest is thrown away for this long.
_LINGER_SECONDS = 30
_ON_DISK = "ticktable.body"


class Request(WebRequest):  # type: ignore[misc]
    content: Any
    _refused = False

    def __init__(self, *args: Any) -> None:
        # Twisted would parse each form too, in memory, while every table waited.
        super().__init__(*args, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        # A chunked body states no length.
        self._check(self.content.tell() + len(data))
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *args: bytes) -> None:
        if not self._refused:
            super().requestReceived(*args)

    def hand_over_body(self, scope: dict[str, Any]) -> None:
        """Daphne would copy an upload from its file into memory. `reading_from_disk` passes it on instead."""
        if not isinstance(self.content, BytesIO):
            scope[_ON_DISK], self.content = self.content, BytesIO()

    def _check(self, size: int) -> None:
        if size > LARGEST_FORM and not self._refused:
            largest = largest_body(unquote(self.channel._path.decode("latin-1").partition("?")[0]))
            if size > largest:
                self._refuse(largest)

    def _refuse(self, largest: int) -> None:
        self._refused = True
        megabytes = (largest - LARGEST_FORM) // MB
        page = render_to_string("413.html", {"megabytes": megabytes}).encode()
        self.requestHeaders.removeHeader(b"Expect")
        self.channel.rawDataReceived = lambda data: None
        head = (
            f"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Security-Policy: {POLICY}\r\n"
            f"Content-Type: text/html; charset=utf-8\r\nContent-Length: {len(page)}\r\n\r\n"
        )
        self.transport.write(head.encode() + page)
        self.channel.callLater(_LINGER_SECONDS, self.transport.abortConnection)


def reading_from_disk(inner: Application) -> Application:
    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        body = scope.pop(_ON_DISK, None)
        if body is None:
            return await inner(scope, receive, send)

        async def read() -> Any:
            if chunk := body.read(MB // 4):
                await asyncio.sleep(0)  # let the tables play on
                return {"type": "http.request", "body": chunk, "more_body": True}
            return await receive()

        with body:
            return await inner(scope, read, send)

    return application


class Socket(WebSocketProtocol):  # type: ignore[misc]
    # Autobahn judges by each frame's header, before its content comes.
    maxMessagePayloadSize = LARGEST_MESSAGE
    # Say why, with a closing code.
    failByDrop = False

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MOST_WAITING_MESSAGES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def sendMessage(self, *args: Any, **options: Any) -> None:
        # Autobahn holds both directions to one limit, and a large table's view is larger than any order.
        self.maxMessagePayloadSize = 0
        try:
            super().sendMessage(*args, **options)
        finally:
            self.maxMessagePayloadSize = LARGEST_MESSAGE
