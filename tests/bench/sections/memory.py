"""Peak memory, against what is allowed."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, Service
from bodies import FORMATS
from client import Connection, answer_of
from datasets import MILLION, multiclass, sigmoid
from measure import Row, check_agreement
from shim import library

BYTES_PER_ROW = 40


def peak_resident_bytes(service: Service) -> int:
    status = Path(f"/proc/{service.pid}/status").read_text()
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0])


def of_a_new_server(bench: Bench, name: str, rows: int) -> Iterator[Row]:
    if not bench.wants(work := f"Server, resident, {name}, {rows:,} rows"):
        return
    body = FORMATS[name](sigmoid(rows))
    server = bench.start_server()
    check_agreement(work, answer_of(Connection(server).send(body.message())), body.peer.call())
    allowed = f"{BYTES_PER_ROW} bytes a row"
    yield Row(work, peak_resident_bytes(server), allowed, BYTES_PER_ROW * rows, 1, "bytes")


def of_many_classes(bench: Bench, rows: int, classes: int) -> Iterator[Row]:
    if not bench.wants(work := f"Library, input and allocations, {rows:,} x {classes:,}"):
        return
    batch = multiclass(rows, classes)
    ours = library(bench, batch, metered=True)
    peak = batch.scores.nbytes + ours.read(ours.call())["peak_bytes"]
    yield Row(work, peak, "twice the input", 2 * batch.scores.nbytes, 1, "bytes")


def run(bench: Bench) -> Iterator[Row]:
    for name in ("JSON columns", "CSV", "float32 tensors"):
        yield from of_a_new_server(bench, name, bench.size(10 * MILLION))
    yield from of_many_classes(bench, bench.size(50_000), 1000)
