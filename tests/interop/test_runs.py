"""The two examples of stored runs, and the storage format as its documentation gives it."""

import os
import sqlite3
import struct
import subprocess
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import dashboard_backend
import numpy as np
import pytest
import requests
import validation_loop
from sklearn.metrics import roc_auc_score


@contextmanager
def unreliable_proxy(server: str) -> Iterator[tuple[str, list[str]]]:
    """Passes each request on, but hangs up before the first answer to each path."""
    seen: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def relay(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: self.headers[name] for name in ("Authorization", "Content-Type")}
            reply = requests.request(self.command, server + self.path, data=body, headers=headers)
            seen.append(self.path)
            if seen.count(self.path) > 1:
                self.send_response(reply.status_code)
                self.end_headers()
                self.wfile.write(reply.content)

        def do_PUT(self) -> None:
            self.relay()

        def do_GET(self) -> None:
            self.relay()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", seen
        finally:
            proxy.shutdown()


def test_the_validation_loop_counts_retried_batches_once(start_server: Callable[..., str]) -> None:
    with unreliable_proxy(start_server("--token", "secret")) as (url, seen):
        output = subprocess.check_output(
            [sys.executable, validation_loop.__file__, url, "resnet/epoch-7"],
            env=os.environ | {"CUTLINE_TOKEN": "secret"},
            text=True,
        )
    batches = [
        b for rank in range(validation_loop.RANKS) for b in validation_loop.predictions(rank)
    ]
    labels, scores = (np.concatenate([b[name] for b in batches]) for name in ("labels", "scores"))
    assert len(seen) == 2 * (len(batches) + 1)
    assert f"{len(labels)} rows in {len(batches)} batches" in output
    assert f"AUROC {roc_auc_score(labels, scores):.6f}" in output


@pytest.fixture
def dashboard(server: str) -> Iterator[str]:
    command = [sys.executable, dashboard_backend.__file__, server, "live", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        yield process.stdout.readline().strip()
        process.terminate()


def test_the_dashboard_follows_a_growing_run(server: str, dashboard: str) -> None:
    assert requests.get(dashboard).status_code == 502
    for step, batch in enumerate(validation_loop.predictions(0)):
        body = {name: column.tolist() for name, column in batch.items()}
        requests.put(f"{server}/v1/runs/live/batches/{step}", json=body).raise_for_status()
        for ratio in 0.1, 1, 10, 1000:
            report = requests.get(f"{server}/v1/runs/live", {"cost_ratio": ratio}).json()
            summary = requests.get(dashboard, {"cost_ratio": ratio}).json()
            assert summary["batches"] == step + 1
            for name in "threshold", "fp", "fn":
                assert summary[name] == report["recommended"][name]
    assert requests.get(dashboard, {"cost_ratio": "high"}).status_code == 400


def test_the_stored_bytes_are_as_documented(
    start_server: Callable[..., str], tmp_path: Path
) -> None:
    server = start_server("--data-dir", str(tmp_path))
    body = "y,score,counts,groups,id\nb,0.5,3,x,1\na,,1,x,2\na,0.25,4,é,3\n".encode()
    requests.put(f"{server}/v1/runs/r/batches/1?missing=drop&positive=a", body).raise_for_status()
    with closing(sqlite3.connect(tmp_path / "runs.db")) as db:
        assert db.execute("PRAGMA application_id").fetchone() == (0x6375746C,)
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
        parts = dict(db.execute("SELECT part, data FROM blocks"))
        *totals, options, crc = db.execute(
            "SELECT batches, rows, cases, bytes, seals, options, crc FROM runs"
        ).fetchone()

    assert totals == [1, 2, 7, sum(map(len, parts.values())), zlib.crc32(parts[0][:4] + b"1\0")]
    assert options == '{"positive":["a"]}'
    assert crc == zlib.crc32(struct.pack("<5Q", *totals) + f"r\0{options}\0".encode())

    manifest = parts.pop(0)
    assert parts == {
        1: struct.pack("<2H", 0, 1),
        2: struct.pack("<2d", 0.5, 0.25),
        5: struct.pack("<2d", 3, 4),
        6: struct.pack("<2I", 0, 1),
    }
    header = struct.unpack_from("<I2H2I3Q", manifest)
    assert header == (zlib.crc32(manifest[4:]), 1, 4, 2, 1, 2, 1, 7)
    assert list(struct.iter_unpack("<6I", manifest[40:136])) == [
        (1, 2, 0, zlib.crc32(parts[1]), 1, 2),
        (1, 8, 0, zlib.crc32(parts[2]), 1, 0),
        (1, 8, 0, zlib.crc32(parts[5]), 1, 0),
        (1, 4, 0, zlib.crc32(parts[6]), 1, 2),
    ]
    texts = "labels y b a scores score counts counts groups groups x é b a id "
    assert manifest[136:].decode() == texts.replace(" ", "\0")
