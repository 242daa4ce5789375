"""The bootstrap and the paired test, from the library."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from bench import Bench
from datasets import MILLION, Array, Batch, sigmoid, weighted
from measure import Entrant, Row, check_agreement, contest, race
from rapidstats._bootstrap import Bootstrap
from shim import library

SCRIPT = Path(__file__).parents[1] / "proc.R"
RESAMPLES = 1000
# The peers resample AUROC alone. We resample the PR areas, the F-scores and the threshold, and
# take AUROC's interval from DeLong, so the two intervals agree only this closely.
INTERVAL_TOLERANCE = 0.01


def against_proc(
    bench: Bench, work: str, ours: Entrant, job: str, batch: Batch, rival: Array, target: float
) -> Row:
    path = bench.folder / "columns"
    np.concatenate([batch.labels, batch.scores, rival]).tofile(path)
    command = ["Rscript", str(SCRIPT), job, str(path), str(len(rival))]
    seconds, *figures = map(float, subprocess.check_output(command).split())
    names, tolerance = (["z"], 1e-9) if job == "paired" else (["low", "high"], INTERVAL_TOLERANCE)
    (timing,) = race(ours.call)
    theirs = dict(zip(names, figures, strict=True))
    check_agreement(work, ours.read(timing.result), theirs, tolerance)
    return Row(work, timing.seconds, "pROC", seconds, target)


def rapidstats_bootstrap(batch: Batch) -> Entrant:
    """With its default sampling. Poisson sampling is no faster, and can crash the process."""
    bootstrap = Bootstrap(RESAMPLES, seed=1)
    return Entrant(
        "rapidstats",
        partial(bootstrap.roc_auc, batch.labels, batch.scores, batch.weights),
        lambda interval: {"low": interval[0], "high": interval[2]},
    )


def bootstrap(bench: Bench, batch: Batch, target: float | None) -> Iterator[Row]:
    kind = "rows" if batch.weights is None else "weighted rows"
    if not bench.wants(work := f"{RESAMPLES:,} resamples of {len(batch.labels):,} {kind}"):
        return
    ours = library(bench, batch, bootstrap=RESAMPLES)
    peer = rapidstats_bootstrap(batch)
    our_time, their_time = contest(work, ours, peer, tolerance=INTERVAL_TOLERANCE)
    yield Row(work, our_time, peer.name, their_time, target)
    if batch.weights is None and not bench.skip_slow:
        yield against_proc(bench, work, ours, "bootstrap", batch, batch.scores, 30)


def run(bench: Bench) -> Iterator[Row]:
    batch = sigmoid(bench.size(10_000))
    yield from bootstrap(bench, batch, 2)
    yield from bootstrap(bench, weighted(batch), None)

    rows = bench.size(MILLION)
    if bench.wants(work := f"Paired test, {rows:,} rows"):
        batch, rival = sigmoid(rows), sigmoid(rows, seed=2).scores
        yield against_proc(bench, work, library(bench, batch, rival), "paired", batch, rival, 20)
