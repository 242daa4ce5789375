"""An HTTP client that costs next to nothing: prebuilt bytes on a socket that stays open."""

import socket
import time
from collections.abc import Callable
from functools import partial

import orjson
from bench import Service
from measure import Answer

JSON = "application/json"
# The server closes a connection that has idled for 30 s, as one may during a slow peer's turn.
IDLE_SECONDS = 25


def request(
    path: str, body: bytes = b"", content_type: str = JSON, method: str = "POST", headers: str = ""
) -> bytes:
    """The bytes of one request. Each line of `headers` ends with CRLF."""
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(body)}\r\n{headers}\r\n"
    )
    return head.encode() + body


class Connection:
    def __init__(self, service: Service) -> None:
        self.port = service.port
        self.connect()

    def connect(self) -> None:
        self.last_used = time.monotonic()
        self.socket = socket.create_connection(("127.0.0.1", self.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb", buffering=1 << 16)

    def send(self, message: bytes) -> bytes:
        """The body of the reply, which must be a success."""
        if time.monotonic() - self.last_used > IDLE_SECONDS:
            self.connect()
        self.last_used = time.monotonic()
        self.socket.sendall(message)
        status = self.replies.readline()
        headers = {}
        while line := self.replies.readline().strip():
            name, _, value = line.lower().partition(b":")
            headers[name] = value.strip()
        if headers.get(b"transfer-encoding") == b"chunked":
            body = self.read_chunks()
        else:
            body = self.replies.read(int(headers.get(b"content-length", 0)))
        if not status.startswith(b"HTTP/1.1 2"):
            raise SystemExit(f"{message[:80]!r} got {status!r}: {body[:500]!r}")
        return body

    def read_chunks(self) -> bytes:
        chunks = []
        while size := int(self.replies.readline(), 16):
            chunks.append(self.replies.read(size))
            self.replies.readline()
        self.replies.readline()
        return b"".join(chunks)


def sender(service: Service, message: bytes) -> Callable[[], bytes]:
    """A call that sends `message` on a connection of its own, for `race`."""
    return partial(Connection(service).send, message)


def answer_of(reply: bytes) -> Answer:
    """The headline figures of a JSON report."""
    report = orjson.loads(reply)
    figures = {"auroc": report["auroc"], "auprc": report["auprc"]}
    if best := report.get("recommended"):
        figures |= {name: best[name] for name in ("threshold", "cost") if name in best}
    return figures
