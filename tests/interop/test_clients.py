"""Real pandas, Polars, NumPy, safetensors and requests against the server, with scikit-learn as
the judge."""

import gzip
import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import requests
import safetensors.numpy
from sklearn import metrics

RNG = np.random.default_rng(5)
ROWS = 3000
LABELS = (RNG.random(ROWS) < 0.2).astype(np.int64)
# Multiples of 1/512 survive every format's rounding, and tie often.
SCORES = np.round(512 / (1 + np.exp(1 - 2 * LABELS - RNG.normal(size=ROWS)))) / 512
FRAME = pd.DataFrame({"label": LABELS, "score": SCORES}, index=RNG.permutation(ROWS))

NAMES = ["owl", "cat", "fox", "dog"]
CLASSES = RNG.integers(4, size=ROWS)
LOGITS = (RNG.normal(size=(ROWS, 4)) + 1.5 * np.eye(4)[CLASSES]).astype(np.float32)
PROBABILITIES = np.exp(LOGITS.astype(float)) / np.exp(LOGITS.astype(float)).sum(1, keepdims=True)


def post(server: str, route: str = "evaluate", **request: Any) -> dict[str, Any]:
    reply = requests.post(f"{server}/v1/{route}", timeout=60, **request)
    assert reply.status_code == 200, reply.text
    report: dict[str, Any] = reply.json()
    return report


def near(value: Any) -> Any:
    return pytest.approx(value, rel=1e-12, abs=1e-12)


def savetxt() -> bytes:
    out = io.BytesIO()
    np.savetxt(out, np.c_[LABELS, SCORES], delimiter=",", header="label,score")
    return out.getvalue()


def tensors(label_type: Any, score_type: Any) -> bytes:
    columns = {"labels": LABELS.astype(label_type), "scores": SCORES.astype(score_type)}
    return safetensors.numpy.save(columns)


POLARS = pl.DataFrame({"y_true": LABELS.astype(bool), "y_score": SCORES})
REQUESTS: dict[str, Callable[[], dict[str, Any]]] = {
    "lists": lambda: {"json": {"labels": LABELS.tolist(), "scores": SCORES.tolist()}},
    "column vector": lambda: {"json": {"y": LABELS.tolist(), "score": SCORES[:, None].tolist()}},
    "predict_proba": lambda: {
        "json": {"y": LABELS.tolist(), "y_proba": np.c_[1 - SCORES, SCORES].tolist()}
    },
    "pandas to_csv": lambda: {"data": FRAME.to_csv()},
    "pandas booleans": lambda: {"data": FRAME.astype({"label": bool}).to_csv()},
    "pandas floats": lambda: {"data": FRAME.astype(float).to_csv(sep=";", decimal=",")},
    "pandas to_json": lambda: {"data": FRAME.to_json()},
    "pandas records": lambda: {"data": FRAME.to_json(orient="records")},
    "pandas lines": lambda: {"data": FRAME.to_json(orient="records", lines=True)},
    "pandas to_dict": lambda: {"json": FRAME.to_dict("list")},
    "polars csv": lambda: {"data": POLARS.write_csv()},
    "polars json": lambda: {"data": POLARS.write_json()},
    "polars ndjson": lambda: {"data": POLARS.write_ndjson()},
    "numpy savetxt": lambda: {"data": savetxt()},
    "tensors f16": lambda: {"data": tensors(bool, np.float16)},
    "tensors f32": lambda: {"data": tensors(np.int64, np.float32)},
    "tensors f64": lambda: {"data": tensors(np.float32, np.float64)},
    "form": lambda: {"files": {"file": ("scores.csv", FRAME.to_csv())}},
    "chunked": lambda: {"data": (line.encode() for line in FRAME.to_csv().splitlines(True))},
    "gzip": lambda: {
        "data": gzip.compress(FRAME.to_csv().encode()),
        "headers": {"Content-Encoding": "gzip"},
    },
}


@pytest.mark.parametrize("client", REQUESTS)
def test_every_client_gets_the_same_binary_report(server: str, client: str) -> None:
    report = post(server, params={"cost_ratio": 4}, **REQUESTS[client]())
    costs = {
        cut: 4 * LABELS[cut > SCORES].sum() + (1 - LABELS[cut <= SCORES]).sum()
        for cut in np.unique(SCORES)[::-1]
    }
    assert report["rows"] == ROWS
    assert report["auroc"] == near(metrics.roc_auc_score(LABELS, SCORES))
    assert report["auprc"] == near(metrics.average_precision_score(LABELS, SCORES))
    assert report["metrics"]["f1"] == near(metrics.f1_score(LABELS, SCORES >= 0.5))
    assert report["recommended"]["threshold"] == min(costs, key=lambda cut: costs[cut])
    assert report["recommended"]["cost"] == min(costs.values())


