"""Series against pandas and scikit-learn, and the tables against their real readers."""

import csv
import io
import json
import subprocess
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree as ET

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

AWKWARD = ["=1+1", "+a", "-b", "@c", "d;=e", 'f"g,h', "i\\j\nk", "l\x1b[2J", "<m>"]


@pytest.fixture(scope="module")
def frame() -> pd.DataFrame:
    draw = np.random.default_rng(7)
    labels = draw.integers(0, 2, 4000)
    seen = pd.Timestamp("2027-03-08", tz="UTC") + pd.to_timedelta(
        draw.integers(0, 12 * 24 * 60, len(labels)), unit="min"
    )
    scores = 1 / (1 + np.exp(0.5 - labels - draw.normal(size=len(labels))))
    return pd.DataFrame({"label": labels, "score": scores, "times": seen})


def post(server: str, body: bytes | str, **options: str) -> requests.Response:
    reply = requests.post(f"{server}/v1/evaluate", params=options, data=body, timeout=60)
    assert reply.ok, reply.text
    return reply


def parquet(rows: pd.DataFrame, unit: str) -> bytes:
    out = io.BytesIO()
    table = pa.Table.from_pandas(rows)
    pq.write_table(
        table.set_column(2, "times", table["times"].cast(pa.timestamp(unit, "UTC"))), out
    )
    return out.getvalue()


def test_windows_match_scikit_learn(server: str, frame: pd.DataFrame) -> None:
    options = {"step": "1d", "window": "3d", "from": "2027-03-10", "format": "csv"}
    series = pd.read_csv(io.StringIO(post(server, frame.to_csv(), **options).text))
    assert len(series) == 10
    for step in series.to_dict("records"):
        end = pd.Timestamp(step["time"]) + pd.Timedelta(days=1)
        rows = frame[(frame.times >= end - pd.Timedelta(days=3)) & (frame.times < end)]
        assert step["rows"] == len(rows)
        for name, metric in [
            ("auroc", roc_auc_score),
            ("auprc", average_precision_score),
            ("log_loss", log_loss),
        ]:
            assert step[name] == pytest.approx(metric(rows.label, rows.score), rel=1e-12)


def test_every_way_to_write_times_gives_one_series(server: str, frame: pd.DataFrame) -> None:
    local = frame.assign(times=frame.times.dt.tz_convert("America/New_York"))
    naive = frame.assign(times=frame.times.dt.tz_localize(None))
    bodies: list[bytes | str] = [
        local.to_csv(),
        naive.to_csv(date_format="%m/%d/%Y %I:%M %p"),
        naive.to_csv(date_format="%d.%m.%Y %H:%M", sep=";", decimal=","),
        naive.to_csv(date_format="%d-%b-%y %H:%M"),
        frame.assign(times=frame.times.dt.as_unit("ns").astype("int64")).to_csv(),
        frame.assign(times=frame.times.dt.as_unit("s").astype("int64")).to_json(orient="records"),
        frame.to_json(orient="records", lines=True, date_format="iso"),
        frame.to_json(date_format="iso", date_unit="ns"),
        *(parquet(frame, unit) for unit in ("ms", "us", "ns")),
    ]
    expected = frame.resample("6h", on="times").size()
    for body in bodies:
        series = post(server, body, step="6h", fields="rows").json()["series"]
        assert series["rows"] == expected.tolist(), body[:200]
        assert pd.to_datetime(series["time"]).tolist() == expected.index.tolist()


def test_the_command_line_and_a_run_agree(
    cutline: Path, server: str, frame: pd.DataFrame, tmp_path: Path
) -> None:
    frame.to_csv(tmp_path / "rows.csv")
    for start in range(0, len(frame), 1000):
        body = frame[start : start + 1000].to_csv()
        requests.post(f"{server}/v1/runs/r/batches", data=body, timeout=60).raise_for_status()
    command = [str(cutline), "evaluate", str(tmp_path / "rows.csv"), "--step", "1w"]
    printed: Any = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert printed == requests.get(f"{server}/v1/runs/r?step=1w", timeout=60).json()
    assert printed["series"]["time"] == ["2027-03-08T00:00:00Z", "2027-03-15T00:00:00Z"]


