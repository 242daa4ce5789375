"""Whole reports on many classes, labels and groups."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import peers
from bench import Bench
from bodies import TENSORS, json_columns, tensors
from datasets import MILLION, Batch, grouped, multiclass, multilabel, sigmoid, unequal_classes
from measure import Entrant, Row, contest
from services import post
from shim import library


def over_http_as_tensors(bench: Bench, batch: Batch) -> Entrant:
    return post(bench.server, tensors(batch), TENSORS)


def over_http_as_json(bench: Bench, batch: Batch) -> Entrant:
    return post(bench.server, json_columns(batch))


@dataclass(frozen=True)
class Case:
    name: str
    ours: Callable[[Bench, Batch], Entrant]
    draw: Callable[[int, int], Batch]
    rows: int
    classes: int
    target: float | None = None  # against scikit-learn
    numpy_target: float | None = None


CASES = (
    Case("Library, multiclass", library, multiclass, 50_000, 1000, target=15, numpy_target=1),
    Case("Library, multiclass", library, multiclass, MILLION, 10, numpy_target=1),
    Case("Library, unequal classes", library, unequal_classes, 100_000, 100, numpy_target=1),
    Case("Library, multiclass", library, multiclass, 1000, 3),
    Case("Library, multilabel", library, multilabel, 100_000, 50, numpy_target=1),
    Case("Tensors over HTTP, multiclass", over_http_as_tensors, multiclass, 20_000, 200, target=10),
    Case("Tensors over HTTP, multilabel", over_http_as_tensors, multilabel, 100_000, 50),
    Case("JSON over HTTP, multiclass", over_http_as_json, multiclass, 100_000, 10),
)


def many_classes(bench: Bench, case: Case) -> Iterator[Row]:
    rows = bench.size(case.rows)
    if not bench.wants(work := f"{case.name}, {rows:,} x {case.classes:,}"):
        return
    batch = case.draw(rows, case.classes)
    rivals = [(peers.numpy_macro_auroc(batch), case.numpy_target)]
    if not bench.skip_slow:
        rivals.append((peers.scikit_learn_auroc(batch), case.target))
    ours, *times = contest(work, case.ours(bench, batch), *(peer for peer, _ in rivals))
    for (peer, target), theirs in zip(rivals, times, strict=True):
        yield Row(work, ours, peer.name, theirs, target)


def many_groups(bench: Bench, count: int, target: float | None) -> Iterator[Row]:
    rows = bench.size(MILLION)
    if not bench.wants(work := f"Library, {rows:,} rows in {count:,} groups, no curves"):
        return
    batch = sigmoid(rows)
    ours, whole = contest(
        work,
        library(bench, grouped(batch, count), max_points=0),
        library(bench, batch, max_points=0),
    )
    yield Row(work, ours, "cutline, with no groups", whole, target)


def run(bench: Bench) -> Iterator[Row]:
    for case in CASES:
        yield from many_classes(bench, case)
    for count, target in ((5, None), (1000, 1 / 3), (10_000, 1 / 3)):
        yield from many_groups(bench, count, target)
