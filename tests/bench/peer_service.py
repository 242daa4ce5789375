"""The services that a Python team would write, as bare ASGI applications with no framework."""

import gc
import struct
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import numpy as np
import orjson
import tuned_numpy
from datasets import COST_RATIO, Array
from sklearn import metrics

Message = dict[str, Any]


def parse_columns(body: bytes) -> tuple[Array, Array]:
    """`bytes` and `struct` unbox a list faster than NumPy does."""
    columns = orjson.loads(body)
    scores = struct.pack(f"{len(columns['scores'])}d", *columns["scores"])
    return np.frombuffer(bytes(columns["labels"]), np.uint8), np.frombuffer(scores)


def scikit_learn(labels: Array, scores: Array) -> dict[str, Any]:
    fpr, tpr, thresholds = metrics.roc_curve(labels, scores)
    positives = np.count_nonzero(labels)
    costs = np.rint(COST_RATIO * positives * (1 - tpr) + (len(labels) - positives) * fpr)
    return {
        "auroc": metrics.auc(fpr, tpr),
        "auprc": metrics.average_precision_score(labels, scores),
        **({"threshold": thresholds[best]} if (best := costs.argmin()) else {}),
    }


def scikit_learn_with_curves(labels: Array, scores: Array) -> dict[str, Any]:
    roc, pr = metrics.roc_curve(labels, scores), metrics.precision_recall_curve(labels, scores)
    return {
        "auroc": metrics.auc(roc[0], roc[1]),
        "auprc": -np.diff(pr[1]) @ pr[0][:-1],
        "curves": [column.tolist() for column in (*roc, *pr)],
    }


ROUTES: dict[str, Callable[[Array, Array], Mapping[str, Any]]] = {
    "/numpy": tuned_numpy.headline,
    "/numpy/curves": tuned_numpy.whole_curves,
    "/scikit-learn": scikit_learn,
    "/scikit-learn/curves": scikit_learn_with_curves,
}


def create() -> Callable[..., Awaitable[None]]:
    tuned_numpy.keep_freed_memory()
    gc.freeze()
    return serve


async def serve(
    scope: Message,
    receive: Callable[[], Awaitable[Message]],
    send: Callable[[Message], Awaitable[None]],
) -> None:
    parts = [await receive()]
    while parts[-1].get("more_body"):
        parts.append(await receive())
    if parts[-1]["type"] == "http.disconnect":
        return
    answer = ROUTES[scope["path"]](*parse_columns(b"".join(part["body"] for part in parts)))
    body = orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})
