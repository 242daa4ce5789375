"""Seeded synthetic predictions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

COST_RATIO = 10
MILLION = 10**6
SIZES = (100, 10**4, MILLION, 10**7)


@dataclass(frozen=True)
class Batch:
    labels: Array
    scores: Array
    weights: Array | None = None
    groups: Array | None = None

    def columns(self) -> dict[str, Array]:
        return {name: column for name, column in vars(self).items() if column is not None}


def logits(rows: int, positive_share: float = 0.3, seed: int = 1) -> Batch:
    """Two normal classes, with an AUROC near 0.85. The labels do not depend on `seed`."""
    labels = np.zeros(rows, np.uint8)
    labels[: max(2, round(rows * positive_share))] = 1
    np.random.default_rng(0).shuffle(labels)
    return Batch(labels, np.random.default_rng(seed).normal(1.5 * labels - 1.0))


def sigmoid(rows: int, positive_share: float = 0.3, seed: int = 1, gain: float = 1) -> Batch:
    batch = logits(rows, positive_share, seed)
    return replace(batch, scores=1 / (1 + np.exp(-gain * batch.scores)))


def rescored(batch: Batch, change: Callable[[Array], Array]) -> Batch:
    return replace(batch, scores=change(batch.scores))


def float32(batch: Batch) -> Batch:
    return rescored(batch, lambda scores: scores.astype(np.float32))


def in_order(batch: Batch) -> Batch:
    order = np.argsort(batch.scores)
    return Batch(batch.labels[order], batch.scores[order])


def weighted(batch: Batch) -> Batch:
    return replace(batch, weights=np.random.default_rng(2).lognormal(size=len(batch.labels)))


def grouped(batch: Batch, count: int) -> Batch:
    groups = np.random.default_rng(3).integers(count, size=len(batch.labels), dtype=np.uint32)
    return replace(batch, groups=groups)


def softmax_rows(random: np.random.Generator, labels: Array, classes: int) -> Batch:
    """In float32, as a network gives them."""
    rows = len(labels)
    scores = random.standard_normal((rows, classes), dtype=np.float32)
    scores[np.arange(rows), labels] += 2
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return Batch(labels, scores)


def multiclass(rows: int, classes: int) -> Batch:
    random = np.random.default_rng(4)
    return softmax_rows(random, random.permutation(rows) % classes, classes)


def unequal_classes(rows: int, classes: int) -> Batch:
    """Class k has a share in proportion to 1 / k."""
    random = np.random.default_rng(4)
    shares = 1 / np.arange(1, classes + 1)
    labels = random.choice(classes, rows, p=shares / shares.sum())
    labels[:classes] = np.arange(classes)
    return softmax_rows(random, labels, classes)


def multilabel(rows: int, classes: int) -> Batch:
    flat = float32(sigmoid(rows * classes, 0.1))
    return Batch(flat.labels.reshape(rows, classes), flat.scores.reshape(rows, classes))


# What classifiers usually give.
USUAL: dict[str, Callable[[int], Batch]] = {
    "sigmoid": sigmoid,
    "saturated float32": lambda rows: float32(sigmoid(rows, gain=12)),
    "logits": logits,
    "heavy ties": lambda rows: rescored(sigmoid(rows), lambda scores: scores.round(2)),
    "0.1% positives": lambda rows: sigmoid(rows, 0.001),
}

# What might find a cliff.
UNUSUAL: dict[str, Callable[[int], Batch]] = {
    "weights": lambda rows: weighted(sigmoid(rows)),
    "sorted": lambda rows: in_order(sigmoid(rows)),
    "all equal": lambda rows: rescored(sigmoid(rows), lambda scores: np.full_like(scores, 0.25)),
    "0.01% positives": lambda rows: sigmoid(rows, 0.0001),
    "half zeros": lambda rows: rescored(logits(rows), lambda scores: np.maximum(scores + 0.5, 0)),
    "300 decades": lambda rows: rescored(logits(rows), lambda scores: np.exp(50 * scores)),
    "narrow band": lambda rows: rescored(logits(rows), lambda scores: 0.5 + 1e-10 * scores),
}
