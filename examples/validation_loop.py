"""A validation loop in which several processes store their batches in one cutline run.

    python examples/validation_loop.py http://localhost:8080 resnet/epoch-7

A seeded stand-in takes the place of the model. The server's token, if it has one, comes from
CUTLINE_TOKEN.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import cutline
import numpy as np
from numpy.typing import NDArray

RANKS, STEPS, BATCH_ROWS = 4, 5, 1000


def predictions(rank: int) -> Iterator[dict[str, NDArray[Any]]]:
    random = np.random.default_rng(rank)
    for _ in range(STEPS):
        labels = random.random(BATCH_ROWS) < 0.1
        logits = random.normal(2.0 * labels - 2.5)
        yield {"labels": labels, "scores": logits.astype(np.float32)}


def validate(run: cutline.Run, rank: int) -> None:
    for step, batch in enumerate(predictions(rank)):
        # The batch has a name of its own, so it counts once even if this rank is started again.
        run.put(f"rank-{rank}-step-{step}", batch["labels"], batch["scores"], transform="sigmoid")


def main(server: str, name: str) -> None:
    run = cutline.Client(server).run(name)
    with ProcessPoolExecutor(RANKS) as ranks:
        list(ranks.map(partial(validate, run), range(RANKS)))

    report = run.report(cost_ratio=10)
    print(f"{report.rows} rows in {report.batches} batches")
    print(f"AUROC {report.auroc:.6f}, cut at {report.recommended.threshold:.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
