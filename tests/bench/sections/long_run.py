"""A stored run of 90 days, with a batch for each: one day, the daily series, and the next poll."""

import itertools
import statistics
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import safetensors.numpy
import tuned_numpy
from bench import Bench
from client import Connection, answer_of, request
from datasets import sigmoid
from measure import Answer, Entrant, Row, check_agreement, duel, race, time_once
from sklearn.metrics import roc_auc_score

from sections.series import DAYS, aurocs_of

DAY_MS = 86_400_000
START = np.datetime64("2027-01-01", "ms")
SERIES = "/v1/runs/live?step=1d&fields=auroc"
POLLS = 21


def timed_frame(rows_a_day: int) -> pl.DataFrame:
    rows = sigmoid(DAYS * rows_a_day)
    offsets = np.sort(np.random.default_rng(2).integers(0, DAY_MS, (DAYS, rows_a_day)))
    times = START + (offsets + DAY_MS * np.arange(DAYS)[:, None]).ravel()
    return pl.DataFrame({"labels": rows.labels, "scores": rows.scores, "times": times})


def put(path: str, day: pl.DataFrame) -> bytes:
    columns = day.with_columns(pl.col("times").cast(pl.Int64)).to_dict()
    body = safetensors.numpy.save({name: cells.to_numpy() for name, cells in columns.items()})
    return request(f"/v1/runs/{path}", body, "application/octet-stream", "PUT")


def with_pandas(frame: pd.DataFrame) -> Answer:
    days = frame.groupby(frame.times.dt.floor("D"))
    return {str(i): roc_auc_score(day.labels, day.scores) for i, (_, day) in enumerate(days)}


def with_polars(frame: pl.DataFrame) -> Answer:
    dated = frame.with_columns(pl.col("times").dt.date())
    days = sorted(dated.partition_by("times", as_dict=True).items())
    return {
        str(i): tuned_numpy.rank(day["labels"].to_numpy(), day["scores"].to_numpy()).auroc
        for i, (_, day) in enumerate(days)
    }


def with_slices(frame: pl.DataFrame) -> Answer:
    """The rows are in order, so each day is a slice, which costs no copy."""
    edges = frame["times"].search_sorted(pl.Series(START + DAY_MS * np.arange(DAYS + 1)), "left")
    labels, scores = frame["labels"].to_numpy(), frame["scores"].to_numpy()
    return {
        str(i): tuned_numpy.rank(labels[start:end], scores[start:end]).auroc
        for i, (start, end) in enumerate(itertools.pairwise(edges))
    }


def get(link: Connection, path: str) -> bytes:
    return link.send(request(path, method="GET"))


def uncached_series(link: Connection, seeds: Iterator[int]) -> bytes:
    """A new seed changes no number, and keeps the cache from answering."""
    return get(link, f"{SERIES}&seed={next(seeds)}")


def next_poll(link: Connection, last_day: bytes) -> tuple[float, float]:
    """The series after its last batch is sent again, and that day's numbers on their own."""
    polls, days = [], []
    get(link, SERIES)
    for _ in range(POLLS):
        link.send(last_day)
        polls.append(time_once(partial(get, link, SERIES)).seconds)
        days.append(time_once(partial(get, link, "/v1/runs/alone?fields=auroc")).seconds)
    return statistics.median(polls), statistics.median(days)


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(10**5)
    size = f"{DAYS} stored days of {rows:,} rows"
    one_day, series, poll = (
        f"report on one of {size}",
        f"daily AUROC on {size}",
        f"daily AUROC after one more batch, {size}",
    )
    if not any(map(bench.wants, (one_day, series, poll))):
        return

    frame = timed_frame(rows)
    days = list(frame.iter_slices(rows))
    link = Connection(bench.start_server("--data-dir", str(bench.folder / "long")))
    for number, day in enumerate(days):
        link.send(put(f"live/batches/{number}", day))
    link.send(put("alone/batches/0", days[-1]))

    if bench.wants(one_day):
        first, end = (START + DAY_MS * day for day in (DAYS - 1, DAYS))
        ours, theirs = race(
            partial(get, link, f"/v1/runs/live?from={first}&to={end}"),
            partial(get, link, "/v1/runs/alone"),
        )
        check_agreement(one_day, answer_of(ours.result), answer_of(theirs.result), tolerance=0)
        yield Row(one_day, ours.seconds, "that day alone in a run", theirs.seconds, target=1 / 2)

    if bench.wants(series):
        uncached = Entrant("cutline", partial(uncached_series, link, itertools.count()), aurocs_of)
        polars = Entrant("Polars, tuned NumPy, in memory", partial(with_polars, frame))
        yield duel(series, uncached, polars, 2)
        slices = Entrant("the same, on slices of sorted rows", partial(with_slices, frame))
        yield duel(series, uncached, slices, 2)
        pandas = Entrant("pandas, scikit-learn, in memory", partial(with_pandas, frame.to_pandas()))
        yield duel(series, uncached, pandas, 20)

    if bench.wants(poll):
        again, alone = next_poll(link, put(f"live/batches/{DAYS - 1}", days[-1]))
        yield Row(poll, again, "one day alone in a run", alone, target=1 / 2)
