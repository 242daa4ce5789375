"""A validation loop in which several processes store their batches in one cutline run.

    python examples/validation_loop.py http://localhost:8080 resnet/epoch-7

A seeded stand-in takes the place of the model. Needs numpy, requests and safetensors, and reads
the server's token, if it has one, from CUTLINE_TOKEN.
"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np
import requests
import safetensors.numpy
from numpy.typing import NDArray
from requests.adapters import HTTPAdapter, Retry

RANKS, STEPS, BATCH_ROWS = 4, 5, 1000
TIMEOUT_SECONDS = 60


def predictions(rank: int) -> Iterator[dict[str, NDArray[Any]]]:
    random = np.random.default_rng(rank)
    for _ in range(STEPS):
        labels = random.random(BATCH_ROWS) < 0.1
        logits = random.normal(2.0 * labels - 2.5)
        yield {"labels": labels, "scores": logits.astype(np.float32)}


def encoded(batch: dict[str, NDArray[Any]]) -> bytes:
    """safetensors.numpy ignores strides, so a slice such as probabilities[:, 1] must be copied."""
    return safetensors.numpy.save({name: np.ascontiguousarray(a) for name, a in batch.items()})


def connect() -> requests.Session:
    """A session that rides out time-outs, a busy server and a restart."""
    session = requests.Session()
    retry = Retry(total=8, backoff_factor=0.25, status_forcelist=[502, 503, 504])
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    if token := os.environ.get("CUTLINE_TOKEN"):
        session.headers["Authorization"] = f"Bearer {token}"
    return session


def checked(reply: requests.Response) -> Any:
    if not reply.ok:
        raise RuntimeError(f"cutline answered {reply.status_code}: {reply.text}")
    return reply.json()


def validate(run_url: str, rank: int) -> None:
    with connect() as session:
        for step, batch in enumerate(predictions(rank)):
            # The batch has a name of its own, so a PUT that is retried still counts once.
            reply = session.put(
                f"{run_url}/batches/rank-{rank}-step-{step}",
                params={"transform": "sigmoid"},
                data=encoded(batch),
                timeout=TIMEOUT_SECONDS,
            )
            checked(reply)


def main(server: str, run: str) -> None:
    run_url = f"{server}/v1/runs/{quote(run, safe='')}"
    with ProcessPoolExecutor(RANKS) as ranks:
        list(ranks.map(partial(validate, run_url), range(RANKS)))

    with connect() as session:
        report = checked(session.get(run_url, params={"cost_ratio": 10}, timeout=TIMEOUT_SECONDS))
    print(f"{report['rows']} rows in {report['batches']} batches")
    print(f"AUROC {report['auroc']:.6f}, cut at {report['recommended']['threshold']:.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
