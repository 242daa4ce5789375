"""The whole binary report from the library, against the fastest peer's AUROC alone."""

from collections.abc import Iterator

import peers
from bench import Bench
from datasets import MILLION, SIZES, UNUSUAL, USUAL, Batch, sigmoid
from measure import Row, contest, duel, fastest
from shim import ALL_POINTS, library

TARGET = 3
OPTIONS: dict[str, dict[str, float]] = {
    "no curves": {"max_points": 0},
    "whole curves": {"max_points": ALL_POINTS},
    "a precision floor": {"min_precision": 0.7},
    "intervals": {"confidence": 0.95},
}


def on_all_cores_and_one(
    bench: Bench, work: str, batch: Batch, target: float | None
) -> Iterator[Row]:
    peer = fastest(peers.binary_aurocs(bench, batch))
    ours = library(bench, batch), library(bench, batch, threaded=False)
    all_cores, one_thread, theirs = contest(work, *ours, peer)
    yield Row(work, all_cores, peer.name, theirs, target)
    if len(batch.labels) >= bench.size(MILLION):
        yield Row(f"{work}, one thread", one_thread, peer.name, theirs)


def run(bench: Bench) -> Iterator[Row]:
    inputs = [(rows, name, draw) for rows in SIZES for name, draw in USUAL.items()]
    for rows, name, draw in inputs + [(MILLION, *unusual) for unusual in UNUSUAL.items()]:
        work = f"Library, {bench.size(rows):,} rows, {name}"
        if bench.wants(work):
            target = TARGET if rows == MILLION and name in USUAL else None
            yield from on_all_cores_and_one(bench, work, draw(bench.size(rows)), target)

    batch = sigmoid(bench.size(MILLION))
    stem = f"Library, {len(batch.labels):,} rows"
    for name, options in OPTIONS.items():
        if bench.wants(work := f"{stem}, {name}"):
            yield duel(
                work, library(bench, batch, None, **options), fastest(peers.numpy_aurocs(batch))
            )
    if bench.wants(work := f"{stem}, each peer"):
        for peer in peers.binary_aurocs(bench, batch):
            yield duel(work, library(bench, batch), peer)
