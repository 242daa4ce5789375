"""The Python package in process: what it takes, and what it gives."""

import json
import pickle
import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import cutline
import ml_dtypes
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import requests
from numpy.typing import NDArray
from scipy import sparse
from sklearn import metrics

RANDOM = np.random.default_rng(0)
ROWS = 300
# Multiples of 1/128 are exact in every type of float.
SCORES = RANDOM.integers(1, 128, ROWS) / 128
LABELS = (RANDOM.random(ROWS) < SCORES).astype(np.int64)
NAMES = np.array(["well", "sick"])[LABELS]
SITES = RANDOM.choice(["north", "south, far", "é"], ROWS)
AUROC = pytest.approx(metrics.roc_auc_score(LABELS, SCORES), abs=1e-12)
CLASSES = RANDOM.integers(3, size=ROWS)
ROWS_OF_SCORES = RANDOM.dirichlet([1, 1, 1], ROWS)
COLUMNS: dict[str, Any] = {"truth": NAMES, "p": SCORES, "site": SITES}


def misaligned(array: NDArray[Any]) -> NDArray[Any]:
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)


HOLDERS: dict[str, Callable[[Any], Any]] = {
    "list": lambda a: a.tolist(),
    "generator": lambda a: (item for item in a),
    "strided": lambda a: np.column_stack([a, a])[:, 1],
    "backwards": lambda a: a[::-1].copy()[::-1],
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "misaligned": misaligned,
    "one column": lambda a: a[:, None],
    "objects": lambda a: a.astype(object),
    "masked": np.ma.masked_array,
    "pandas": lambda a: pd.Series(a, index=range(ROWS, 0, -1)),
    "pandas, nullable": lambda a: pd.Series(a).convert_dtypes(),
    "pandas, Arrow": lambda a: pd.Series(a).convert_dtypes(dtype_backend="pyarrow"),
    "pandas, category": lambda a: pd.Series(a, dtype="category"),
    "Categorical": pd.Categorical,
    "Polars": pl.Series,
    "Arrow": pa.array,
    "Arrow, chunked": lambda a: pa.chunked_array([a[:7], a[7:]]),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_any_holder_of_numbers_or_text(hold: Callable[[Any], Any]) -> None:
    assert cutline.evaluate(hold(LABELS), hold(SCORES)).auroc == AUROC
    report = cutline.evaluate(hold(NAMES), hold(SCORES), positive="sick", groups=hold(SITES))
    assert report == cutline.evaluate(NAMES, SCORES, positive="sick", groups=SITES)
    assert {group.group: group.auroc for group in report.groups} == {
        site: pytest.approx(metrics.roc_auc_score(LABELS[site == SITES], SCORES[site == SITES]))
        for site in SITES
    }


@pytest.mark.parametrize("kind", ["U", "U40", "S", "T"])
def test_an_array_of_texts_is_read_as_their_list(kind: str) -> None:
    # Each differs from another only in its last letter, at every length that a lookup tells apart.
    texts = np.array(["a" * n + last for n in range(20) for last in "ab"], kind)
    groups = texts[np.arange(ROWS) % len(texts)]
    report = cutline.evaluate(LABELS, SCORES, groups=groups)
    assert report == cutline.evaluate(LABELS, SCORES, groups=groups.tolist())
    assert {group.group: group.rows for group in report.groups} == Counter(
        text if isinstance(text, str) else text.decode() for text in groups.tolist()
    )


@pytest.mark.parametrize("kind", [np.float16, ml_dtypes.bfloat16, np.float32, np.longdouble])
def test_any_type_of_float(kind: Any) -> None:
    report = cutline.evaluate(LABELS.astype(bool), SCORES.astype(kind))
    assert report.log_loss == pytest.approx(metrics.log_loss(LABELS, SCORES))


@pytest.mark.parametrize("kind", "?bBhHiIlLqQefd")
def test_plain_arrays_are_read_as_those_of_a_mapping_are(kind: str) -> None:
    """`evaluate` has a shortcut for them. A wrong sign would change the scores' order."""
    scores = (LABELS - CLASSES) % 2**53 if kind in "LQ" else LABELS - CLASSES
    columns = {"labels": LABELS.astype(kind), "scores": scores.astype(kind)}
    options: dict[str, Any] = {"cost_ratio": 0.1, "max_points": 7, "direction": "lower"}
    assert cutline.evaluate(**columns, **options) == cutline.evaluate(data=columns, **options)


def structured(columns: dict[str, Any]) -> Any:
    return pd.DataFrame(columns).to_records(index=False)


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, structured]
)
def test_frames_with_columns_by_name_and_arrays_beside_them(make: Callable[[Any], Any]) -> None:
    frame = make(COLUMNS | {"score": 1 - SCORES})
    report = cutline.evaluate("truth", "p", data=frame, positive="sick", groups="site")
    assert report.auroc == AUROC
    assert report.columns.ignored == ["score"]
    assert [group.group for group in report.groups] == sorted(set(SITES))
    assert cutline.evaluate("truth", SCORES, data=frame, positive="sick").auroc == AUROC


