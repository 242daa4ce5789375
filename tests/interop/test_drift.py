"""Drift against SciPy and slow definitions, late labels, and the alerts in a real Prometheus."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cutline
import numpy as np
import pandas as pd
import pytest
import requests
from scipy.special import expit
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "prometheus"


def draw_rows(seed: int, rows: int, shift: float) -> pd.DataFrame:
    draw = np.random.default_rng(seed)
    labels = (draw.random(rows) < 0.3).astype(int)
    return pd.DataFrame(
        {
            "label": labels,
            "score": expit(shift - 1.5 + 2 * labels + draw.normal(size=rows)).round(3),
            "groups": draw.choice(["app", "web"], rows),
        }
    )


def put(server: str, path: str, rows: pd.DataFrame, **options: str) -> None:
    run, batch = path.split("/")
    url = f"{server}/v1/runs/{run}/batches/{batch}"
    reply = requests.put(url, params=options, data=rows.to_csv(index=False), timeout=60)
    assert reply.ok, reply.text


def get(server: str, run: str, **options: str) -> Any:
    return requests.get(f"{server}/v1/runs/{run}", params=options, timeout=60).json()


def psi(old: "pd.Series[float]", new: "pd.Series[float]") -> float:
    descending = np.sort(old)[::-1]
    deciles = [descending[-(-len(old) * tenths // 10) - 1] for tenths in range(1, 10)]
    edges = [-np.inf, *np.unique(deciles), np.inf]
    expected, actual = (np.maximum(np.histogram(s, edges)[0] / len(s), 1e-4) for s in (old, new))
    return float(((actual - expected) * np.log(actual / expected)).sum())


def cost(rows: pd.DataFrame, threshold: float, ratio: float) -> float:
    flagged = rows.score >= threshold
    return float((flagged & (rows.label == 0)).sum() + ratio * (~flagged & (rows.label == 1)).sum())


def expected_drift(old: pd.DataFrame, new: pd.DataFrame, threshold: float, ratio: float) -> Any:
    least = min(cost(new, cut, ratio) for cut in [*new.score.unique(), np.inf])
    numbers = {
        "psi": psi(old.score, new.score),
        "ks": ks_2samp(old.score, new.score, method="asymp").statistic,
        "threshold": threshold,
        "alert_rate": (new.score >= threshold).mean(),
        "reference_alert_rate": (old.score >= threshold).mean(),
        "cost": cost(new, threshold, ratio),
        "regret": cost(new, threshold, ratio) - least,
    }
    return pytest.approx(numbers, abs=1e-12)


@pytest.fixture(scope="module")
def old(server: str) -> pd.DataFrame:
    rows = draw_rows(1, 1003, 0)
    put(server, "old/all", rows)
    return rows


def test_reports_groups_and_steps_match_scipy(server: str, old: pd.DataFrame) -> None:
    days = [draw_rows(2 + day, 300, day / 2) for day in range(3)]
    days[2].loc[::3, "label"] = np.nan
    for day, rows in enumerate(days):
        put(server, f"new/{day}", rows, time=f"2027-01-0{day + 1}", missing="unlabelled")
    new = pd.concat(days)
    asked = {"reference": "old", "cost_ratio": "3"}
    threshold = get(server, "old", cost_ratio="3")["recommended"]["threshold"]

    report = get(server, "new", **asked)
    assert (report["rows"], report["rows_unlabelled"]) == (900, 100)
    assert report["drift"] == expected_drift(old, new, threshold, 3)
    assert report["auroc"] == pytest.approx(roc_auc_score(new.dropna().label, new.dropna().score))
    assert report["metrics"]["alert_rate"] == pytest.approx((new.score >= 0.5).mean())
    for group in report["groups"]:
        then, now = (rows[rows["groups"] == group["group"]] for rows in (old, new))
        assert group["drift"] == expected_drift(then, now, threshold, 3)

    series = get(server, "new", step="1d", fields="drift,rows_unlabelled", **asked)["series"]
    assert series["rows_unlabelled"] == [0, 0, 100]
    for day, rows in enumerate(days):
        step = {name: series[f"drift.{name}"][day] for name in report["drift"]}
        assert step == expected_drift(old, rows, threshold, 3)
    assert get(server, "old", **asked)["drift"] == expected_drift(old, old, threshold, 3)


@pytest.mark.usefixtures("old")
def test_labels_come_later_through_the_client(server: str) -> None:
    rows, run = draw_rows(5, 200, 1), cutline.Client(server).run("late")
    words = rows.label.map({0: "no", 1: "yes"})
    run.put("monday", scores=rows.score, time="2027-01-04")
    before = run.report(reference="old")
    assert (before.rows_unlabelled, before.auroc, before.drift.regret) == (200, None, None)
    assert [warning.code for warning in before.warnings] == ["no_labels"]
    assert "PSI" in before.render("text")

    run.put("monday", words.mask(words.index < 50), rows.score, missing="unlabelled")
    assert run.report().rows_unlabelled == 50
    run.put("monday", words, rows.score)
    after = run.report(reference="old", step="1d").series
    assert (after.time, after.rows_unlabelled) == (["2027-01-04T00:00:00Z"], [0])
    assert after["drift.psi"] == [before.drift.psi]
    assert after["drift.regret"][0] > 0
    assert run.report() == cutline.evaluate(words, rows.score) | {
        "batches": 1,
        "columns": run.report().columns,
    }


def test_each_class_has_its_own_drift(server: str) -> None:
    draw, names = np.random.default_rng(3), ["ant", "bee", "cat"]
    then, now = (pd.DataFrame(draw.dirichlet([1, 1, a], 400), columns=names) for a in (1, 3))
    put(server, "three/a", then.assign(label=then.idxmax(axis=1)), scores="ant,bee,cat")
    put(server, "three-now/a", now, scores="ant,bee,cat", labels="none")
    report = get(server, "three-now", reference="three")
    assert [entry["label"] for entry in report["classes"]] == names
    gaps = [ks_2samp(then[name], now[name]).statistic for name in names]
    assert [entry["drift"]["ks"] for entry in report["classes"]] == pytest.approx(gaps)
    largest = max(psi(then[name], now[name]) for name in names)
    assert report["drift"] == pytest.approx({"psi": largest, "ks": max(gaps)})


def test_a_changed_reference_changes_the_etag_and_the_steps(server: str, old: pd.DataFrame) -> None:
    put(server, "moving/a", old)
    url = f"{server}/v1/runs/old?reference=moving&step=1y&fields=drift.ks"
    first = requests.get(url, timeout=60)
    assert first.json()["series"]["drift.ks"] == [0]
    held = {"If-None-Match": first.headers["ETag"]}
    assert requests.get(url, headers=held, timeout=60).status_code == 304
    put(server, "moving/a", draw_rows(9, 100, 2))
    assert requests.get(url, headers=held, timeout=60).json()["series"]["drift.ks"][0] > 0.3


def test_a_reference_that_does_not_suit_is_refused(server: str, old: pd.DataFrame) -> None:
    put(server, "logits/a", old, transform="sigmoid")
    put(server, "flipped/a", old, positive="0")
    put(server, "calls/a", old.assign(score=old.label), predictions="score", scores="none")
    for name, words in [
        ("absent", "no such run"),
        ("logits", "same transform"),
        ("flipped", "positive class"),
        ("calls", "needs scores"),
    ]:
        assert words in get(server, "old", reference=name)["detail"]
    assert "same transform" in get(server, "logits", reference="old")["detail"]
    reply = requests.post(f"{server}/v1/evaluate?reference=old", data=old.to_csv(), timeout=60)
    assert "stored run" in reply.json()["detail"]


def wait_for(find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.fixture
def prometheus(server: str, tmp_path: Path) -> Iterator[str]:
    """The example's files, with our server as the target and seconds for its minutes."""
    for source in EXAMPLE.iterdir():
        text = source.read_text().replace("localhost:8080", server.removeprefix("http://"))
        (tmp_path / source.name).write_text(re.sub(r"(interval|for): \d+m", r"\1: 1s", text))
    log = tmp_path / "log"
    command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [*command, "--web.listen-address=127.0.0.1:0"], cwd=tmp_path, stderr=output
        ) as process,
    ):
        try:
            wait_for(lambda: "ready to receive" in log.read_text())
            address = wait_for(
                lambda: re.search(r'"Listening on".* address=(\S+)', log.read_text())
            )
            yield f"http://{address[1]}/api/v1"
        finally:
            process.kill()


