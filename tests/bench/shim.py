"""Calls the library in this process, through shim.c."""

import ctypes as c
import math
from enum import IntFlag, auto
from functools import cache
from pathlib import Path

import numpy as np
from bench import Bench
from datasets import COST_RATIO, Array, Batch
from measure import Answer, Entrant
from tuned_numpy import keep_freed_memory

ALL_POINTS = c.c_size_t(-1).value
COST_ARRAYS = ("miss_costs", "false_alarm_costs", "hit_costs", "cost_matrix")
COSTS = ("miss_cost", "false_alarm_cost", "hit_cost", "review_cost", "max_review_rate")
DEFAULTS = {
    "cost_ratio": COST_RATIO,
    "confidence": math.nan,
    "min_precision": math.nan,
    "max_points": 256,
    "class_curves": True,
    "threaded": True,
    **dict.fromkeys(COSTS, math.nan),
}
COLUMNS = ("labels", "predictions", "scores", "scores_f32", "weights", "counts", "groups")
FIGURES = ("auroc", "auprc", "threshold", "cost", "low", "high", "z", "slope", "peak_bytes")


class Extra(IntFlag):
    """What a call adds to the default report, or with ALONE computes in its place."""

    SEPARATION = auto()
    GAINS = auto()
    NET_BENEFIT = auto()
    HISTOGRAM = auto()
    ISOTONIC = auto()
    CALIBRATION = auto()
    TOP_LABEL = auto()
    POINTS = auto()
    LOWER = auto()
    ALONE = auto()


class Call(c.Structure):
    _fields_ = (
        ("task", c.c_int),
        *((name, c.c_size_t) for name in ("rows", "classes")),
        *((name, c.c_void_p) for name in COLUMNS),
        ("group_count", c.c_size_t),
        *((name, c.c_void_p) for name in COST_ARRAYS),
        ("rival_scores", c.c_void_p),
        *((name, c.c_double) for name in ("cost_ratio", "confidence", "min_precision")),
        *((name, c.c_double) for name in COSTS),
        *((name, c.c_size_t) for name in ("max_points", "bootstrap", "extras")),
        *((name, c.c_bool) for name in ("class_curves", "threaded", "metered")),
    )


@cache
def load(build: Path) -> c.CDLL:
    module = c.CDLL(str(build / "bench_shim.so"))
    module.shim_start.restype = module.shim_run.restype = c.c_bool
    if not module.shim_start():
        raise SystemExit("The server's runtime did not start.")
    keep_freed_memory()  # the runtime has just tuned malloc in a way that would slow the peers
    return module


def library(
    bench: Bench,
    batch: Batch,
    rival: Array | None = None,
    costs: dict[str, Array] | None = None,
    /,
    **options: float,
) -> Entrant:
    """One call for the whole report. `options` set the fields of `Call`."""
    arrays = batch.columns() | {"labels": batch.labels.astype(np.uint16)} | (costs or {})
    if batch.scores.dtype == np.float32:
        arrays["scores_f32"] = arrays.pop("scores")
    if rival is not None:
        arrays["rival_scores"] = rival
    call = Call(
        task=batch.labels.ndim + batch.scores.ndim - 2,
        rows=len(batch.labels),
        classes=batch.scores.shape[-1],
        group_count=0 if batch.groups is None else int(batch.groups.max()) + 1,
        **{name: array.ctypes.data for name, array in arrays.items()},
        **(DEFAULTS | options),
    )
    call.borrowed = arrays
    answer = (c.c_double * len(FIGURES))()
    shim_run, argument = load(bench.build).shim_run, c.byref(call)

    def read(succeeded: bool) -> Answer:
        if not succeeded:
            raise SystemExit("The library refused the call.")
        return {name: x for name, x in zip(FIGURES, answer, strict=True) if not math.isnan(x)}

    return Entrant("cutline", lambda: shim_run(argument, answer), read)