def test_a_column_that_nobody_wants_is_not_looked_at() -> None:
    frame = pd.DataFrame({"y": LABELS, "score": SCORES, 7: np.full(ROWS, 1j)})
    assert cutline.evaluate(data=frame).auroc == AUROC


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.jsonl", "a.parquet"])
def test_files(name: str, tmp_path: Path) -> None:
    frame, path = pd.DataFrame(COLUMNS), tmp_path / name
    if "csv" in name:
        frame.to_csv(path)
    elif "jsonl" in name:
        frame.to_json(path, orient="records", lines=True)
    else:
        frame.to_parquet(path)
    assert cutline.evaluate("truth", "p", data=path, positive="sick").auroc == AUROC
    for data, rows in (tmp_path, ROWS), ([path, str(path)], 2 * ROWS):
        assert cutline.evaluate("truth", "p", data=data, positive="sick").rows == rows
    with pytest.raises(FileNotFoundError):
        cutline.evaluate(data=tmp_path / "absent.csv")


def test_many_classes_by_position_or_by_name() -> None:
    expected = pytest.approx(metrics.log_loss(CLASSES, ROWS_OF_SCORES))
    cells = pd.Series(list(ROWS_OF_SCORES))
    for scores in np.asfortranarray(ROWS_OF_SCORES), cells, pl.Series(ROWS_OF_SCORES):
        assert cutline.evaluate(CLASSES, scores).log_loss == expected
    named = pd.DataFrame(ROWS_OF_SCORES, columns=["z", "y", "x"])
    assert cutline.evaluate(np.array(["z", "y", "x"])[CLASSES], named).log_loss == expected


def test_labels_and_scores_in_frames_with_the_same_many_names() -> None:
    truth, scores = RANDOM.integers(2, size=(ROWS, 40)), RANDOM.random((ROWS, 40))
    names = [f"tag {i}" for i in range(40)]
    expected = pytest.approx(metrics.roc_auc_score(truth, scores))
    frames = pd.DataFrame(truth, columns=names), pd.DataFrame(scores, columns=names)[names[::-1]]
    assert cutline.evaluate(*frames).auroc == expected
    assert cutline.evaluate(sparse.csr_array(truth), scores).auroc == expected


def test_tokens_and_pixels() -> None:
    labels = np.where(np.arange(ROWS) % 7, CLASSES, -100)
    kept = labels >= 0
    expected = pytest.approx(metrics.log_loss(labels[kept], ROWS_OF_SCORES[kept]))
    tokens = cutline.evaluate(labels.reshape(5, 60), ROWS_OF_SCORES.reshape(5, 60, 3))
    assert (tokens.rows, tokens.log_loss) == (kept.sum(), expected)
    pixels = ROWS_OF_SCORES.reshape(5, 6, 10, 3).transpose(0, 3, 1, 2)
    assert cutline.evaluate(labels.reshape(5, 6, 10), pixels).log_loss == expected


