"""examples/cutline_spark.py on a real cluster, against one request that holds every row."""

import math
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import requests
from cutline_spark import Grid, Report, evaluate
from local_spark import local_cluster
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from sklearn.metrics import roc_auc_score

ROWS = 20_000
COUNTRIES = ["DE", "NA", 'the "rest", too']


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    with local_cluster(tmp_path_factory.mktemp("spark"), 1024, max_result="4m") as session:
        yield session


@pytest.fixture(scope="module")
def rows() -> pd.DataFrame:
    """Half of the scores are heavily tied, and half are distinct."""
    random = np.random.default_rng(1)
    labels = (random.random(ROWS) < 0.2).astype(int)
    scores = 1 / (1 + np.exp(-random.normal(1.5 * labels - 1)))
    scores[::2] = scores[::2].round(2)
    return pd.DataFrame(
        {"label": labels, "score": scores, "country": random.choice(COUNTRIES, ROWS)}
    )


def distributed(spark: SparkSession, rows: pd.DataFrame) -> DataFrame:
    return spark.createDataFrame(pa.Table.from_pandas(rows)).repartition(4)


@pytest.fixture(scope="module")
def frame(spark: SparkSession, rows: pd.DataFrame) -> DataFrame:
    return distributed(spark, rows).cache()


def figures(part: Any, path: str = "") -> dict[str, Any]:
    """A report's leaves by path, less those that describe the request."""
    if not isinstance(part, dict | list):
        return {path: part}
    children = part.items() if isinstance(part, dict) else enumerate(part)
    return {
        name: leaf
        for key, child in children
        if key not in ("rows", "columns", "group")
        for name, leaf in figures(child, f"{path}/{key}").items()
    }


def test_the_report_is_that_of_a_single_request(
    frame: DataFrame, rows: pd.DataFrame, server: str
) -> None:
    options: dict[str, Any] = {"cost_ratio": 10, "confidence": 0.95}
    columns = {
        "labels": rows.label.tolist(),
        "scores": rows.score.tolist(),
        "groups": rows.country.map(COUNTRIES.index).tolist(),
    }
    whole = requests.post(f"{server}/v1/evaluate", json=columns | options).json()

    report = evaluate(frame, server, group="country", **options)

    assert report["rows"] == len(rows.drop_duplicates()) < ROWS
    assert [entry["group"] for entry in report["groups"]] == COUNTRIES
    assert figures(report) == {
        path: pytest.approx(leaf, rel=1e-12) if isinstance(leaf, float) else leaf
        for path, leaf in figures(whole).items()
    }
    assert report["recommended"]["threshold"] == whole["recommended"]["threshold"]
    assert report["auroc"] == pytest.approx(roc_auc_score(rows.label, rows.score), rel=1e-12)


def test_text_labels_float32_scores_and_a_token(
    frame: DataFrame, rows: pd.DataFrame, start_server: Callable[..., str]
) -> None:
    report = evaluate(
        frame,
        start_server("--token", "for-the-spark-test"),
        label=f.when(f.col("label") == 1, "fraud").otherwise("fine"),
        score=f.col("score").cast("float"),
        token="for-the-spark-test",
        positive="fraud",
    )
    scores = rows.score.to_numpy(np.float32)
    assert report["auroc"] == pytest.approx(roc_auc_score(rows.label, scores), rel=1e-12)
    assert report["recommended"]["threshold"] in scores.tolist()


def assert_true_of(report: Report, rows: pd.DataFrame) -> None:
    """The AUROC is within its bound, and every threshold gives its point on unrounded scores."""
    error = abs(report["auroc"] - roc_auc_score(rows.label, rows.score))
    assert 0 < error <= report["auroc_error_bound"]
    positives, negatives = (rows.score[rows.label == label].to_numpy() for label in (1, 0))
    for point in report["metrics"], report["recommended"]:
        assert point["tp"] == (positives >= point["threshold"]).sum()
        assert point["fp"] == (negatives >= point["threshold"]).sum()
    roc = report["curves"]["roc"]
    assert roc["tpr"] == pytest.approx([(positives >= t).mean() for t in roc["threshold"]])
    assert roc["fpr"] == pytest.approx([(negatives >= t).mean() for t in roc["threshold"]])


