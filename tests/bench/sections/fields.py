"""From Python, only the numbers that the peer gives."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import peers
import tuned_numpy
from bench import Bench
from datasets import (
    COST_RATIO,
    MILLION,
    UNUSUAL,
    USUAL,
    Batch,
    multiclass,
    multilabel,
    unequal_classes,
)
from measure import Answer, Entrant, Row, duel

SHAPES = USUAL | {"sorted": UNUSUAL["sorted"]}
TARGETS = {"sigmoid": 4, "saturated float32": 3, "0.1% positives": 3, "sorted": 3}
MATRICES: tuple[tuple[str, Callable[[int, int], Batch], int, int], ...] = (
    ("multiclass", multiclass, MILLION, 10),
    ("multiclass", multiclass, 50_000, 1000),
    ("unequal classes", unequal_classes, 100_000, 100),
    ("multilabel", multilabel, 100_000, 50),
)


def as_answer(report: Any) -> Answer:
    return {path.rpartition(".")[2]: value for path, value in report.flat().items()}


def ours(batch: Batch, **options: Any) -> Entrant:
    import cutline

    call = partial(cutline.evaluate, batch.labels, batch.scores, **options)
    return Entrant("cutline", call, as_answer)


def three_numbers(bench: Bench, rows: int, shape: str, target: float) -> Iterator[Row]:
    if bench.wants(work := f"Three numbers, {bench.size(rows):,} rows, {shape}"):
        batch = SHAPES[shape](bench.size(rows))
        peer = Entrant("tuned NumPy", partial(tuned_numpy.headline, batch.labels, batch.scores))
        fields = "auroc,auprc,recommended.threshold"
        yield duel(work, ours(batch, fields=fields, cost_ratio=COST_RATIO), peer, target)


def run(bench: Bench) -> Iterator[Row]:
    sys.path.insert(0, str(bench.build / "python"))
    for shape in SHAPES:
        yield from three_numbers(bench, MILLION, shape, TARGETS.get(shape, 2))
    for shape in SHAPES:
        yield from three_numbers(bench, 10**4, shape, 2)
    for name, draw, rows, classes in MATRICES:
        if bench.wants(work := f"Macro AUROC, {name}, {bench.size(rows):,} x {classes:,}"):
            batch = draw(bench.size(rows), classes)
            yield duel(work, ours(batch, fields="auroc"), peers.numpy_macro_auroc(batch), 3)
