"""Prints scikit_learn.txt: synthetic batches, each with scikit-learn's answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from sklearn import metrics
from sklearn.calibration import calibration_curve

Array = NDArray[Any]
Lines = Iterator[tuple[str, ArrayLike]]

ROWS, CLASSES, BETA, TOP_K = 48, 4, 2, 2
AVERAGES = ("macro", "micro", "weighted")


def rates(labels: Array, calls: Array, weights: Array | None) -> Lines:
    yield "metrics.accuracy", metrics.accuracy_score(labels, calls, sample_weight=weights)
    for average in (None, *AVERAGES):
        common = {"average": average, "sample_weight": weights}
        by_name = {
            "precision": metrics.precision_score(labels, calls, **common),
            "recall": metrics.recall_score(labels, calls, **common),
            "f1": metrics.f1_score(labels, calls, **common),
            "f_beta": metrics.fbeta_score(labels, calls, beta=BETA, **common),
        }
        for name, values in by_name.items():
            if average:
                yield f"{average}.{name}", values
            else:
                yield from ((f"classes.{k}.metrics.{name}", v) for k, v in enumerate(values))


def agreement(labels: Array, calls: Array, weights: Array | None) -> Lines:
    for path, metric in {
        "metrics.balanced_accuracy": metrics.balanced_accuracy_score,
        "metrics.mcc": metrics.matthews_corrcoef,
        "metrics.kappa": metrics.cohen_kappa_score,
        "confusion": metrics.confusion_matrix,
    }.items():
        yield path, metric(labels, calls, sample_weight=weights)
    shares = metrics.confusion_matrix(labels, calls, sample_weight=weights, normalize="true")
    yield "confusion_normalized", shares


def losses(labels: Array, scores: Array, weights: Array | None) -> Lines:
    yield "log_loss", metrics.log_loss(labels, scores, sample_weight=weights)
    yield "brier", metrics.brier_score_loss(labels, scores, sample_weight=weights)


def areas(marks: Array, scores: Array, weights: Array | None) -> Lines:
    for name, area in (
        ("auroc", metrics.roc_auc_score),
        ("auprc", metrics.average_precision_score),
    ):
        for average in AVERAGES:
            yield f"{average}.{name}", area(marks, scores, average=average, sample_weight=weights)
        for k, value in enumerate(area(marks, scores, average=None, sample_weight=weights)):
            yield f"classes.{k}.{name}", value


def binary(random: np.random.Generator, weights: Array | None) -> Lines:
    labels = (random.random(ROWS) < 0.35).astype(int)
    scores = np.clip(random.normal(0.35 + 0.3 * labels, 0.27), 0, 1).round(2)
    calls = (scores >= 0.5).astype(int)
    yield from (("given.labels", labels), ("given.scores", scores))
    yield from rates(labels, calls, weights)
    yield from agreement(labels, calls, weights)
    yield from losses(labels, scores, weights)
    yield "auroc", metrics.roc_auc_score(labels, scores, sample_weight=weights)
    yield "auprc", metrics.average_precision_score(labels, scores, sample_weight=weights)

    fpr, tpr, _ = metrics.roc_curve(labels, scores, sample_weight=weights, drop_intermediate=False)
    yield from (("curves.roc.x", fpr), ("curves.roc.y", tpr))
    precision, recall, cuts = metrics.precision_recall_curve(labels, scores, sample_weight=weights)
    yield "auprc_trapezoid", metrics.auc(recall, precision)
    yield from (("curves.pr.x", recall[-2::-1]), ("curves.pr.y", precision[-2::-1]))
    yield "curves.pr.threshold", cuts[::-1]
    if weights is None:
        positive_rate, mean_score = calibration_curve(labels, scores, n_bins=10)
        yield "curves.calibration.positive_rate", positive_rate
        yield "curves.calibration.mean_score", mean_score


def multiclass(random: np.random.Generator, weights: Array | None) -> Lines:
    labels = random.choice(CLASSES, ROWS, p=[0.4, 0.3, 0.2, 0.1])
    marks = np.eye(CLASSES, dtype=int)[labels]
    scores = random.multinomial(1024, [random.dirichlet(1 + row) for row in marks]) / 1024
    calls = scores.argmax(axis=1)
    yield from (("given.task", 1), ("given.top_k", TOP_K))
    yield from (("given.labels", labels), ("given.scores", scores))
    yield from rates(labels, calls, weights)
    yield from agreement(labels, calls, weights)
    yield from losses(labels, scores, weights)
    yield from areas(marks, scores, weights)
    in_top = metrics.top_k_accuracy_score(labels, scores, k=TOP_K, sample_weight=weights)
    yield "top_k_accuracy", in_top
    if weights is None:
        yield "auroc_ovo", metrics.roc_auc_score(labels, scores, multi_class="ovo")


def multilabel(random: np.random.Generator, weights: Array | None) -> Lines:
    labels = (random.random((ROWS, CLASSES)) < [0.8, 0.6, 0.4, 0.2]).astype(int)
    scores = np.clip(random.normal(0.35 + 0.3 * labels, 0.27), 0, 1).round(1)
    calls = (scores >= 0.5).astype(int)
    yield from (("given.task", 2), ("given.labels", labels), ("given.scores", scores))
    yield from rates(labels, calls, weights)
    yield from areas(labels, scores, weights)
    yield "hamming_loss", metrics.hamming_loss(labels, calls, sample_weight=weights)
    yield (
        "jaccard",
        metrics.jaccard_score(
            labels, calls, average="samples", sample_weight=weights, zero_division=1
        ),
    )


def print_line(name: str, values: ArrayLike) -> None:
    numbers = [repr(float(value)).removesuffix(".0") for value in np.ravel(values)]
    print(name, len(numbers), *numbers)


def main() -> None:
    print(f"# Written by scikit_learn.py with scikit-learn {sklearn.__version__}.")
    random = np.random.default_rng(7)
    for task in (binary, multiclass, multilabel):
        for weights in (None, (0.1 + random.exponential(size=ROWS)).round(2)):
            print(f"\ncase {task.__name__}{'' if weights is None else '_weighted'}")
            print_line("given.rows", ROWS)
            print_line("given.beta", BETA)
            if weights is not None:
                print_line("given.weights", weights)
            for name, values in task(random, weights):
                print_line(name, values)


if __name__ == "__main__":
    main()