def test_a_rounded_report_holds_for_the_unrounded_scores(
    frame: DataFrame, rows: pd.DataFrame, server: str
) -> None:
    report = evaluate(frame, server, group="country", relative_precision=0.01, threshold=0.3)

    assert report["rows"] < ROWS / 4
    assert report["auroc_error_bound"] < 0.005
    assert "next_lower_score" not in report["recommended"]
    assert_true_of(report, rows)
    for entry in report["groups"]:
        assert_true_of(entry, rows[rows.country == entry["group"]])


def test_the_bound_is_reached_in_the_worst_case(spark: SparkSession, server: str) -> None:
    rows = pd.DataFrame({"label": [0, 1, 0, 1], "score": [0.251, 0.252, 0.501, 0.502]})
    report = evaluate(distributed(spark, rows), server, relative_precision=0.1)
    assert roc_auc_score(rows.label, rows.score) == 0.75
    assert (report["auroc"], report["auroc_error_bound"]) == (0.5, 0.25)


def test_rounding_is_exact_at_every_scale(spark: SparkSession) -> None:
    powers = [math.ldexp(1, exponent) for exponent in range(-1074, 1024)]
    sizes = [0.1, *powers, *(math.nextafter(p, end) for p in powers for end in (0, math.inf))]
    scores = [*sizes, *(-size for size in sizes), sys.float_info.max]
    grid = Grid(bits=10)

    frame = distributed(spark, pd.DataFrame({"score": scores}))
    pairs = frame.select("score", grid.round_down(f.col("score"))).collect()

    assert len(pairs) == len(scores)
    for score, rounded in pairs:
        step = Fraction(2) ** (math.frexp(score)[1] - 1 - grid.bits)
        assert rounded == Fraction(score) // step * step
        assert grid.round_up(rounded) == rounded


def test_scores_that_do_not_fit_need_rounding(spark: SparkSession, server: str) -> None:
    count = 500_000
    frame = spark.range(count).selectExpr("id % 2 as label", "id + 1 as score")
    with pytest.raises(Exception, match="maxResultSize"):
        evaluate(frame, server)

    report = evaluate(frame, server, relative_precision=1e-3)
    assert report["positives"] + report["negatives"] == count
    assert abs(report["auroc"] - (0.5 + 1 / count)) <= report["auroc_error_bound"] < 1e-3


@pytest.mark.parametrize("score", [math.nan, math.inf, None])
def test_rounding_hides_no_unusable_score(frame: DataFrame, server: str, score: float) -> None:
    spoilt = f.when(f.col("score") > 0.9, f.lit(score)).otherwise(f.col("score"))
    with pytest.raises(requests.HTTPError, match=r"422.*scores"):
        evaluate(frame, server, score=spoilt, relative_precision=0.01)


@pytest.mark.parametrize(
    "options", [{"relative_precision": 0}, {"relative_precision": 0.1, "transform": "sigmoid"}]
)
def test_rounding_refuses_what_it_cannot_bound(
    frame: DataFrame, server: str, options: dict[str, Any]
) -> None:
    with pytest.raises(ValueError, match=r"relative_precision|transform"):
        evaluate(frame, server, **options)


def test_padding_is_ignored_also_in_the_error_bound(spark: SparkSession, server: str) -> None:
    rows = pd.DataFrame({"label": [0, 1, 1, -100], "score": [0.1, 0.9, 0.1, 0.9]})
    report = evaluate(distributed(spark, rows), server, relative_precision=1e-3)
    assert (report["auroc"], report["auroc_error_bound"], report["rows_ignored"]) == (0.75, 0.25, 1)


def test_a_confidence_needs_its_prediction(spark: SparkSession, server: str) -> None:
    rows = pd.DataFrame({"label": [1, 1, 0, 0], "score": [0.9, 0.7, 0.8, 0.95]})
    frame = distributed(spark, rows.assign(predicted=rows.label))
    with pytest.raises(requests.HTTPError, match="transform=confidence"):
        evaluate(frame, server, prediction="predicted")
    assert evaluate(frame, server, prediction="predicted", transform="confidence")["auroc"] == 1


def test_scores_keep_the_precision_of_their_type(spark: SparkSession, server: str) -> None:
    floats = spark.createDataFrame([(0, 0.5), (1, 0.7)], "label int, score float")
    assert evaluate(floats, server, threshold=0.7)["metrics"]["tp"] == 1
    longs = spark.createDataFrame([(0, 2**53), (1, 2**53 + 1)], "label int, score long")
    with pytest.raises(Exception, match="lies beyond"):
        evaluate(longs, server)
