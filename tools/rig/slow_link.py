"""A relay on loopback that is as slow as a link to a distant server."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

from tools.rig.browser import LOOPBACK

ROUND_TRIP_SECONDS, BITS_A_SECOND = 0.1, 5e6


def _carry(source: socket.socket, target: socket.socket, slowed: Event) -> None:
    """Pass bytes one way until either end closes, each piece when it would have arrived."""
    in_flight: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def deliver() -> None:
        with suppress(OSError):
            for arrival, data in iter(in_flight.get, (0.0, b"")):
                time.sleep(max(0, arrival - time.monotonic()))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    courier = Thread(target=deliver, daemon=True)
    courier.start()
    link_free = 0.0
    with suppress(OSError):
        while data := source.recv(8192):
            link_free = max(link_free, time.monotonic()) + slowed.is_set() * 8 * len(data) / BITS_A_SECOND
            in_flight.put((link_free + slowed.is_set() * ROUND_TRIP_SECONDS / 2, data))
    in_flight.put((0.0, b""))
    courier.join()


@contextmanager
def relay(port: int, slowed: Event) -> Iterator[int]:
    """Yield a port that leads to `port`. It is slow only while `slowed` is set, so that pages load quickly."""

    class Connection(BaseRequestHandler):
        def handle(self) -> None:
            with suppress(OSError), socket.create_connection((LOOPBACK, port)) as server:
                Thread(target=_carry, args=(self.request, server, slowed), daemon=True).start()
                _carry(server, self.request, slowed)

    with ThreadingTCPServer((LOOPBACK, 0), Connection) as listener:
        listener.daemon_threads = True
        Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield listener.server_address[1]
        finally:
            listener.shutdown()
