"""Long replies: whole curves against a service that writes the same, and many groups."""

from collections.abc import Iterator

import orjson
from bench import Bench
from bodies import json_columns
from client import request, sender
from datasets import MILLION, grouped, sigmoid
from measure import Row, contest, race
from services import post, start_uvicorn

GROUPS = 10_000


def check_curves(work: str, ours: bytes, theirs: bytes) -> None:
    our_curves, their_curves = (orjson.loads(reply)["curves"] for reply in (ours, theirs))
    for curves in (our_curves, their_curves):
        del curves["roc"]["threshold"][0]  # any number above every score will do
    for curve, arrays in their_curves.items():
        for name, values in arrays.items():
            if our_curves[curve][name] != values:
                raise SystemExit(f"{work}: our {curve}.{name} is not the peer's")


def whole_curves(bench: Bench) -> Iterator[Row]:
    uvicorn = start_uvicorn(bench)
    for rows in (10**4, MILLION):
        if not bench.wants(work := f"Whole curves, {bench.size(rows):,} rows"):
            continue
        body = json_columns(sigmoid(bench.size(rows)))
        ours, theirs = race(
            post(bench.server, body, query="&max_points=all&fields=curves.roc,curves.pr").call,
            sender(uvicorn, request("/numpy/curves", body)),
        )
        check_curves(work, ours.result, theirs.result)
        yield Row(work, ours.seconds, "uvicorn + orjson + NumPy", theirs.seconds, 2)


def many_groups(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION)
    if not bench.wants(work := f"JSON request, {rows:,} rows in {GROUPS:,} groups, no curves"):
        return
    body = json_columns(grouped(sigmoid(rows), GROUPS))
    ours, whole = contest(
        work,
        post(bench.server, body, query="&max_points=0"),
        post(bench.server, body, query="&max_points=0&by=none"),
    )
    yield Row(work, ours, "cutline, with no groups", whole, 1 / 3)


def run(bench: Bench) -> Iterator[Row]:
    yield from whole_curves(bench)
    yield from many_groups(bench)
