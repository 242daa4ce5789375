"""Drift between two stored runs, against Python that has the same rows in memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import orjson
import safetensors.numpy
from bench import Bench
from client import request, sender
from datasets import MILLION, Batch, sigmoid
from measure import Answer, Entrant, Row, duel
from scipy.stats import ks_2samp


def with_scipy(old: Batch, new: Batch) -> Answer:
    deciles = -np.quantile(-old.scores, np.arange(1, 10) / 10, method="inverted_cdf")
    edges = np.array([-np.inf, *np.unique(deciles), np.inf])
    expected, actual = (
        np.maximum(np.histogram(rows.scores, edges)[0] / len(rows.scores), 1e-4)
        for rows in (old, new)
    )
    return {
        "psi": float(((actual - expected) * np.log(actual / expected)).sum()),
        "ks": float(ks_2samp(old.scores, new.scores, method="asymp").statistic),
    }


def distances_of(reply: bytes) -> Answer:
    return dict(orjson.loads(reply)["drift"])


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION)
    if not bench.wants(work := f"PSI and KS between two runs of {rows:,} rows"):
        return
    old = sigmoid(rows)
    new = Batch(old.labels, old.scores**1.1)
    service = bench.start_server("--data-dir", str(bench.folder / "drift"))
    for name, batch in (("old", old), ("new", new)):
        body = safetensors.numpy.save(batch.columns())
        sender(service, request(f"/v1/runs/{name}/batches", body, "application/octet-stream"))()
    asked = request("/v1/runs/new?reference=old&fields=drift.psi,drift.ks", method="GET")
    ours = Entrant("cutline", sender(service, asked), distances_of)
    yield duel(work, ours, Entrant("NumPy, SciPy", partial(with_scipy, old, new)), 2)
