"""HTTP that keeps its connection and tries again. All that it is given must be safe to repeat."""

import os
import ssl
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from random import SystemRandom
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from cutline._core import PACKED_TYPE, VERSION
from cutline._error import Error, raise_problem

BUSY_STATUSES = (429, 502, 503, 504)
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 8


class Reply(NamedTuple):
    status: int
    etag: str | None
    body: bytes
    repeated: bool  # an earlier attempt may have had its effect

    def text(self) -> str:
        """Raises a refusal."""
        if self.status < 300:
            return self.body.decode()
        if b'"urn:cutline:problem:' in self.body[:64]:
            raise_problem(self.body)
        raise Error(f"The answer was {self.status}, not cutline's: {self.body[:200]!r}", "http")


class Link:
    """One thread's connection, which closes when the thread or the client goes."""

    def __init__(self, connection: HTTPConnection) -> None:
        self.connection, self.pid = connection, os.getpid()

    def __del__(self) -> None:
        self.connection.close()


class Transport:
    def __init__(
        self, url: str, token: str | None, timeout: float, retries: int, ca_file: str | None
    ) -> None:
        self.settings = url, token, timeout, retries, ca_file
        self.address = urlsplit(url)
        if self.address.scheme not in ("http", "https") or not self.address.hostname:
            raise Error("The URL must start with http:// or https://.", "invalid_option")
        self.timeout, self.retries, self.ca_file = timeout, retries, ca_file
        self.headers = {"User-Agent": f"cutline/{VERSION}", "Cutline-Spelling": "keywords"}
        if token:
            self.headers["Authorization"] = f"Bearer {token.strip()}"
        self.local = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Transport, self.settings

    def close(self) -> None:
        self.local = threading.local()

    def connection(self) -> HTTPConnection:
        link: Link | None = getattr(self.local, "link", None)
        if link is None or link.pid != os.getpid():  # a child must not talk on its parent's socket
            host = self.address.netloc.rpartition("@")[2]
            if self.address.scheme == "https":
                trust = ssl.create_default_context(cafile=self.ca_file)
                link = Link(HTTPSConnection(host, timeout=self.timeout, context=trust))
            else:
                link = Link(HTTPConnection(host, timeout=self.timeout))
            self.local.link = link
        return link.connection

    def exchange(
        self, method: str, target: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, str | None, bytes]:
        connection = self.connection()
        try:
            # A server that refuses a request may hang up while its body is still being sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, target, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.getheader("ETag"), reply.read()
        except BaseException as failure:
            connection.close()  # or the next request would read this one's reply
            if isinstance(failure, HTTPException):
                raise ConnectionError(f"{self.address.hostname} broke off: {failure!r}") from None
            raise

    def request(
        self,
        method: str,
        path: tuple[str, ...],
        options: dict[str, str],
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
    ) -> Reply:
        """Gives the first reply that is final, or the last one."""
        steps = [self.address.path.rstrip("/"), "v1", *(quote(step, safe="") for step in path)]
        query = urlencode(options, safe=",", quote_via=quote)
        target = "/".join(steps) + (query and f"?{query}")
        headers = self.headers | (headers or {}) | ({"Content-Type": PACKED_TYPE} if body else {})
        attempt, repeated = 0, False
        while True:
            reused = self.connection().sock is not None
            try:
                reply = Reply(*self.exchange(method, target, body, headers), repeated)
                if reply.status not in BUSY_STATUSES or attempt >= self.retries:
                    return reply
            except (ConnectionError, TimeoutError, ssl.SSLEOFError) as failure:
                if reused and not isinstance(failure, TimeoutError):
                    repeated = True
                    continue  # the server closes a connection that has lain idle
                if attempt >= self.retries:
                    raise
            # Ranks that were refused together must not all come back together.
            pause = min(FIRST_PAUSE_SECONDS * 2**attempt, LONGEST_PAUSE_SECONDS)
            time.sleep(pause * SystemRandom().uniform(0.5, 1.5))
            attempt, repeated = attempt + 1, True
