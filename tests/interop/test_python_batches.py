"""Accumulators, the client and its runs give the report of all their rows together."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cutline
import numpy as np
import pandas as pd
import pytest
import requests
from sklearn import metrics

RANDOM = np.random.default_rng(2)
ROWS = 400
SCORES = RANDOM.random(ROWS)
LABELS = RANDOM.random(ROWS) < SCORES
CLASSES = RANDOM.integers(3, size=ROWS)
MANY = RANDOM.dirichlet([1, 1, 1], ROWS)
HOLED = np.where(MANY < 0.1, np.nan, RANDOM.integers(2, size=(ROWS, 3)))
DAYS = np.datetime64("2027-01-01") + RANDOM.integers(5, size=ROWS)

# Columns, and options.
CASES: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "binary": ({"labels": LABELS, "scores": SCORES, "weights": SCORES[::-1]}, {"cost_ratio": 3}),
    "float16": ({"labels": LABELS, "scores": SCORES.round(1).astype("f2")}, {"threshold": 0.1}),
    "text": (
        {"labels": np.array(["b", "c+", "a,"])[CLASSES], "scores": MANY, "groups": LABELS},
        {"classes": ["b", "c+", "a,"]},
    ),
    "dropped": (
        {"labels": LABELS, "scores": np.where(SCORES < 0.1, np.nan, SCORES)},
        {"missing": "drop"},
    ),
    "masked": ({"labels": HOLED, "scores": MANY}, {"missing": "drop"}),
    "padded": ({"labels": np.where(LABELS, CLASSES, -100), "predictions": CLASSES[::-1]}, {}),
    "crossed": (
        {"labels": LABELS, "scores": SCORES, "groups": pd.DataFrame({"a": CLASSES, "b": DAYS})},
        {"where": {"a": [0, 1]}},
    ),
    "series": ({"labels": LABELS, "scores": SCORES, "times": DAYS}, {"step": "1d"}),
    "costs": ({"labels": LABELS, "scores": SCORES, "miss_cost": CLASSES * 5}, {"hit_cost": 0.5}),
    "clusters": (
        {"labels": LABELS, "scores": SCORES, "clusters": np.arange(ROWS) % 40},
        {"confidence": 0.9, "at": {"fpr": [0.1, 0.2]}, "require": ["auroc>=0.6", "ece<0.01"]},
    ),
}
EACH_CASE = pytest.mark.parametrize(("columns", "options"), CASES.values(), ids=CASES)


def parts(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [{k: v[a:b] for k, v in columns.items()} for a, b in ((0, 5), (5, 150), (150, ROWS))]


@EACH_CASE
def test_gathered_accumulators(columns: dict[str, Any], options: dict[str, Any]) -> None:
    ranks = [cutline.Accumulator(**options) for _ in range(4)]  # the last gets no batch
    for rank, batch in zip(ranks, parts(columns), strict=False):
        rank.update(**batch)
    whole = cutline.Accumulator().merge(*pickle.loads(pickle.dumps(ranks)))
    assert whole.compute() == cutline.evaluate(**columns, **options)


@EACH_CASE
def test_the_client(server: str, columns: dict[str, Any], options: dict[str, Any]) -> None:
    sent = cutline.Client(server).evaluate(**columns, **options)
    here = cutline.evaluate(**columns, **options)
    assert (sent, str(sent)) == (here, str(here))


@EACH_CASE
def test_a_run(server: str, columns: dict[str, Any], options: dict[str, Any]) -> None:
    run = cutline.Client(server).run("a/b é")
    reading = {name: value for name, value in options.items() if name == "missing"}
    for index, batch in enumerate(parts(columns)):
        run.put(str(index), **batch, **reading)
    report = run.report(**{name: value for name, value in options.items() if name != "missing"})
    run.delete()
    assert report.pop("batches", None) == (None if "step" in options else 3)
    assert report == cutline.evaluate(**columns, **options)


@pytest.mark.parametrize(
    "columns",
    [
        {"labels": LABELS, "scores": {"old": SCORES[::-1], "new": SCORES}},
    ],
)
def test_the_client_compares(server: str, columns: dict[str, Any]) -> None:
    assert cutline.Client(server).compare(**columns) == cutline.compare(**columns)


def test_an_accumulator_copies_and_a_refusal_changes_nothing() -> None:
    seen, reused = cutline.Accumulator(), SCORES.copy()
    with pytest.raises(cutline.Error, match="no batches"):
        seen.compute()
    seen.update(LABELS, reused, positive=True)
    reused[:] = 0
    seen.update(LABELS[:0], SCORES[:0])
    wrong: dict[str, Any]
    for wrong in {"weights": SCORES}, {"positive": False}:
        with pytest.raises(cutline.Error) as caught:
            seen.update(LABELS, SCORES, **wrong)
        assert caught.value.code == "batch_mismatch"
    assert seen.compute() == cutline.evaluate(LABELS, SCORES)


def test_a_batch_that_keeps_no_row_counts_as_dropped() -> None:
    predicted = np.where(SCORES < 0.3, np.nan, CLASSES[::-1])
    ranks = [cutline.Accumulator(missing="drop") for _ in range(2)]
    for row in range(ROWS):
        ranks[row % 2].update(CLASSES[row : row + 1], predictions=predicted[row : row + 1])
    ranks[0].update([], predictions=[])
    report = cutline.Accumulator().merge(*ranks).compute()
    assert report.rows_dropped == np.sum(SCORES < 0.3)
    assert report == cutline.evaluate(CLASSES, predictions=predicted, missing="drop")


def test_an_accumulator_takes_the_options_of_a_comparison() -> None:
    options: dict[str, Any] = {"test": "auprc", "bootstrap": 20, "fields": "pairs"}
    seen, models = cutline.Accumulator(**options), {"old": SCORES[::-1], "new": SCORES}
    seen.update(LABELS, models)
    assert seen.compare() == cutline.compare(LABELS, models, **options)


def test_sets_keep_their_names_and_others_are_not_mixed_in(server: str) -> None:
    first, second = (
        dict[str, Any](labels=[{"a"}, {"a", name}], predictions=[{"a"}, {name}], task="multilabel")
        for name in ("b, c", "d")
    )
    client, seen = cutline.Client(server), cutline.Accumulator()
    expected, run = cutline.evaluate(**first), client.run("sets")
    assert [each.label for each in expected.classes] == ["a", "b, c"]
    for add in seen.update, run.add:
        add(**first)
        with pytest.raises(cutline.Error, match="classes"):
            add(**second)
    for report in client.evaluate(**first), seen.compute(), run.report():
        assert report.classes == expected.classes


def test_the_options_in_a_file_are_not_lost(server: str, tmp_path: Path) -> None:
    path, client = tmp_path / "batch.json", cutline.Client(server)
    path.write_text('{"labels": [0, 1], "scores": [0.9, 0.1], "positive": 0}')
    for send in client.evaluate, client.run("file").add, cutline.Accumulator().update:
        with pytest.raises(cutline.Error, match="sets positive"):
            send(data=path)
    assert client.evaluate(data=path, positive=0).auroc == cutline.evaluate(data=path).auroc == 1


def test_masks_take_bytes(server: str) -> None:
    truth = RANDOM.choice([0, 1, 2, 255], (200, 64, 64)).astype(np.uint8)
    predicted = np.where(RANDOM.random(truth.shape) < 0.7, truth % 255, 1)
    seen, client = cutline.Accumulator(ignore_label=255), cutline.Client(server)
    for first in range(0, 200, 2):
        batch = {"labels": truth[first : first + 2], "predictions": predicted[first : first + 2]}
        seen.update(**batch)
        receipt = client.run("masks").add(**batch, ignore_label=255)
    assert (receipt.rows, receipt.run_rows) == (2 * 64 * 64, truth.size)
    assert len(pickle.dumps(seen)) < 12_000
    assert [run.bytes < 30_000 for run in client.runs() if run.run == "masks"] == [True]

    kept = truth != 255
    report = seen.compute()
    assert (report.rows, report.rows_ignored) == (kept.sum(), (~kept).sum())
    assert (
        report.confusion_matrix.counts
        == metrics.confusion_matrix(truth[kept], predicted[kept]).tolist()
    )
    assert report == cutline.evaluate(truth, predictions=predicted, ignore_label=255)
    assert client.run("masks").report() == report | {"batches": 100}


def test_the_servers_refusals_spell_keywords(start_server: Callable[..., str]) -> None:
    url = start_server("--token", "secret")
    with pytest.raises(cutline.Error) as caught:
        cutline.Client(url, "wrong").evaluate(np.zeros(10**6), np.zeros(10**6))
    assert caught.value.code == "unauthorized"
    with pytest.raises(cutline.Error, match='transform="softmax"'):
        cutline.Client(url, "secret").evaluate(CLASSES, MANY * 9)


def test_a_runs_report_follows_it_and_is_drawn_only_as_it_was(server: str) -> None:
    client = cutline.Client(server)
    run = client.run("growing")
    run.put("0", LABELS, SCORES)
    first = run.report()
    assert run.report() == first != run.report(cost_ratio=9)
    assert first.plot() == cutline.evaluate(LABELS, SCORES).plot()
    run.put("1", LABELS, SCORES)
    assert run.report(cost_ratio=9).rows == 2 * ROWS
    with pytest.raises(cutline.Error) as caught:
        first.plot()
    assert caught.value.code == "precondition_failed"
    client.run("other").add(LABELS, SCORES)
    assert [run.run for run in client.runs(limit=1)] == [run.run for run in client.runs()]


@contextmanager
def faulty_proxy(server: str, faults: list[str]) -> Iterator[tuple[str, list[int]]]:
    """Meets each request with the next fault, if one is left. Gives each request's port."""
    ports: list[int] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def relay(self) -> None:
            ports.append(self.client_address[1])
            fault = faults.pop(0) if faults else ""
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if fault == "busy":
                self.send_error(503)
                return
            headers = {"Content-Type": self.headers["Content-Type"]}
            reply = requests.request(self.command, server + self.path, data=body, headers=headers)
            self.close_connection = bool(fault)
            if fault != "lost":
                self.send_response(reply.status_code)
                self.send_header("Content-Length", str(len(reply.content) + (fault == "cut")))
                self.end_headers()
                self.wfile.write(reply.content)

        do_GET = do_PUT = do_POST = do_DELETE = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", ports
        finally:
            proxy.shutdown()


def test_retries_count_a_batch_once_and_the_connection_is_kept(server: str) -> None:
    faults = ["lost", "busy", "cut"]
    with faulty_proxy(server, faults) as (url, ports), cutline.Client(url) as client:
        run = client.run("retried")
        assert run.add(LABELS, SCORES).run_rows == run.report().rows == ROWS
        assert len(ports) == 5
        assert ports[3] == ports[4]
        faults += ["lost"]
        run.delete()
        faults += ["busy"] * 2
        with pytest.raises(cutline.Error, match="503"):
            cutline.Client(url, retries=1).evaluate(LABELS, SCORES)
        with pytest.raises(cutline.Error) as caught:
            run.delete()
        assert caught.value.code == "not_found"
