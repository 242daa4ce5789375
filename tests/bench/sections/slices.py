"""What `where` adds to a request, against evaluating the rows that it drops."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from safetensors.numpy import save

from bench import Bench
from bodies import TENSORS
from client import Connection, request
from datasets import sigmoid
from measure import Row, race
from services import EVALUATE


def run(bench: Bench) -> Iterator[Row]:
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
