"""Daphne, in this process. Importing this installs Twisted's reactor, so only `serve` does."""

import asyncio
import errno
import gc
from collections.abc import Callable
from typing import Any

from channels.routing import get_default_application
from daphne import server as daphne
from django.core.management import CommandError

from config.middleware import request_limits

from . import scheduler
from .jobs import JOBS


class Server(daphne.Server):  # type: ignore[misc]
    failure: OSError | None = None

    def limit_intake(self) -> None:
        """Daphne makes its factories as it starts, and has no setting for their classes."""
        build = self.http_factory.buildProtocol

        def build_limited(address: Any) -> Any:
            channel = build(address)
            channel.requestFactory = request_limits.Request
            return channel

        self.http_factory.buildProtocol = build_limited
        self.ws_factory.protocol = request_limits.Socket

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, request_limits.Request):
            protocol.hand_over_body(scope)
        return super().create_application(protocol, scope)

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.value.socketError
        self.stop()

    def kill_all_applications(self) -> Any:
        # Daphne's own trips over a connection that has no application, such as a request just upgraded.
        tasks = [details.get("application_instance") for details in self.connections.values()]
        ending = daphne.twisted_loop.create_task(_cancel([task for task in tasks if task]))
        return daphne.defer.Deferred.fromFuture(ending)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks, timeout=5)


def run(interface: str, port: int, when_listening: Callable[[], None]) -> None:
    """Serve until SIGINT or SIGTERM. There is no access log, because links carry secrets."""

    def ready() -> None:
        server.limit_intake()
        daphne.reactor.callWhenRunning(when_listening)

    server = Server(
        request_limits.reading_from_disk(get_default_application()),
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
        ready_callable=ready,
    )
    # The code and the templates live as long as the process, so collections needn't look at them.
    gc.collect()
    gc.freeze()
    with scheduler.running(JOBS):
        server.run()
    if server.failure:
        taken = server.failure.errno == errno.EADDRINUSE
        why = "is in use. Is Ticktable running already?" if taken else f"is refused: {server.failure}."
        raise CommandError(f"Port {port} {why} Choose another with --port.")
