"""A daily series from one body with ISO 8601 times, against Python that has the same bytes."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
import orjson
import pandas as pd
import polars as pl
import tuned_numpy
from bench import Bench
from client import request, sender
from datasets import MILLION, sigmoid
from measure import Answer, Entrant, Row, duel
from sklearn.metrics import roc_auc_score

DAYS = 90


def timed_rows(rows: int, *, in_order: bool) -> bytes:
    batch = sigmoid(rows)
    offsets = np.random.default_rng(2).integers(0, DAYS * 86_400_000, rows)
    times = np.datetime64("2027-01-01", "ms") + (np.sort(offsets) if in_order else offsets)
    frame = pl.DataFrame({"label": batch.labels, "score": batch.scores, "times": times})
    return frame.write_csv().encode()


def with_pandas(body: bytes) -> Answer:
    frame = pd.read_csv(io.BytesIO(body), parse_dates=["times"], date_format="ISO8601")
    days = frame.groupby(frame.times.dt.floor("D"))
    return {str(i): roc_auc_score(day.label, day.score) for i, (_, day) in enumerate(days)}


def with_polars(body: bytes) -> Answer:
    schema = pl.Schema({"label": pl.UInt8(), "score": pl.Float64(), "times": pl.Datetime("ms")})
    frame = pl.read_csv(body, schema=schema).with_columns(pl.col("times").dt.date())
    days = sorted(frame.partition_by("times", as_dict=True).items())
    return {
        str(i): tuned_numpy.rank(day["label"].to_numpy(), day["score"].to_numpy()).auroc
        for i, (_, day) in enumerate(days)
    }


def aurocs_of(reply: bytes) -> Answer:
    return {str(i): value for i, value in enumerate(orjson.loads(reply)["series"]["auroc"])}


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION)
    for order in ("in order", "shuffled"):
        if not bench.wants(work := f"AUROC on {DAYS} days, {rows:,} CSV rows {order}"):
            continue
        body = timed_rows(rows, in_order=order == "in order")
        message = request("/v1/evaluate?step=1d&fields=auroc", body, "text/csv")
        ours = Entrant("cutline", sender(bench.server, message), aurocs_of)
        yield duel(work, ours, Entrant("Polars, tuned NumPy", partial(with_polars, body)), 2)
        yield duel(work, ours, Entrant("pandas, scikit-learn", partial(with_pandas, body)), 2)
