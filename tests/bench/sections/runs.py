"""Stored runs: eight writers beside plain SQLite, and a report beside posting the same rows."""

import itertools
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import datasets
import safetensors.numpy
from bench import Bench, Service
from client import Connection, answer_of, request, sender
from measure import Row, check_agreement, race

WRITERS = 8
BATCH_ROWS = 10**4
TENSORS = "application/octet-stream"


def store_in_cutline(service: Service, bodies: list[bytes], numbers: Iterator[int]) -> str:
    """Fills a new run, and gives its path."""
    path = f"/v1/runs/{next(numbers)}"

    def write(first: int) -> None:
        connection = Connection(service)
        for number in range(first, len(bodies), WRITERS):
            connection.send(request(f"{path}/batches/{number}", bodies[number], TENSORS, "PUT"))

    with ThreadPoolExecutor(WRITERS) as writers:
        list(writers.map(write, range(WRITERS)))
    return path


def store_in_sqlite(path: Path, blobs: list[tuple[bytes, bytes]]) -> None:
    """A synced commit for each batch. One connection is faster than eight that contend."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS batches (labels BLOB, scores BLOB)"
        )
        for columns in blobs:
            db.execute("INSERT INTO batches VALUES (?, ?)", columns)


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(10**7)
    storing = f"{WRITERS} writers store {rows:,} rows in batches of {BATCH_ROWS:,}"
    reading = f"report on a run of {rows:,} rows"
    if not (bench.wants(storing) or bench.wants(reading)):
        return

    whole = datasets.float32(datasets.sigmoid(rows))
    batches = [
        datasets.Batch(whole.labels[at : at + BATCH_ROWS], whole.scores[at : at + BATCH_ROWS])
        for at in range(0, rows, BATCH_ROWS)
    ]
    bodies = [safetensors.numpy.save(batch.columns()) for batch in batches]
    service = bench.start_server("--data-dir", str(bench.folder / "runs"))
    store = partial(store_in_cutline, service, bodies, itertools.count())

    if bench.wants(storing):
        blobs = [(b.labels.astype("<u2").tobytes(), b.scores.tobytes()) for b in batches]
        ours, theirs = race(store, partial(store_in_sqlite, bench.folder / "plain.db", blobs))
        yield Row(storing, ours.seconds, "plain SQLite in process", theirs.seconds, target=1 / 3)

    if bench.wants(reading):
        posted = request("/v1/evaluate", safetensors.numpy.save(whole.columns()), TENSORS)
        ours, theirs = race(
            sender(service, request(store(), method="GET")), sender(service, posted)
        )
        check_agreement(reading, answer_of(ours.result), answer_of(theirs.result), tolerance=0)
        yield Row(reading, ours.seconds, "posting them as tensors", theirs.seconds, target=1 / 2)