def test_named_class_columns_in_any_order_with_folds(server: str) -> None:
    frame = pd.DataFrame(PROBABILITIES, columns=NAMES).add_prefix("p_")
    frame = frame.assign(truth=np.array(NAMES)[CLASSES], fold=np.arange(ROWS) % 3)
    query = {"scores": "p_fox,p_owl,p_dog,p_cat", "classes": ",".join(NAMES), "groups": "fold"}
    report = post(server, params=query, data=frame.to_csv())
    matrix = metrics.confusion_matrix(CLASSES, PROBABILITIES.argmax(1))
    assert report["confusion_matrix"]["counts"] == matrix.tolist()
    assert report["log_loss"] == near(metrics.log_loss(CLASSES, PROBABILITIES))
    assert [group["auroc"] for group in report["groups"]] == near(
        [
            metrics.roc_auc_score(CLASSES[fold::3], PROBABILITIES[fold::3], multi_class="ovr")
            for fold in range(3)
        ]
    )


def test_one_hot_tensors_of_logits(server: str) -> None:
    body = safetensors.numpy.save({"y_true": np.eye(4, dtype="f4")[CLASSES], "scores": LOGITS})
    report = post(server, params={"transform": "softmax", "top_k": 2}, data=body)
    assert report["auroc"] == near(metrics.roc_auc_score(CLASSES, PROBABILITIES, multi_class="ovr"))
    assert report["metrics"]["top_k_accuracy"] == near(
        metrics.top_k_accuracy_score(CLASSES, PROBABILITIES, k=2)
    )


def test_two_float32_logits_keep_double_precision(server: str) -> None:
    truth, logits = (CLASSES == 1), np.ascontiguousarray(LOGITS[:, :2])
    positive = PROBABILITIES[:, 1] / PROBABILITIES[:, :2].sum(1)
    body = safetensors.numpy.save({"labels": truth, "scores": logits})
    report = post(server, params={"transform": "softmax"}, data=body)
    assert report["log_loss"] == near(metrics.log_loss(truth, positive))
    as_sent = post(server, params={"transform": "none"}, data=body)
    assert as_sent["auroc"] == near(metrics.roc_auc_score(truth, logits[:, 1]))


def test_one_logit_far_down_is_found(server: str) -> None:
    scores = PROBABILITIES.astype(np.float32)
    scores[-1, -1] = 1.5
    body = safetensors.numpy.save({"labels": CLASSES, "scores": scores})
    problem = requests.post(f"{server}/v1/evaluate", data=body, timeout=60).json()
    assert (problem["code"], problem["row"]) == ("transform_needed", ROWS - 1)


def test_multilabel_from_polars_lists(server: str) -> None:
    truth = (LOGITS + np.random.default_rng(6).normal(size=LOGITS.shape) > 0.5).astype(int)
    frame = pl.DataFrame({"labels": truth.tolist(), "scores": PROBABILITIES.tolist()})
    report = post(server, data=frame.write_ndjson())
    called = PROBABILITIES >= 0.5
    assert report["metrics"]["hamming_loss"] == near(metrics.hamming_loss(truth, called))
    assert report["auprc"] == near(metrics.average_precision_score(truth, PROBABILITIES))


def test_boolean_predictions_match_integer_labels(server: str) -> None:
    frame = pd.DataFrame({"y_true": LABELS, "y_pred": SCORES > 0.5})
    report = post(server, data=frame.to_csv())
    assert report["metrics"]["mcc"] == near(metrics.matthews_corrcoef(LABELS, SCORES > 0.5))


def test_compare_the_columns_of_a_frame(server: str) -> None:
    frame = FRAME.assign(noise=PROBABILITIES[:, 0])
    pair = post(server, "compare", params={"scores": "score,noise"}, data=frame.to_csv())["pairs"]
    assert pair[0]["auroc_difference"] == near(
        metrics.roc_auc_score(LABELS, SCORES) - metrics.roc_auc_score(LABELS, frame["noise"])
    )


def test_a_curve_loads_as_a_frame(server: str) -> None:
    report = post(server, params={"max_points": "all"}, data=FRAME.to_csv())
    curve = pd.DataFrame(report["curves"]["roc"])
    fpr, tpr, _ = metrics.roc_curve(LABELS, SCORES, drop_intermediate=False)
    assert curve["fpr"].to_numpy() == near(fpr)
    assert curve["tpr"].to_numpy() == near(tpr)


def test_requests_sends_a_list_as_a_repeated_parameter(server: str) -> None:
    body = {"labels": ["a", "b", "c"], "predictions": ["a", "b", "b"]}
    report = post(server, params={"classes": ["c", "a", "b"]}, json=body)
    assert report["confusion_matrix"]["classes"] == ["c", "a", "b"]


@pytest.mark.parametrize(
    ("request_", "status", "words"),
    [
        ({"json": FRAME.to_json()}, 400, "string"),
        ({"data": FRAME.assign(score=np.nan).to_csv()}, 422, "missing=drop"),
        ({"data": "label,score\nA+,1\nA,0\n", "params": "positive=A+"}, 400, "%2B"),
    ],
)
def test_usual_slips_are_told_their_cure(
    server: str, request_: dict[str, Any], status: int, words: str
) -> None:
    reply = requests.post(f"{server}/v1/evaluate", timeout=60, **request_)
    assert reply.status_code == status
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert words in reply.json()["detail"]
