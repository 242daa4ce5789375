"""What the load tests share: a server to watch, batches with known answers, and a verdict."""

import argparse
import json
import os
import re
import resource
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

EVALUATE = "/v1/evaluate"
MIB = 2**20
PATIENCE_SECONDS = 300
SETTLING_SECONDS = 7  # longer than the server keeps freed memory
DIGITS = 12


def arguments(description: str | None, **defaults: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for name, default in defaults.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, type=lambda n: int(float(n)), default=default, help=f"{default}")
    return parser.parse_args()


def require(holds: bool, figure: str) -> None:
    print("ok    " if holds else "FAILED", figure, flush=True)
    if not holds:
        raise SystemExit(1)


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    retry_after: str | None


def post(connection: HTTPConnection, body: bytes, path: str = EVALUATE) -> Reply:
    connection.request("POST", path, body)
    reply = connection.getresponse()
    return Reply(reply.status, reply.read(), reply.getheader("Retry-After"))


class Batch:
    """Seeded JSON columns, and their AUROC by counting pairs."""

    def __init__(self, rows: int, seed: int = 0) -> None:
        random = np.random.default_rng(seed)
        labels = np.arange(rows) % 3 == 0
        random.shuffle(labels)
        scores = (10**DIGITS / (1 + np.exp(random.normal(size=rows) - labels))).astype(np.int64)

        positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
        below = np.searchsorted(negatives, positives, "left").sum()
        not_above = np.searchsorted(negatives, positives, "right").sum()
        self.auroc = int(below + not_above) / (2 * len(positives) * len(negatives))

        label_text = np.tile(np.frombuffer(b",0", np.uint8), (rows, 1))
        label_text[:, 1] += labels
        score_text = np.tile(np.frombuffer(b",0." + b"0" * DIGITS, np.uint8), (rows, 1))
        for place in range(1, DIGITS + 1):
            score_text[:, -place] += (scores % 10).astype(np.uint8)
            scores //= 10
        columns = label_text.ravel()[1:].data, score_text.ravel()[1:].data
        self.body = b"".join([b'{"labels":[', columns[0], b'],"scores":[', columns[1], b"]}"])

    def is_answered_by(self, reply: Reply) -> bool:
        return reply.status == 200 and abs(json.loads(reply.body)["auroc"] - self.auroc) < 1e-14


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)

    def post(self, body: bytes, path: str = EVALUATE) -> Reply:
        with closing(self.connect()) as connection:
            return post(connection, body, path)

    def begin_post(self, length: int, path: str = EVALUATE) -> socket.socket:
        """A bare socket on which only the head of a request has been sent."""
        wire = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        wire.sendall(
            f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\n".encode()
        )
        return wire

    def metric(self, name: str) -> float:
        with closing(self.connect()) as connection:
            connection.request("GET", "/metrics")
            text = connection.getresponse().read().decode()
        return float(re.findall(rf"^cutline_{name} (\S+)$", text, re.MULTILINE)[0])

    def mebibytes(self, field: str) -> float:
        """VmRSS is the memory that it holds now, and VmHWM the most that it has held."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024

    def settled_mebibytes(self) -> float:
        time.sleep(SETTLING_SECONDS)
        return self.mebibytes("VmRSS")

    def cap(self, kind: int, most: int) -> None:
        resource.prlimit(self.pid, kind, (most, most))


@contextmanager
def running_server(*flags: str) -> Iterator[Server]:
    built = Path(__file__).resolve().parents[2] / "build" / "cutline"
    command = [os.environ.get("CUTLINE_BIN", str(built)), "serve", "--port=0", "--runs=off", *flags]
    with subprocess.Popen(
        command, env={}, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stderr
            yield Server(process.pid, int(process.stderr.readline().rpartition(":")[2]))
            process.terminate()
            if status := process.wait(PATIENCE_SECONDS):
                raise SystemExit(f"The server exited with {status}: {process.stderr.read()}")
        finally:
            process.kill()
