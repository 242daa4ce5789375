"""The Python package: in process, through its client, on small batches, and its import."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from bench import Bench
from datasets import COST_RATIO, MILLION, Array, sigmoid
from measure import Answer, Entrant, Row, contest, duel, race
from sklearn import metrics
from sklearn.calibration import calibration_curve

IN_PROCESS_TARGET, CLIENT_TARGET, SMALL_TARGET = 50, 20, 20
MASK_SHAPE, MASK_CLASSES = (8, 512, 512), 21


def scikit_learn_report(labels: Array, scores: Array) -> Answer:
    """The numbers of the usual report, each by the function that scikit-learn has for it."""
    fpr, tpr, _ = metrics.roc_curve(labels, scores)
    metrics.precision_recall_curve(labels, scores)
    calibration_curve(labels, scores, n_bins=10)
    (_, fp), (fn, tp) = metrics.confusion_matrix(labels, scores >= 0.5)
    positives = tp + fn
    costs = COST_RATIO * positives * (1 - tpr) + (len(labels) - positives) * fpr
    return {
        "auroc": metrics.auc(fpr, tpr),
        "auprc": metrics.average_precision_score(labels, scores),
        "log_loss": metrics.log_loss(labels, scores),
        "brier": metrics.brier_score_loss(labels, scores),
        "metrics.f1": 2 * tp / (2 * tp + fp + fn),
        "recommended.cost": np.rint(costs.min()),
    }


def flat(report: Any) -> Answer:
    return dict(report.flat())


def auroc(value: float) -> Answer:
    return {"auroc": value}


def importing(module: str, folder: str) -> Callable[[], object]:
    command = [sys.executable, "-c", f"import {module}"]
    return partial(subprocess.run, command, check=True, env=os.environ | {"PYTHONPATH": folder})


def whole_reports(bench: Bench) -> Iterator[Row]:
    import cutline

    batch = sigmoid(bench.size(MILLION))
    labels, scores = batch.labels.astype(np.int64), batch.scores
    if not bench.wants(work := f"Python, {len(labels):,} rows, the whole report"):
        return
    client = cutline.Client(bench.server.url)
    peer = Entrant("scikit-learn", partial(scikit_learn_report, labels, scores))
    ours = (
        Entrant("cutline", partial(evaluate, labels, scores, cost_ratio=COST_RATIO), flat)
        for evaluate in (cutline.evaluate, client.evaluate)
    )
    in_process, sent, theirs = contest(work, *ours, peer)
    yield Row(f"{work}, in process", in_process, peer.name, theirs, IN_PROCESS_TARGET)
    yield Row(f"{work}, by the client", sent, peer.name, theirs, CLIENT_TARGET)


def masks(bench: Bench) -> Iterator[Row]:
    import cutline

    shape = (1, 64, 64) if bench.smoke else MASK_SHAPE
    if not bench.wants(work := f"Python, {shape[0]} masks of {shape[1]} × {shape[2]}, accumulated"):
        return
    random = np.random.default_rng(5)
    truth = random.integers(MASK_CLASSES, size=shape)
    predicted = np.where(random.random(shape) < 0.8, truth, 0)

    def accumulate() -> Any:
        seen = cutline.Accumulator()
        seen.update(truth, predictions=predicted)
        return seen.compute(fields="metrics.accuracy")

    def count() -> Answer:
        pairs = np.bincount((truth * MASK_CLASSES + predicted).ravel(), minlength=MASK_CLASSES**2)
        return {"metrics.accuracy": pairs[:: MASK_CLASSES + 1].sum() / truth.size}

    yield duel(work, Entrant("cutline", accumulate, flat), Entrant("NumPy's bincount", count))


def run(bench: Bench) -> Iterator[Row]:
    folder = str(bench.build / "python")
    sys.path.insert(0, folder)
    import cutline

    yield from whole_reports(bench)
    yield from masks(bench)
    if bench.wants(work := "Python, 100 rows, fields=auroc"):
        columns = sigmoid(100).columns().values()
        ours = Entrant("cutline", partial(cutline.evaluate, *columns, fields="auroc"), flat)
        peer = Entrant("roc_auc_score", partial(metrics.roc_auc_score, *columns), auroc)
        yield duel(work, ours, peer, SMALL_TARGET)
    if bench.wants(work := "Python, starting and importing"):
        mine, theirs = race(importing("cutline", folder), importing("numpy", folder))
        yield Row(work, mine.seconds, "NumPy", theirs.seconds, 1)