def test_prometheus_raises_the_alerts(server: str, prometheus: str) -> None:
    def query(expression: str) -> Any:
        reply = requests.get(f"{prometheus}/query", params={"query": expression}, timeout=60)
        return reply.json()["data"]["result"]

    def alerts() -> dict[str, Any]:
        listed = requests.get(f"{prometheus}/alerts", timeout=60).json()["data"]["alerts"]
        return {alert["labels"]["alertname"]: alert for alert in listed}

    put(server, "validation/all", draw_rows(1, 2000, 0))
    put(server, "live/today", draw_rows(2, 2000, 0))
    wait_for(lambda: query("count_over_time(cutline_drift_psi[1m]) >= 3"))
    assert alerts() == {}

    drifted = draw_rows(3, 2000, 1.5)
    put(server, "live/today", drifted, labels="none")
    wait_for(lambda: query('ALERTS{alertstate="firing"}'))
    assert list(alerts()) == ["ScoresHaveDrifted"]
    index = get(server, "live", reference="validation")["drift"]["psi"]
    assert alerts()["ScoresHaveDrifted"]["annotations"]["summary"].endswith(f"PSI of {index:.2f}.")

    put(server, "live/today", drifted)
    wait_for(lambda: query('ALERTS{alertstate="firing", alertname="ThresholdIsStale"}'))
