"""A request for a plot, against the same one answered as JSON."""

from collections.abc import Iterator
from functools import partial

from bench import Bench
from bodies import TENSORS, tensors
from client import Connection, request
from datasets import multiclass, sigmoid
from measure import Row, race
from services import EVALUATE

ALLOWED_SECONDS = 0.002
ROWS = 10_000
PLOTS = ("roc", "pr", "cost", "confusion", "calibration", "gains", "net_benefit")
BINARY_PLOTS = ("histogram", "thresholds")


def run(bench: Bench) -> Iterator[Row]:
    send = Connection(bench.server).send
    for name, batch in (("binary", sigmoid(ROWS)), ("10 classes", multiclass(ROWS, 10))):
        body = tensors(batch)
        plain = request(EVALUATE, body, TENSORS)
        for plot in PLOTS + (BINARY_PLOTS if name == "binary" else ()):
            if not bench.wants(work := f"Plot, {plot}, {name}"):
                continue
            drawn = request(f"{EVALUATE}&format=svg&plot={plot}", body, TENSORS)
            with_plot, without = race(partial(send, drawn), partial(send, plain))
            if not with_plot.result.rstrip().endswith(b"</svg>"):
                raise SystemExit(f"{work}: the reply is no SVG")
            allowed = without.seconds + ALLOWED_SECONDS
            yield Row(work, with_plot.seconds, "cutline as JSON, plus 2 ms", allowed, 1)
