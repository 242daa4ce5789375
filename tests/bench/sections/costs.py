"""Costs in money, the band for review and the cost matrix, against our default report."""

import math
from collections.abc import Iterator

import numpy as np
from bench import Bench
from datasets import MILLION, Array, Batch, multiclass, sigmoid
from measure import Entrant, Row, duel
from shim import library

AS_LONG_AGAIN = 1 / 2


def against_default(
    bench: Bench, name: str, batch: Batch, costs: dict[str, Array], options: dict[str, float]
) -> Iterator[Row]:
    if bench.wants(work := f"Costs, {len(batch.labels):,} rows, {name}"):
        ours, default = library(bench, batch, None, costs, **options), library(bench, batch)
        # Only the areas are the same under other costs.
        peer = Entrant(
            "default report", default.call, lambda done: {"auroc": default.read(done)["auroc"]}
        )
        yield duel(work, ours, peer, AS_LONG_AGAIN)


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION)
    random = np.random.default_rng(2)
    amounts, fees = random.lognormal(3, 1, rows), random.uniform(1, 9, rows)
    batch, rare = sigmoid(rows), sigmoid(rows, 0.02)
    money = {"cost_ratio": 1.0, "miss_cost": math.nan, "false_alarm_cost": 5.0, "hit_cost": 5.0}
    by_row = money | {"false_alarm_cost": math.nan, "hit_cost": math.nan}
    column = {"miss_costs": amounts}
    columns = column | {"false_alarm_costs": fees, "hit_costs": fees}

    yield from against_default(bench, "three numbers", batch, {}, money | {"miss_cost": 50})
    yield from against_default(bench, "a column of misses, 2% positive", rare, column, money)
    yield from against_default(bench, "a column of misses, 30% positive", batch, column, money)
    yield from against_default(bench, "three columns", batch, columns, by_row)
    yield from against_default(bench, "a band", batch, {}, {"review_cost": 0.3})
    yield from against_default(
        bench, "a band of 5%", batch, {}, {"review_cost": 0.3, "max_review_rate": 0.05}
    )
    matrix = np.abs(np.subtract.outer(np.arange(10.0), np.arange(10.0)))
    yield from against_default(
        bench, "a matrix of 10 classes", multiclass(rows, 10), {"cost_matrix": matrix}, {}
    )
