"""The fastest exact NumPy that we know how to write. It checks nothing about its input."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import COST_RATIO, Array
from measure import Answer

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Spares each temporary array the page faults of fresh memory."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_TRIM_THRESHOLD, 1 << 30)
    mallopt(M_MMAP_THRESHOLD, 32 << 20)


@dataclass(frozen=True)
class Ranking:
    positives: Array  # their scores, ascending
    below: Array  # how many negatives each one beats
    tied_pairs: int
    negatives: int

    @property
    def auroc(self) -> float:
        pairs = len(self.positives) * self.negatives
        return (int(self.below.sum()) + self.tied_pairs / 2) / pairs


def rank_by_class(labels: Array, scores: Array) -> Ranking:
    """Sorts each class's bare scores, and looks the positives up among the negatives."""
    is_positive = labels.view(bool)
    positives, negatives = scores.compress(is_positive), scores.compress(~is_positive)
    positives.sort()
    negatives.sort()
    below = negatives.searchsorted(positives)
    tied = np.flatnonzero(negatives.take(below, mode="clip") == positives)
    tied_pairs = (negatives.searchsorted(positives[tied], "right") - below[tied]).sum()
    return Ranking(positives, below, int(tied_pairs), len(negatives))


def rank_packed(labels: Array, scores: Array) -> Ranking:
    """Sorts once, with the label packed into the room left by the sign. No score is negative."""
    keys = scores.view(f"u{scores.itemsize}") << 1
    keys |= labels ^ 1
    keys.sort()
    places = np.flatnonzero((keys.astype(np.uint8) & 1) == 0)
    positives = keys[places]
    ends = np.flatnonzero(keys.take(places + 1, mode="clip") == positives + 1)
    tied, middles = positives[ends], places[ends] + 1
    tied_pairs = (middles - keys.searchsorted(tied)) @ (
        keys.searchsorted(tied + 1, "right") - middles
    )
    places -= np.arange(len(places))
    positives >>= 1
    return Ranking(positives.view(scores.dtype), places, int(tied_pairs), len(keys) - len(places))


def rank(labels: Array, scores: Array) -> Ranking:
    return (rank_packed if scores.min() >= 0 else rank_by_class)(labels, scores)


def argsort_auroc(labels: Array, scores: Array, weights: Array | None = None) -> float:
    """The usual way, and the only one here that carries weights."""
    order = scores.argsort()
    ordered, hits = scores[order], labels[order]
    ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]), len(order) - 1)
    if weights is None:
        found = hits.cumsum(dtype=np.int64)[ends]
        alarms = ends + 1 - found
    else:
        mass = weights[order]
        found = (mass * hits).cumsum()[ends]
        alarms = mass.cumsum()[ends] - found
    pairs = found[0] * alarms[0] + np.diff(found) @ (alarms[1:] + alarms[:-1])
    return float(pairs / (2 * found[-1] * alarms[-1]))


def headline(labels: Array, scores: Array) -> Answer:
    """AUROC, AUPRC and the least-cost threshold, unless that is to call nobody."""
    ranking = rank(labels, scores)
    positives, count = ranking.positives, len(ranking.positives)
    missed = np.flatnonzero(np.append(True, positives[1:] != positives[:-1]))
    tp, fp = count - missed, ranking.negatives - ranking.below[missed]
    auprc = float((np.diff(missed, append=count) * (tp / (tp + fp))).sum()) / count
    answer = {"auroc": ranking.auroc, "auprc": auprc}
    costs = COST_RATIO * missed + fp
    best = len(costs) - 1 - costs[::-1].argmin()
    if costs[best] < COST_RATIO * count:
        answer["threshold"] = float(positives[missed[best]])
    return answer


def whole_curves(labels: Array, scores: Array) -> dict[str, Any]:
    """ROC and PR at every distinct score, as our reply lays them out. No score is negative."""
    keys = scores.view(np.uint64) << 1
    keys |= labels
    keys.sort()
    keys = keys[::-1]
    ordered = (keys >> 1).view(np.float64)
    ends = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
    found = (keys & 1).cumsum().view(np.int64)[ends]
    called = ends + 1
    alarms = called - found
    threshold = np.append(np.nextafter(ordered[0], np.inf), ordered[ends])
    fpr, tpr = np.append(0, alarms / alarms[-1]), np.append(0, found / found[-1])
    roc = {"threshold": threshold, "fpr": fpr, "tpr": tpr}
    pr = {"threshold": threshold[1:], "recall": tpr[1:], "precision": found / called}
    return {"curves": {"roc": roc, "pr": pr}}
