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
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cutline
import dashboard_backend
import numpy as np
import pytest
import requests
import safetensors.numpy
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


@contextmanager
def dashboard_on(server: str, token: str) -> Iterator[str]:
    command = [sys.executable, dashboard_backend.__file__, server, "fraud/live", "0"]
    environment = os.environ | {"CUTLINE_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def test_the_dashboard_follows_a_growing_run(start_server: Callable[..., str]) -> None:
    server = start_server("--token", "write", "--read-token", "read")
    writer = cutline.Client(server, "write")
    days = list(validation_loop.predictions(0))[:3]
    labels, scores = (np.concatenate([d[name] for d in days]) for name in ("labels", "scores"))
    writer.run("fraud/validation").add(labels, labels * 0.5 + scores / 2)
    with dashboard_on(server, "read") as dashboard:

        def chart(name: str, **query: str | int) -> Any:
            reply = requests.get(f"{dashboard}/{name}", query)
            assert reply.ok, reply.text
            return reply.json()

        assert requests.get(f"{dashboard}/daily").status_code == 502
        expected = []
        for number, day in enumerate(days):
            when = f"now-{len(days) - number}d"
            writer.run("fraud/live").add(day["labels"], day["scores"], time=when)
            expected.append(roc_auc_score(day["labels"], day["scores"]))
            daily = chart("daily", days=5)["auroc"]
            assert len(daily) == 6
            assert [value for value in daily if value is not None] == pytest.approx(expected)

        assert chart("weekly")["auroc"][-1] == pytest.approx(roc_auc_score(labels, scores))
        best = cutline.evaluate(labels, scores, cost_ratio=10).recommended
        assert chart("cut", cost_ratio=10)["threshold"] == best.threshold
        assert any(chart("drift", reference="fraud/validation")["drift.psi"])
        ranked = [listed["run"] for listed in chart("leaderboard", prefix="fraud/")]
        assert ranked == ["fraud/validation", "fraud/live"]
        assert requests.get(f"{dashboard}/cut", {"cost_ratio": "high"}).status_code == 400


def test_the_client_lists_compares_and_deletes_batches(server: str) -> None:
    run = cutline.Client(server).run("rivals")
    models = {"old": [0.1, 0.4, 0.35, 0.8], "new": [0.1, 0.2, 0.7, 0.8]}
    for day in range(1, 4):
        run.put(f"day/{day}", [0, 0, 1, 1], models, time=date(2020, 1, day))
    assert [model.auroc for model in run.compare().models] == [0.75, 1]
    assert run.delete_batches(to=date(2020, 1, 2)).rows_deleted == 4
    run.delete_batch("day/3")
    for unnamed in "", ".", "..":
        with pytest.raises(cutline.Error):
            run.delete_batch(unnamed)
    with pytest.raises(cutline.Error):
        run.delete_batches(to=None)
    assert [(b.batch, b.first) for b in run.batches()] == [("day/2", "2020-01-02T00:00:00Z")]
    assert run.put("new", [0, 0, 1, 1], models, keep=timedelta(days=90)).batches_expired == 1


def test_scores_of_16_bits_keep_their_type(server: str) -> None:
    """In float16, 0.1 is a little less than the double."""
    labels, scores = np.array([0, 1], np.uint8), np.array([0, 0.1], np.float16)
    body = safetensors.numpy.save({"labels": labels, "scores": scores})
    url = f"{server}/v1/runs/half"
    requests.put(f"{url}/batches/1", body).raise_for_status()
    url += "?threshold=0.1&fields=metrics.tp"
    assert requests.get(url).json()["metrics"]["tp"] == 1
    assert requests.get(f"{url}&from=now-1d").json()["metrics"]["tp"] == 1
    assert requests.get(f"{url}&step=1y").json()["series"]["metrics.tp"] == [1]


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
        *facts, facts_crc = db.execute(
            "SELECT revision, time, earliest, latest, rows, crc FROM batches"
        ).fetchone()

    assert facts[2:] == [facts[1], facts[1], 2]
    assert facts_crc == zlib.crc32(struct.pack("<5q", *facts) + b"1\0")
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
    assert header == (zlib.crc32(manifest[4:]), 256 + 1, 4, 2, 1, 2, 1, 7)
    assert list(struct.iter_unpack("<6I", manifest[40:136])) == [
        (1, 2, 0, zlib.crc32(parts[1]), 1, 2),
        (1, 8, 0, zlib.crc32(parts[2]), 1, 0),
        (1, 8, 0, zlib.crc32(parts[5]), 1, 0),
        (1, 4, 0, zlib.crc32(parts[6]), 1, 2),
    ]
    texts = "labels y b a scores score counts counts groups groups x é b a id "
    assert struct.unpack_from("<3I", manifest, 136) == (1, 1, 1)
    assert manifest[148:].decode() == texts.replace(" ", "\0")
