"""What `where` adds to a request, against evaluating the rows that it drops; and what ids add."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from bench import Bench
from bodies import TENSORS
from client import Connection, request
from datasets import sigmoid
from measure import Row, race
from safetensors.numpy import save
from services import EVALUATE


def ids_rows(bench: Bench) -> Iterator[Row]:
    batch = sigmoid(bench.size(1_000_000))
    if not bench.wants(work := f"worst, with {len(batch.labels):,} distinct ids in CSV"):
        return
    rows = enumerate(zip(batch.labels.tolist(), batch.scores.tolist(), strict=True))
    lines = (f"case-{row},{label},{score!r}\n" for row, (label, score) in rows)
    body = ("id,label,score\n" + "".join(lines)).encode()
    send = Connection(bench.server).send
    named, unnamed = race(
        partial(send, request(f"{EVALUATE}&worst=20", body, "text/csv")),
        partial(send, request(f"{EVALUATE}&worst=20&ids=none", body, "text/csv")),
    )
    yield Row(work, named.seconds, "cutline with ids=none", unnamed.seconds, floor=True)


def run(bench: Bench) -> Iterator[Row]:
    yield from ids_rows(bench)
    batch = sigmoid(bench.size(1_000_000))
    send = Connection(bench.server).send
    for groups in (2, 100):
        if not bench.wants(work := f"where, keeping one group of {groups}"):
            continue
        slices = np.random.default_rng(1).integers(0, groups, len(batch.labels), dtype=np.int32)
        body = save({"labels": batch.labels, "scores": batch.scores, "groups": slices})
        some, every = race(
            partial(send, request(f"{EVALUATE}&by=none&where=groups:0", body, TENSORS)),
            partial(send, request(f"{EVALUATE}&by=none", body, TENSORS)),
        )
        yield Row(work, some.seconds, "cutline on every row", every.seconds, 1)
