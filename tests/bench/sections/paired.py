"""The paired bootstrap of a JSON request, against SciPy's with scikit-learn in this process."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import orjson
from bench import Bench
from client import request, sender
from datasets import Array, multiclass, sigmoid
from measure import Answer, Entrant, Row, contest
from scipy.stats import bootstrap
from sklearn.metrics import average_precision_score, f1_score

Metric = Callable[[Array, Array], float]

RESAMPLES = 1000
# Each side draws resamples of its own, which leaves a standard error uncertain by 2%.
TOLERANCE = 0.15
Z = 1.96


def our_answer(reply: bytes) -> Answer:
    low, high = orjson.loads(reply)["pairs"][0]["tests"][0]["interval"]
    return {"standard error": (high - low) / (2 * Z)}


def ours(
    bench: Bench, field: str, role: str, labels: Array, models: tuple[Array, Array]
) -> Entrant:
    columns = {"labels": labels, role: dict(zip("ab", models, strict=True))}
    body = orjson.dumps(columns, option=orjson.OPT_SERIALIZE_NUMPY)
    message = request(f"/v1/compare?test={field}&fields=pairs.tests", body)
    return Entrant("cutline", sender(bench.server, message), our_answer)


def scipy(metric: Metric, labels: Array, models: tuple[Array, Array]) -> Entrant:
    """With percentiles, since SciPy's default also leaves out each row in turn."""
    call = partial(
        bootstrap,
        (labels, *models),
        lambda truth, a, b: metric(truth, a) - metric(truth, b),
        n_resamples=RESAMPLES,
        batch=50,
        paired=True,
        vectorized=False,
        method="percentile",
        rng=np.random.default_rng(1),
    )
    return Entrant(
        "SciPy + scikit-learn", call, lambda found: {"standard error": found.standard_error}
    )


def f1_at_a_half(labels: Array, scores: Array) -> float:
    return float(f1_score(labels, scores >= 0.5))


def run(bench: Bench) -> Iterator[Row]:
    for full_size in (10_000,) if bench.skip_slow else (10_000, 100_000):
        rows = bench.size(full_size)
        binary, many = sigmoid(rows), multiclass(rows, 10)
        scores = (binary.scores, sigmoid(rows, seed=2).scores)
        noise = np.random.default_rng(5).lognormal(size=many.scores.shape)
        predictions = (many.scores.argmax(axis=1), (many.scores * noise).argmax(axis=1))
        macro_f1 = partial(f1_score, average="macro")
        jobs: list[tuple[str, Metric, str, Array, tuple[Array, Array]]] = [
            ("auprc", average_precision_score, "scores", binary.labels, scores),
            ("metrics.f1", f1_at_a_half, "scores", binary.labels, scores),
            ("averages.macro.f1", macro_f1, "predictions", many.labels, predictions),
        ]
        for field, metric, role, labels, models in jobs:
            if not bench.wants(work := f"Paired bootstrap of {field}, {rows:,} rows"):
                continue
            peer = scipy(metric, labels, models)
            our_call = ours(bench, field, role, labels, models)
            our_time, their_time = contest(work, our_call, peer, tolerance=TOLERANCE)
            yield Row(work, our_time, peer.name, their_time, 30)