def test_sentences_and_sets() -> None:
    report = cutline.evaluate(
        [["B", "O"], ["O"]], predictions=[["B", "B"], ["O"]], task="multiclass"
    )
    assert (report.rows, report.metrics.accuracy) == (3, pytest.approx(2 / 3))
    sets = cutline.evaluate([{"a", "b"}, {"b"}], predictions=[{"a"}, {"b"}], task="multilabel")
    assert sets.metrics.hamming_loss == 1 / 4
    silent = cutline.evaluate([["a", "b"], ["b"]], predictions=[[], []], task="multilabel")
    assert silent.metrics.hamming_loss == 3 / 4


@pytest.mark.parametrize("hold", [list, iter, pd.Series, lambda rows: [r.tolist() for r in rows]])
def test_sentences_are_their_tokens(hold: Callable[[Any], Any]) -> None:
    def sentences(tokens: Any) -> Any:
        return hold(np.split(tokens, [0, 2, 4, 5, 5, 40, ROWS]))

    whole = {"labels": CLASSES, "scores": ROWS_OF_SCORES, "weights": SCORES, "groups": SITES}
    split: dict[str, Any] = {role: sentences(tokens) for role, tokens in whole.items()}
    assert cutline.evaluate(**split, task="multiclass") == cutline.evaluate(**whole)


def test_images_of_unequal_size_beside_a_frame() -> None:
    masks = [CLASSES[:60].reshape(6, 10), CLASSES[60:].reshape(12, 20)]
    scores = [ROWS_OF_SCORES[:60].reshape(6, 10, 3), ROWS_OF_SCORES[60:].reshape(12, 20, 3)]
    frame = pl.DataFrame({"site": ["a", "b"]})
    report = cutline.evaluate(masks, scores, data=frame, groups="site", task="multiclass")
    assert report.log_loss == pytest.approx(metrics.log_loss(CLASSES, ROWS_OF_SCORES))
    assert [group.rows for group in report.groups] == [60, 240]


def test_rows_that_are_missing_empty_or_a_single_name() -> None:
    labels, predictions = [None, ["a", "b"], "a", [], None], [["a"], ["a"], ["a"], ["b"], []]
    report = cutline.evaluate(labels, predictions=predictions, task="multilabel", missing="drop")
    assert (report.rows, report.rows_dropped) == (3, 2)
    assert report.metrics.hamming_loss == pytest.approx(2 / 6)
    with pytest.raises(cutline.Error, match="infinite") as caught:
        cutline.evaluate([[0, 1, 1], [0, 1]], [[0.1, 0.7, 0.7], [0.2, np.inf]], task="binary")
    assert caught.value.row == 1


NARROW = np.array([0.1, 0.7, 0.7, 0.2], np.float32)


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        ([0, 1, 1, 0], np.ma.masked_array(NARROW, [False, False, False, True])),
        ([0, 1, 1, 0], pd.Series([*NARROW[:3], None], dtype="Float32")),
        ([0, 1, 1, 0], pd.Series([*NARROW[:3], None], dtype="float[pyarrow]")),
        ([[0], [1, 1, 0]], [NARROW[:1], NARROW[1:]]),
    ],
)
def test_float32_scores_meet_a_threshold_that_they_equal(labels: Any, scores: Any) -> None:
    report = cutline.evaluate(labels, scores, threshold=0.7, missing="drop", task="binary")
    assert report.metrics.recall == 1


MISSING = {
    "None": ["a", None, "b", "a"],
    "NaN": np.array(["a", np.nan, "b", "a"], object),
    "pandas": pd.Series(["a", None, "b", "a"], dtype="string"),
    "category": pd.Series(["a", None, "b", "a"], dtype="category"),
    "Int64": pd.Series([1, None, 2, 1], dtype="Int64"),
    "NA": [1, pd.NA, 2, 1],
    "NaT": np.array(["2027-01", "NaT", "2027-02", "2027-01"], "datetime64[M]"),
    "masked": np.ma.masked_array([1, 1, 2, 1], [False, True, False, False]),
    "Polars": pl.Series(["a", None, "b", "a"]),
}


