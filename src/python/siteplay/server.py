"""Serves one page, and the parts of a live trace, on the loopback behind a random token."""
import json
import os
import re
import secrets
import socketserver
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from .payload import Part

LONGEST_WAIT = 2  # seconds; a browser gives all tabs of one server only six connections
ANSWER_BYTES = 4 << 20


class Feed:
    """The parts of a live trace so far. Each tab reads them at its own pace, from the first."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._ended = False
        self._changed = threading.Condition()

    def add(self, part: Part) -> None:
        encoded = json.dumps({"text": part.text, "files": part.files,
                              "findings": part.findings or []}).encode()
        with self._changed:
            self._parts.append(encoded)
            self._changed.notify_all()

    def end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def answer(self, first: int) -> bytes:
        """JSON with some parts from that number on, after a short wait if there are none yet."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or first < len(self._parts), LONGEST_WAIT)
            count, ended = len(self._parts), self._ended
        last, size = first, 0
        while last < count and size < ANSWER_BYTES:
            last, size = last + 1, size + len(self._parts[last])
        return b'{"count":%d,"ended":%s,"parts":[%s]}' % (
            count, json.dumps(ended).encode(), b",".join(self._parts[first:last]))


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it lets another program share the port
    daemon_threads = True
    request_queue_size = 32

    def __init__(self, page: bytes, feed: Feed, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.page, self.feed = page, feed
        self.token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60  # seconds, after which a stalled browser's connection is closed

    def do_GET(self) -> None:
        token, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        if not (self._is_for_loopback()
                and secrets.compare_digest(token.encode(), self.server.token.encode())):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif slash and not rest:
            self._send("text/html; charset=utf-8", self.server.page)
        elif asked := re.fullmatch(r"parts/([0-9]{1,15})", rest):
            self._send("application/json", self.server.feed.answer(int(asked[1])))
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _is_for_loopback(self) -> bool:
        """Another site's name may resolve to the loopback. A forwarded port may be any port."""
        return bool(re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?",
                                 self.headers.get("Host", ""), re.I))

    def _send(self, kind: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the tab has closed
            pass

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
