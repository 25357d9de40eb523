"""Serve a built site on loopback as GitHub Pages would: from a subfolder, compressed, and cached for ten minutes."""

import gzip
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread

from tools.rig.browser import LOOPBACK

PIECE_BYTES = 2**17
COMPRESSED = {".html", ".css", ".js", ".mjs", ".json", ".svg", ".wasm"}


@cache
def _compressed(file: Path, modified: int) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=5)


class Link:
    """What all the responses share. It counts their bytes, and holds them to a speed."""

    def __init__(self, bits_a_second: float = math.inf) -> None:
        self.bytes_sent, self._bits_a_second = 0, bits_a_second
        self._free_at, self._lock = 0.0, Lock()

    def carry(self, body: bytes) -> Iterator[bytes]:
        for start in range(0, len(body), PIECE_BYTES):
            piece = body[start : start + PIECE_BYTES]
            with self._lock:
                self.bytes_sent += len(piece)
                arrival = self._free_at = max(self._free_at, time.monotonic()) + 8 * len(piece) / self._bits_a_second
            time.sleep(max(0, arrival - time.monotonic()))
            yield piece


@contextmanager
def serving(site: Path, link: Link | None = None) -> Iterator[str]:
    """Yield the site's address, which ends in /course/. Any other first folder gives the site too."""
    carry = (link or Link()).carry

    class Handler(SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            file = Path(self.translate_path("/" + self.path[1:].partition("/")[2]))
            file = file / "index.html" if file.is_dir() else file
            if not file.is_file():
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Cache-Control", "max-age=600")
            if file.suffix in COMPRESSED:
                body = _compressed(file, file.stat().st_mtime_ns)
                self.send_header("Content-Encoding", "gzip")
            else:
                body = file.read_bytes()
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.writelines(carry(body))

        def handle(self) -> None:
            with suppress(ConnectionError):  # a page that closes drops its downloads
                super().handle()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), lambda *request: Handler(*request, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_address[1]}/course/"
        finally:
            server.shutdown()