@pytest.mark.parametrize("groups", MISSING.values(), ids=MISSING)
def test_a_missing_value_is_refused_or_dropped(groups: Any) -> None:
    columns = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.9, 0.3, 0.8], "groups": groups}
    with pytest.raises(cutline.Error, match='missing="drop"') as caught:
        cutline.evaluate(**columns)
    assert (caught.value.code, caught.value.column, caught.value.row) == (
        "missing_value",
        "groups",
        1,
    )
    report = cutline.evaluate(**columns, missing="drop")
    assert (report.rows_dropped, report.auroc, len(report.groups)) == (1, 1, 2)


@pytest.mark.parametrize(
    "groups", [[1, 2.5, 1, 2.5], [2.5, 1, 2.5, 1], [1, 2**63, 1, 2**63], ["a", 1, "a", 1]]
)
def test_a_list_whose_items_are_not_all_like_its_first(groups: list[Any]) -> None:
    report = cutline.evaluate([0, 0, 1, 1], [0, 0.5, 1, 0.25], groups=groups)
    assert {str(group.group): group.auroc for group in report.groups} == {
        str(groups[0]): 1,
        str(groups[1]): 0,
    }


def test_large_whole_numbers_beside_a_missing_one_stay_apart() -> None:
    groups = [2**60 + 1, 2**60 + 1, 2**60 + 2, np.nan]
    report = cutline.evaluate(LABELS[:4], SCORES[:4], groups=groups, missing="drop")
    assert [int(group.group) for group in report.groups] == groups[1:3]


@pytest.mark.parametrize("year", ["-5000", "10000", "20000000"])
def test_a_group_that_is_a_time_must_lie_in_the_calendar(year: str) -> None:
    groups = np.array(["2027", year], "datetime64[s]")
    with pytest.raises(cutline.Error, match="outside the years") as caught:
        cutline.evaluate([0, 1], [0.1, 0.9], groups=groups)
    assert (caught.value.column, caught.value.row) == ("groups", 1)


def test_times_of_any_kind() -> None:
    hours = pd.date_range("2027-01-01", periods=ROWS, freq="h", tz="UTC")
    plain = hours.tz_localize(None).to_numpy()
    for times in hours.tz_convert("Asia/Tokyo"), plain, plain.astype("M8[D]"), list(hours):
        report = cutline.evaluate(LABELS, SCORES, times=times, from_=date(2027, 1, 3))
        assert report.auroc == pytest.approx(metrics.roc_auc_score(LABELS[48:], SCORES[48:]))


def test_a_report_is_the_servers_in_every_form(server: str) -> None:
    report = cutline.evaluate(LABELS, SCORES, cost_ratio=10, confidence=0.9)
    body = {"labels": LABELS.tolist(), "scores": SCORES.tolist(), "cost_ratio": 10}

    def served(**query: str) -> str:
        return requests.post(f"{server}/v1/evaluate?confidence=0.9", params=query, json=body).text

    assert json.loads(json.dumps(report)) == json.loads(served())
    assert f"{report}\n" == served(format="text")
    assert report.render("html") == served(format="html")
    assert report.plot("pr") == served(format="svg", plot="pr")
    assert re.fullmatch(
        '<iframe sandbox [^<>]* srcdoc="[^<>"]+"></iframe>', report._repr_html_() or ""
    )
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, str(copy), copy.recommended.cost) == (
        report,
        str(report),
        report.recommended.cost,
    )


