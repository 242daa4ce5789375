"""Evaluates a Spark DataFrame of binary labels and scores with a cutline server.

    report = evaluate(predictions, "http://localhost:8080", score="p_fraud", cost_ratio=10)

The executors count the rows of each (group, label, score), and the driver posts those counts.
Needs pyspark 4, pyarrow, pandas and requests on the driver. See docs/spark.md.
"""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import requests
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

Report = dict[str, Any]

ROWS_PER_CHUNK = 100_000
TIMEOUT_SECONDS = 600
LEAST_EXPONENT = -1074  # of a positive double


@dataclass(frozen=True)
class Grid:
    """The doubles with at most `bits` binary digits after the leading one."""

    bits: int

    def round_down(self, score: Column) -> Column:
        size = f.abs(score)
        estimate = f.floor(f.log2(size))  # can be one out, next to a power of two
        exponent = (
            f.when(f.pow(2, estimate) > size, estimate - 1)
            .when(f.pow(2, estimate + 1) <= size, estimate + 1)
            .otherwise(estimate)
        )
        step = f.pow(2, f.greatest(exponent - self.bits, f.lit(LEAST_EXPONENT)))
        # NaN and infinity pass unchanged, for the server to refuse.
        return f.when((size > 0) & (size < math.inf), f.floor(score / step) * step).otherwise(score)

    def round_up(self, threshold: float) -> float:
        exponent = math.frexp(threshold)[1] - 1
        step = math.ldexp(1, max(exponent - self.bits, LEAST_EXPONENT))
        return math.ceil(threshold / step) * step

    def restate_thresholds(self, part: Report) -> Report:
        """Makes a part of a report hold for the scores before rounding.

        round_down(score) >= t exactly when score >= round_up(t).
        """
        part.pop("next_lower_score", None)  # lost in the rounding
        match part.get("threshold"):
            case int() | float() as threshold:
                part["threshold"] = self.round_up(threshold)
                if "deploy_threshold" in part:  # the gap below may hold scores before rounding
                    part["deploy_threshold"] = part["threshold"]
            case list() as thresholds:
                part["threshold"] = [self.round_up(threshold) for threshold in thresholds]
        return part


def auroc_error_bound(counts: pd.DataFrame) -> float | None:
    """How far rounding can have moved the AUROC; None where there is only one class.

    Rounding keeps the order of scores, so it changes only the pairs of a positive and a negative
    that it ties. Such a pair counts as 1/2, and was 0, 1/2 or 1.
    """
    cells = counts.pivot_table("counts", "scores", "labels", aggfunc="sum", fill_value=0)
    if len(cells.columns) > 2:
        raise ValueError(f"Rounding needs two labels, but there are {len(cells.columns)}.")
    if len(cells.columns) < 2:
        return None
    return float((cells / cells.sum()).prod(axis="columns").sum() / 2)


def without_ignored(counts: pd.DataFrame, ignore_label: Any) -> pd.DataFrame:
    """The rows that the server kept. To it, 255, 255.0 and "255" are one label."""
    listed = (
        ignore_label if isinstance(ignore_label, list | tuple) else str(ignore_label).split(",")
    )
    ignored = {str(label).removesuffix(".0") for label in listed}
    return counts[~counts["labels"].astype(str).str.removesuffix(".0").isin(ignored)]


def add_error_bounds(report: Report, counts: pd.DataFrame) -> None:
    report["auroc_error_bound"] = auroc_error_bound(counts)
    if "groups" in report:
        bounds = {code: auroc_error_bound(part) for code, part in counts.groupby("groups")}
        for entry in report["groups"]:
            entry["auroc_error_bound"] = bounds[entry["group"]]


def number_groups(counts: pa.Table) -> tuple[pa.Table, list[Any]]:
    """Replaces each group by its index in a sorted list, so that its value comes back unchanged."""
    names = counts["groups"].unique().drop_null().sort()
    codes = pc.index_in(counts["groups"], names)
    return counts.drop_columns("groups").append_column("groups", codes), names.to_pylist()


def csv_chunks(counts: pa.Table) -> Iterator[bytes]:
    for start in range(0, max(counts.num_rows, 1), ROWS_PER_CHUNK):
        chunk = io.BytesIO()
        options = pyarrow.csv.WriteOptions(include_header=start == 0)
        pyarrow.csv.write_csv(counts.slice(start, ROWS_PER_CHUNK), chunk, options)
        yield chunk.getvalue()


def post(counts: pa.Table, url: str, token: str | None, options: Report) -> requests.Response:
    headers = {"Content-Type": "text/csv"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    reply = requests.post(
        f"{url.rstrip('/')}/v1/evaluate",
        params=options,
        headers=headers,
        data=csv_chunks(counts),
        timeout=TIMEOUT_SECONDS,
    )
    if not reply.ok:
        raise requests.HTTPError(f"{reply.status_code}: {reply.text}", response=reply)
    return reply


def evaluate(
    frame: DataFrame,
    url: str,
    *,
    label: str | Column = "label",
    score: str | Column = "score",
    prediction: str | Column | None = None,
    group: str | Column | None = None,
    relative_precision: float | None = None,
    token: str | None = None,
    **options: Any,
) -> Report:
    """The report of POST /v1/evaluate on every row of `frame`, with the same `options`.

    It is exact unless `relative_precision` is given. Then each score is first rounded down by at
    most that share of its size, and the report and its groups gain `auroc_error_bound`.
    """
    grid = None
    if relative_precision is not None:
        if not 2**-52 <= relative_precision < 1:
            raise ValueError("relative_precision must be at least 2**-52 and below 1.")
        if {"transform", "missing"} & options.keys():
            raise ValueError("Before rounding, transform scores and drop missing values in Spark.")
        grid = Grid(bits=math.ceil(-math.log2(relative_precision)))

    chosen = {"labels": label, "scores": score, "predictions": prediction, "groups": group}
    roles = {role: column for role, column in chosen.items() if column is not None}
    scores = f.col("scores").cast("double")
    rows = frame.select(*roles.values()).toDF(*roles)
    score_type = dict(rows.dtypes)["scores"]
    if score_type == "float" and not grid:
        options = {"score_type": "float32"} | options
    if score_type == "bigint":  # as doubles, those beyond 2**53 would tie
        scores = f.when(f.col("scores").between(-(2**53), 2**53), scores).when(
            scores.isNotNull(), f.raise_error("A whole-number score lies beyond 2**53.")
        )
    rows = rows.withColumn("scores", grid.round_down(scores) if grid else scores)
    counts = rows.groupBy(*roles).agg(f.count("*").alias("counts")).toArrow()
    counts, names = (counts, []) if group is None else number_groups(counts)

    reply = post(counts, url, token, options)
    report: Report = reply.json(object_hook=grid.restate_thresholds if grid else None)
    if grid:
        posted = counts.to_pandas()
        if report.get("rows_ignored"):
            posted = without_ignored(posted, options.get("ignore_label", -100))
        add_error_bounds(report, posted)
    for entry in report.get("groups", []):
        entry["group"] = names[entry["group"]]
    return report
