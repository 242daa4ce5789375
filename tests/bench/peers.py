"""Other libraries' exact AUROC, with their inputs converted in advance."""

import polars as pl
import polars_ds
import rapidstats
import scors
import tuned_numpy
from bench import Bench
from datasets import MILLION, Batch
from measure import Answer, Entrant
from sklearn.metrics import roc_auc_score


def as_auroc(value: float) -> Answer:
    return {"auroc": float(value)}


def numpy_aurocs(batch: Batch) -> list[Entrant]:
    labels, scores, weights = batch.labels, batch.scores, batch.weights
    calls = {"NumPy, argsort": lambda: tuned_numpy.argsort_auroc(labels, scores, weights)}
    if weights is None:
        calls["NumPy, a sort per class"] = lambda: tuned_numpy.rank_by_class(labels, scores).auroc
        if scores.min() >= 0:
            calls["NumPy, packed keys"] = lambda: tuned_numpy.rank_packed(labels, scores).auroc
    return [Entrant(name, call, as_auroc) for name, call in calls.items()]


def binary_aurocs(bench: Bench, batch: Batch) -> list[Entrant]:
    # The others have lost to NumPy by a million rows, and would take seconds each beyond that.
    if bench.skip_slow or len(batch.labels) > MILLION:
        return numpy_aurocs(batch)
    labels, scores, weights = batch.labels, batch.scores, batch.weights
    frame = pl.DataFrame(batch.columns())
    columns = frame.get_columns()
    calls = {
        "scors": lambda: scors.roc_auc(labels, scores, weights),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(*columns),
    }
    if weights is None:
        query = polars_ds.query_roc_auc("labels", "scores")
        calls["polars-ds"] = lambda: frame.select(query).item()
    return numpy_aurocs(batch) + [Entrant(name, call, as_auroc) for name, call in calls.items()]


def scikit_learn_auroc(batch: Batch) -> Entrant:
    """The macro average over classes, each against the rest."""
    return Entrant(
        "scikit-learn, AUROC alone",
        lambda: roc_auc_score(batch.labels, batch.scores, multi_class="ovr"),
        as_auroc,
    )


def numpy_macro_auroc(batch: Batch) -> Entrant:
    def macro_auroc() -> float:
        marks = batch.labels.T.copy()
        columns = batch.scores.T.copy()
        return sum(
            tuned_numpy.rank(marks[k] if marks.ndim == 2 else (marks == k).view("u1"), column).auroc
            for k, column in enumerate(columns)
        ) / len(columns)

    return Entrant("NumPy, AUROC alone", macro_auroc, as_auroc)