@pytest.mark.parametrize(
    "call",
    [
        {"labels": NAMES, "scores": SCORES, "positive": "sick", "groups": SITES, "confidence": 0.9},
        {"labels": LABELS == 1, "scores": -1e300 * SCORES, "max_points": "all", "worst": 3},
        {"labels": LABELS, "scores": 2.0**55 * SCORES, "require": "auroc>0.5"},
        {"labels": 0 * LABELS, "scores": SCORES, "groups": ['"\\\x7f', "\u2028"] * (ROWS // 2)},
        {"labels": CLASSES, "scores": ROWS_OF_SCORES, "weights": SCORES, "bootstrap": 100},
        {"labels": LABELS, "scores": SCORES, "times": 1.8e9 + 3600 * np.arange(ROWS), "step": "1d"},
    ],
)
def test_a_reports_values_are_those_of_its_json(call: dict[str, Any]) -> None:
    report = cutline.evaluate(**call)
    # As text, so that 1 differs from 1.0 and from True, and the order of members counts.
    assert json.dumps(report) == json.dumps(json.loads(report.render("json")))


@pytest.mark.parametrize("fields", ["curves", "curves.cost,curves.roc,recommended", "auroc"])
def test_a_report_of_some_fields_is_drawn_or_refused(fields: str) -> None:
    report = cutline.evaluate(LABELS, SCORES, fields=fields)
    assert report.render("html").endswith("</html>\n")
    for kind in "roc", "pr", "cost", "confusion", "calibration":
        try:
            assert "<svg" in report.plot(kind)
        except cutline.Error as refusal:
            assert refusal.code == "invalid_option"


def test_flat_has_every_single_number_by_its_path() -> None:
    report = cutline.evaluate(CLASSES, ROWS_OF_SCORES, groups=SITES, confidence=0.9)
    flat = report.flat("val/")
    assert all(type(value) in (int, float) for value in flat.values())
    assert flat["val/metrics.accuracy"] == np.mean(ROWS_OF_SCORES.argmax(1) == CLASSES)
    assert flat["val/groups.north.rows"] == np.sum(SITES == "north")
    assert flat["val/classes.2.auroc"] == report.classes[2].auroc
    assert "auroc" not in cutline.evaluate([1, 1], [0.2, 0.7]).flat()


def test_compare() -> None:
    models = {"old": 1 - SCORES, "new": SCORES}
    report = cutline.compare(LABELS, models)
    assert report.flat()["models.new.auroc"] == AUROC
    assert report.pairs == cutline.compare("y", ["old", "new"], data=models | {"y": LABELS}).pairs


def test_options_of_any_shape() -> None:
    names = np.array(["a,b", "c+", "d"])
    report = cutline.evaluate(
        names[CLASSES], ROWS_OF_SCORES, classes=names, cost_ratio=(1, 2.5, np.int8(3)), top_k=None
    )
    assert [(each.label, (each.cost - each.fp) / each.fn) for each in report.classes] == [
        ("a,b", 1),
        ("c+", 2.5),
        ("d", 3),
    ]


@pytest.mark.parametrize(
    ("keywords", "code", "words"),
    [
        ({"labels": NAMES}, "ambiguous_labels", "positive"),
        ({"pos_label": 1}, "unknown_option", "positive"),
        ({"scores": SCORES[1:]}, "shape_mismatch", "299"),
        ({"scores": None}, "missing_column", 'scores="NAME"'),
        ({"labels": [], "scores": []}, "no_rows", "empty"),
        ({"scores": np.full(ROWS, np.inf)}, "invalid_value", "infinite"),
        ({"weights": -SCORES}, "invalid_value", "0 or more"),
        ({"weights": {"a": SCORES, "b": SCORES}}, "shape_mismatch", "several"),
        ({"scores": SCORES * 1j}, "unsupported_format", "complex"),
        ({"labels": [[0, 1], [1]], "scores": [[0, 1], [1]]}, "shape_mismatch", "sentences"),
        ({"scores": [[[0.5], [0.5, 0.5]], [[1]]], "task": "binary"}, "shape_mismatch", "within"),
        ({"labels": [{"a": 1, "b": 0}], "task": "multilabel"}, "shape_mismatch", "mapping"),
        ({"format": "html"}, "invalid_option", "render"),
        ({"data": 7}, "unsupported_format", "frame"),
    ],
)
def test_refusals(keywords: dict[str, Any], code: str, words: str) -> None:
    with pytest.raises(cutline.Error, match=words) as caught:
        cutline.evaluate(**{"labels": LABELS, "scores": SCORES} | keywords)
    assert pickle.loads(pickle.dumps(caught.value)).code == code
