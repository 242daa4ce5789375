"""Operating points, extra curves and calibration, against our default report and scikit-learn."""

from collections.abc import Iterator

import numpy as np
from bench import Bench
from datasets import MILLION, Batch, multiclass, rescored, sigmoid, weighted
from measure import Entrant, Row, contest, duel
from scipy.special import logit
from shim import Extra, library
from sklearn.linear_model import LogisticRegression

AS_LONG_AGAIN = 1 / 2


def against_default(bench: Bench, name: str, batch: Batch, extra: Extra) -> Iterator[Row]:
    if bench.wants(work := f"Extras, {len(batch.labels):,} rows, {name}"):
        default = library(bench, batch)
        own = rescored(batch, np.negative) if extra == Extra.LOWER else batch
        peer = Entrant(
            "default report", default.call, lambda done: {"auroc": default.read(done)["auroc"]}
        )
        yield duel(work, library(bench, own, extras=extra), peer, AS_LONG_AGAIN)


def logistic_fit(bench: Bench, batch: Batch) -> Iterator[Row]:
    if not bench.wants(work := f"Extras, {len(batch.labels):,} rows, the logistic fit"):
        return

    def fit() -> dict[str, float]:
        model = LogisticRegression(C=np.inf).fit(logit(batch.scores)[:, None], batch.labels)
        return {"slope": model.coef_[0, 0]}

    ours = library(bench, batch, extras=Extra.CALIBRATION | Extra.ALONE)
    # scikit-learn's default solver stops this far from the optimum.
    our_time, their_time = contest(work, ours, Entrant("scikit-learn", fit), tolerance=1e-2)
    yield Row(work, our_time, "scikit-learn", their_time, 10)


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(MILLION)
    batch = sigmoid(rows)
    for name, extra in (
        ("six points", Extra.POINTS),
        ("KS, Gini, EER and a partial area", Extra.SEPARATION),
        ("gains", Extra.GAINS),
        ("net benefit", Extra.NET_BENEFIT),
        ("histogram", Extra.HISTOGRAM),
        ("isotonic curve", Extra.ISOTONIC),
        ("direction=lower", Extra.LOWER),
    ):
        yield from against_default(bench, name, batch, extra)
    curves = Extra.GAINS | Extra.NET_BENEFIT | Extra.HISTOGRAM | Extra.ISOTONIC
    passes = curves | Extra.POINTS | Extra.SEPARATION
    yield from against_default(bench, "points and all curves, weights", weighted(batch), passes)
    yield from against_default(bench, "top label of 10", multiclass(rows, 10), Extra.TOP_LABEL)
    yield from logistic_fit(bench, batch)
