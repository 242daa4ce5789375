"""Random combinations of options: every way in gives one answer, and it is scikit-learn's.

CUTLINE_CASES=FIRST:END chooses other seeds.
"""

import io
import json
import math
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cutline as package
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
import safetensors.numpy
from random_cases import DAY, Case, Row, random_case
from scipy.special import expit, softmax
from sklearn import metrics

SEEDS = range(*map(int, os.environ.get("CUTLINE_CASES", "0:80").split(":")))
FORMATS = ["text", "markdown", "html", "csv", "prometheus"]
PLOTS = "roc pr cost confusion calibration histogram thresholds gains net_benefit groups series"

Report = dict[str, Any]


def columns_of(rows: list[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in rows[0]}


def as_json(rows: list[Row]) -> bytes:
    return json.dumps(columns_of(rows)).encode()


def as_lines(rows: list[Row]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_csv(rows: list[Row]) -> bytes:
    return pd.DataFrame(rows, dtype=object).to_csv(index=False).encode()


def as_parquet(rows: list[Row]) -> bytes:
    pq.write_table(pa.table(columns_of(rows)), file := io.BytesIO())
    return file.getvalue()


def as_tensors(rows: list[Row]) -> bytes:
    columns = columns_of(rows).items()
    return safetensors.numpy.save({name: np.array(cells, float) for name, cells in columns})


def encodings(case: Case) -> list[Callable[[list[Row]], bytes]]:
    if isinstance(case.classes[0], str):
        return [as_json, as_csv, as_parquet, as_lines]
    return [as_json, as_csv, as_parquet, as_lines, as_tensors]


def batches_of(case: Case) -> list[list[Row]]:
    third = len(case.rows) // 3
    return [case.rows[:third], case.rows[third : 2 * third], case.rows[2 * third :]]


def route_of(case: Case) -> str:
    return "compare" if case.models else "evaluate"


def ask(server: str, case: Case, body: bytes, **changes: str | None) -> requests.Response:
    url = f"{server}/v1/{route_of(case)}"
    reply = requests.post(url, body, params=case.options | changes, timeout=60)
    assert reply.status_code in (200, 400, 422), (changes, reply.text)
    return reply


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value by its path, but for those that tell how the rows came."""
    if not isinstance(value, (dict, list)):
        yield path, value
        return
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in ("columns", "batches", "message"):
            yield from leaves(member, f"{path}.{key}")


def numbers_of(report: Report) -> dict[str, Any]:
    return {"code": report["code"]} if "code" in report else dict(leaves(report))


def differences(ours: dict[str, Any], theirs: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    pairs = [(path, ours.get(path, "absent"), theirs.get(path, "absent")) for path in ours | theirs]
    return [
        (path, a, b)
        for path, a, b in pairs
        if a != b and not ({type(a), type(b)} <= {int, float} and math.isclose(a, b, rel_tol=1e-12))
    ]


def caught(call: Callable[[], Report]) -> Report:
    try:
        return call()
    except package.Error as refusal:
        return {"code": refusal.code, "detail": str(refusal)}


def accumulated(case: Case) -> Report:
    seen = package.Accumulator()
    for rows in batches_of(case):
        seen.update(data=pa.table(columns_of(rows)), **case.reading)
    return (seen.compare if case.models else seen.compute)(**case.report)


def stored(server: str, case: Case, seed: int) -> Report:
    url, forms = f"{server}/v1/runs/{seed}", encodings(case)
    for number, rows in enumerate(batches_of(case)):
        body = forms[(seed + number) % len(forms)](rows)
        reply = requests.put(f"{url}/batches/{number}", body, params=case.reading, timeout=60)
        if not reply.ok:
            return dict(reply.json())
    return dict(requests.get(url + "/compare" * bool(case.models), case.report, timeout=60).json())


@pytest.mark.parametrize("seed", SEEDS)
def test_every_way_in_gives_one_answer(
    seed: int, server: str, cutline: Path, tmp_path: Path
) -> None:
    case = random_case(seed)
    answers = {form.__name__: ask(server, case, form(case.rows)).json() for form in encodings(case)}
    expected = answers["as_json"]
    for name, caller in ("python", package), ("client", package.Client(server)):
        call = getattr(caller, route_of(case))
        answers[name] = caught(partial(call, data=columns_of(case.rows), **case.options))
    answers["accumulator"] = caught(lambda: accumulated(case))
    answers["run"] = stored(server, case, seed)

    files = []
    for number, rows in enumerate([case.rows] if case.models else batches_of(case)):
        files.append(tmp_path / str(number))
        files[-1].write_bytes(as_csv(rows))
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in case.options.items()]
    done = subprocess.run(
        [cutline, route_of(case), *files, *flags], capture_output=True, check=False
    )
    if "code" in expected:
        assert done.returncode in (2, 3), expected
    else:
        assert done.returncode == (0 if expected.get("passed", True) else 5), done.stderr
        answers["command line"] = json.loads(done.stdout)

    faults = {}
    for name, answer in answers.items():
        found = differences(numbers_of(answer), numbers_of(expected))
        if name in ("run", "accumulator") and "predictions" in case.rows[0]:
            # They keep such rows as counts, over which a bootstrap draws other resamples.
            found = [each for each in found if "interval" not in each[0]]
        if found:
            faults[name] = answer.get("detail") or expected.get("detail") or found[:2]
    assert not faults, f"{faults} under {case.options}"


@pytest.mark.parametrize("seed", [s for s in SEEDS if random_case(s).task != "multilabel"])
def test_sentences_count_as_their_tokens(seed: int, server: str) -> None:
    case = random_case(seed)
    case.rows = [{k: v for k, v in row.items() if k != "ids"} for row in case.rows]
    expected = numbers_of(ask(server, case, as_json(case.rows)).json())
    for lengths in (4,), (1, 5):
        tokens = iter(case.rows)
        sentences = [list(islice(tokens, n)) for n in islice(cycle(lengths), len(case.rows))]
        rows = [columns_of(sentence) for sentence in sentences if sentence]
        call = partial(getattr(package, route_of(case)), data=columns_of(rows), **case.options)
        answers = [ask(server, case, form(rows)).json() for form in (as_json, as_parquet)]
        for way, answer in enumerate([*answers, caught(call)]):
            found = differences(numbers_of(answer), expected)
            assert not found, f"{way} {lengths} {answer.get('detail', found[:2])} {case.options}"


@pytest.mark.parametrize("seed", SEEDS)
def test_every_form_is_written_or_refused(seed: int, server: str) -> None:
    case = random_case(seed)
    body = as_json(case.rows)
    reported = ask(server, case, body).ok
    for form in FORMATS:
        reply = ask(server, case, body, format=form)
        may_refuse = form in ("csv", "prometheus")
        assert reply.ok == reported or (may_refuse and reply.status_code == 400), (form, reply.text)
        assert not re.search(r"\b(nan|inf)\b|\(null\)", reply.text), (form, case.options)
    for plot in PLOTS.split():
        reply = ask(server, case, body, format="svg", plot=plot, fields=None)
        assert not re.search(r"\b(nan|inf)\b|\(null\)", reply.text), (plot, case.options)


@pytest.mark.parametrize("seed", [s for s in SEEDS if "step" not in random_case(s).options])
def test_fields_change_no_number(seed: int, server: str) -> None:
    case = random_case(seed)
    body = as_json(case.rows)
    whole = numbers_of(ask(server, case, body, fields=None).json())
    named = [path for path in whole if path != "code" and "warnings" not in path]
    paths = {re.sub(r"\.\d+", "", path)[1:] for path in named}
    for path in sorted(paths)[seed % 11 :: 11]:
        part = numbers_of(ask(server, case, body, fields=path).json())
        part = {key: value for key, value in part.items() if "warnings" not in key}
        assert part.items() <= whole.items(), (path, case.options)


def counted_rows(case: Case) -> list[Row]:
    sites = (0, 2) if "where" in case.options else (0, 1, 2)
    return [
        row
        for row in case.rows
        if None not in row.values()
        and row["labels"] not in (-100, 255)
        and row.get("site", 0) in sites
    ]


def between(rows: list[Row], start: float, end: float) -> list[Row]:
    return [row for row in rows if start <= row["times"] < end]


def defined_values(case: Case, rows: list[Row], column: str) -> dict[str, float]:
    """Some numbers of a report on these rows, if they hold every class."""
    options = case.options
    rows = [row for row in rows if row.get("weights", 1) * row.get("counts", 1) > 0]
    mass = np.array([row.get("weights", 1) * row.get("counts", 1) for row in rows], float)
    truth = np.array([row["labels"] for row in rows])
    if case.task != "multilabel":
        truth = truth.reshape(-1, 1) == np.array(case.classes)
    if not (rows and truth.any(0).all() and not truth.all(0).any()):
        return {}
    if "prevalence" in options:
        share = float(options["prevalence"])
        mass *= truth @ ([1 - share, share] / (mass @ truth)) * mass.sum()
    scores = np.array([row[column] for row in rows]).reshape(len(rows), -1)
    if "transform" in options:
        scores = softmax(scores, 1) if case.task == "multiclass" else expit(scores)
    truth = truth[:, 1:] if case.task == "binary" else truth
    sign = -1 if "direction" in options else 1
    values = {}
    if options.get("transform") != "softmax":  # whose rounding makes and breaks ties
        for name, area in (
            ("auroc", metrics.roc_auc_score),
            ("auprc", metrics.average_precision_score),
        ):
            areas = [
                area(y, sign * s, sample_weight=mass)
                for y, s in zip(truth.T, scores.T, strict=True)
            ]
            values[name] = float(np.mean(areas))
    if case.task == "binary" and sign == 1:
        values["log_loss"] = metrics.log_loss(truth[:, 0], scores[:, 0], sample_weight=mass)
    if case.task == "multiclass" or "threshold" in options or sign == 1:
        called = sign * scores >= sign * float(options.get("threshold", 0.5))
        if case.task == "multiclass":
            called = np.eye(3)[(sign * scores).argmax(1)]
        values["metrics.accuracy"] = np.average((called == truth).all(1), weights=mass)
    limits = {"objective", "min_recall", "min_precision", "max_fpr", "max_alert_rate"}
    if case.task == "binary" and not limits & options.keys():
        miss = np.array([row.get("miss_cost", float(options.get("cost_ratio", 1))) for row in rows])
        alarm, hit = float(options.get("false_alarm_cost", 1)), float(options.get("hit_cost", 0))
        called = sign * scores.T >= np.append(sign * scores, np.inf).reshape(-1, 1)
        costs = np.where(truth.T, np.where(called, hit, miss), called * alarm)
        values["recommended.cost"] = (costs @ mass).min()
    return values


def reports_in(case: Case, report: Report, rows: list[Row]) -> Iterator[tuple[Report, list[Row]]]:
    """The report, each group's and each step's, by path, with their rows."""
    ranged = "from" in case.options
    start, end = (pd.Timestamp(case.options.get(name, 0)).timestamp() for name in ("from", "to"))
    if "series" in report:
        days = 2 if "window" in case.options else 1
        for step, time in enumerate(report["series"]["time"]):
            close = pd.Timestamp(time).timestamp() + DAY
            covered = between(rows, close - days * DAY, min(close, end) if ranged else close)
            yield {f".{path}": values[step] for path, values in report["series"].items()}, covered
    else:
        yield dict(leaves(report)), between(rows, start, end) if ranged else rows
    for group in report.get("groups", []):
        names = dict(zip(["site", "shift"], np.ravel(group["group"]), strict=False))
        yield from reports_in(case, group, [row for row in rows if names.items() <= row.items()])


def test_numbers_follow_their_definitions(server: str) -> None:
    checked = 0
    for seed in SEEDS:
        case = random_case(seed)
        if "predictions" in case.rows[0] or "predictions" in case.options:
            continue
        reply = ask(server, case, as_json(case.rows), fields=None).json()
        for model in reply.get("models", [reply]):
            for given, rows in reports_in(case, model, counted_rows(case)):
                for path, value in defined_values(case, rows, model.get("name", "scores")).items():
                    if f".{path}" in given:
                        checked += 1
                        assert given[f".{path}"] == pytest.approx(value, rel=1e-9), (seed, path)
    assert checked > 4 * len(SEEDS)