def awkward_rows() -> str:
    names = [name for name in AWKWARD for _ in range(2)]
    return json.dumps(
        {
            "labels": names,
            "predictions": names[1:] + names[:1],
            "groups": names,
            "times": ["2027-01-01"] * len(names),
        }
    )


@pytest.mark.parametrize("options", [{}, {"by": "none"}, {"step": "1d", "fields": "classes.f1"}])
def test_no_cell_is_a_formula(server: str, options: dict[str, str]) -> None:
    text = post(server, awkward_rows(), format="csv", **options).text
    rows = list(csv.reader(io.StringIO(text)))
    assert len({len(row) for row in rows}) == 1
    cells = {cell for row in rows for cell in row}
    assert {"'=1+1", "'+a", "'-b", "'@c", "d;'=e", 'f"g,h'} <= cells
    for cell in cells | {
        cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row
    }:
        assert not cell.startswith(("=", "+", "@", "-b"))
    assert "\x1b" not in text


def test_promtool_accepts_every_kind_of_report(server: str, frame: pd.DataFrame) -> None:
    rows = frame.assign(a=frame.index % 2, b=frame.index % 3, old=frame.score**2).to_csv()
    rich = {"format": "prometheus", "bootstrap": "20", "require": "auroc>=0.5,auroc<=1"}
    compared = requests.post(
        f"{server}/v1/compare?format=prometheus&scores=old,score&groups=a", data=rows, timeout=60
    )
    texts = [
        post(server, rows, groups="a,b", **rich).text,
        post(server, awkward_rows(), format="prometheus", confidence="0.9").text,
        compared.text,
    ]
    for text in texts:
        check = subprocess.run(
            ["promtool", "check", "metrics"],
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )
        assert check.returncode == 0, check.stderr
        samples = [line.rpartition(" ")[0] for line in text.split("\n")[:-1] if line[0] != "#"]
        assert len(samples) == len(set(samples)) > 50
    assert f"\ncutline_auroc {post(server, rows).json()['auroc']}\n" in texts[0]
    assert 'cutline_groups_rows{group_1="1",group_2="2"} 666\n' in texts[0]
    assert 'cutline_groups_rows{group="i\\\\j\\nk"} 2\n' in texts[1]


def test_the_plot_breaks_its_line_at_an_empty_step(server: str, frame: pd.DataFrame) -> None:
    rows = frame[~frame.times.dt.day.isin([11, 18])].to_csv()
    svg = ET.fromstring(post(server, rows, step="1d", fields="auroc", format="svg").text)
    lines = [line.attrib["points"].split() for line in svg.findall(".//{*}polyline")]
    assert [len(points) for points in lines] == [3, 6]
    assert len(svg.findall(".//{*}circle")) == 1
    for form in ("svg", "html"):
        text = post(server, awkward_rows(), step="1d", format=form).text
        assert "<m>" not in text
        assert "&lt;m&gt;" in text


def test_a_range_that_moves_changes_the_etag(server: str) -> None:
    run = f"{server}/v1/runs/moving"
    rows = {"y": [0, 1], "score": [0, 1], "times": ["2021-01-01", "2200-01-01"]}
    requests.post(f"{run}/batches", json=rows, timeout=60).raise_for_status()
    for start, status in [("2020-01-01", 304), ("now-1h", 200)]:
        tag = requests.get(run, params={"from": start}, timeout=60).headers["ETag"]
        time.sleep(0.01)
        again = requests.get(
            run, params={"from": start}, headers={"If-None-Match": tag}, timeout=60
        )
        assert again.status_code == status
