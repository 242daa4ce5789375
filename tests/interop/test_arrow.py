"""Parquet and Arrow data as pandas, Polars and pyarrow write it, against the same rows as JSON."""

import gzip
import io
import json
import random
import shutil
import subprocess
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
from sklearn.metrics import roc_auc_score

LABELS = [0, 0, 1, 1, 0, 1]
WORDS = ["no", "no", "yes", "yes", "no", "yes"]
SCORES = [0.125, 0.5, 0.375, 0.75, 0.25, 0.875]
CLASSES = [0, 1, 2, 1, 0, 2]
ROWS = [[0.5, 0.25, 0.25], [0.0, 1.0, 0.0], [0.25, 0.5, 0.25]] * 2
TABLE = pa.table({"label": LABELS, "score": SCORES})
VECTOR = pa.struct(
    [
        ("type", pa.int8()),
        ("size", pa.int32()),
        ("indices", pa.list_(pa.int32())),
        ("values", pa.list_(pa.float64())),
    ]
)


def parquet(table: pa.Table, **how: Any) -> bytes:
    out = io.BytesIO()
    pq.write_table(table, out, **{"row_group_size": 4, **how})
    return out.getvalue()


def ipc(table: pa.Table, writer: Any = pa.ipc.new_stream, compression: str | None = None) -> bytes:
    out = io.BytesIO()
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with writer(out, table.schema, options=options) as opened:
        opened.write_table(table, max_chunksize=4)
    return out.getvalue()


def arrow_file(table: pa.Table) -> bytes:
    return ipc(table, pa.ipc.new_file)


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def post(server: str, body: bytes, **query: object) -> Any:
    options = {name: str(value) for name, value in query.items()}
    return requests.post(f"{server}/v1/evaluate", params=options, data=body, timeout=60).json()


def expect_same(server: str, table: pa.Table, plain: dict[str, Any], **query: object) -> None:
    expected = post(server, json.dumps(plain).encode(), **query)
    assert "code" not in expected, expected
    for write in (ipc, arrow_file, parquet):
        assert post(server, write(table), **query) == expected, write.__name__


WRITERS: dict[str, Callable[[], bytes]] = {
    **{
        f"Parquet, {codec}": lambda codec=codec: parquet(TABLE, compression=codec)
        for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")
    },
    "Parquet, second pages": lambda: parquet(TABLE, data_page_version="2.0"),
    "Parquet in gzip": lambda: gzip.compress(parquet(TABLE)),
    "Arrow, lz4": lambda: ipc(TABLE, compression="lz4"),
    "Arrow, zstd": lambda: ipc(TABLE, pa.ipc.new_file, "zstd"),
    "pandas": lambda: written(TABLE.to_pandas().to_parquet),
    "pandas, Feather": lambda: written(TABLE.to_pandas().to_feather),
    "Polars": lambda: written(pl.DataFrame(TABLE).write_parquet),
    "Polars, file": lambda: written(pl.DataFrame(TABLE).write_ipc),
    "Polars, stream": lambda: written(pl.DataFrame(TABLE).write_ipc_stream),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_every_writer_is_read(server: str, cutline: Path, tmp_path: Path, writer: str) -> None:
    body, expected = WRITERS[writer](), post(server, json.dumps(TABLE.to_pydict()).encode())
    assert expected["auroc"] == pytest.approx(8 / 9)
    assert post(server, body) == expected
    form = requests.post(f"{server}/v1/evaluate", files={"file": body}, timeout=60)
    assert form.json() == expected
    (tmp_path / "t").write_bytes(body)
    assert json.loads(subprocess.check_output([cutline, "evaluate", tmp_path / "t"])) == expected
    assert json.loads(subprocess.check_output([cutline, "evaluate"], input=body)) == expected


@pytest.mark.parametrize(
    "labels",
    [
        *(pa.array(LABELS, f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)),
        pa.array(LABELS, pa.float32()),
        pa.array([bool(each) for each in LABELS]),
        pa.array([Decimal(each) for each in LABELS], pa.decimal128(5, 2)),
        *(pa.array(WORDS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())),
        pa.array([f"{word}, and more than fits a view" for word in WORDS], pa.string_view()),
        pa.DictionaryArray.from_arrays(pa.array(LABELS, pa.int8()), ["no", "yes", "unused"]),
        pa.array(LABELS).dictionary_encode(),
    ],
    ids=lambda labels: str(labels.type),
)
def test_labels_of_each_type(server: str, labels: pa.Array) -> None:
    plain = [int(each) if isinstance(each, Decimal) else each for each in labels.to_pylist()]
    table = pa.table({"label": labels, "score": SCORES})
    expect_same(server, table, {"label": plain, "score": SCORES}, positive=plain[-1])


@pytest.mark.parametrize(
    "kind", [pa.decimal32(6, 3), pa.decimal64(18, 9), pa.decimal128(38, 30)], ids=str
)
def test_decimals_are_rounded_once(server: str, kind: pa.DataType) -> None:
    scores = ["-0.1", "0.3", "0.007", "112.7", "0", "0.299"]
    table = pa.table({"label": LABELS, "score": pa.array(map(Decimal, scores), kind)})
    expect_same(server, table, {"label": LABELS, "score": scores}, threshold=0.3)


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_a_threshold_is_compared_in_the_scores_type(server: str, kind: type) -> None:
    table = pa.table({"label": [0, 1], "score": np.array([0.1, 0.9], kind)})
    for write in (ipc, parquet):
        assert post(server, write(table), threshold=0.9)["metrics"]["recall"] == 1


@pytest.mark.parametrize(
    "kind",
    [
        pa.list_(pa.float64()),
        pa.large_list(pa.float64()),
        pa.list_(pa.float64(), 3),
        pa.list_view(pa.float64()),
    ],
    ids=str,
)
def test_rows_of_scores(server: str, kind: pa.DataType) -> None:
    expect_same(
        server,
        pa.table({"label": CLASSES, "score": pa.array(ROWS, kind)}),
        {"label": CLASSES, "score": ROWS},
    )


SENTENCES = [[0, 1], [2], [], [1, 0, 2]]
MASKS = np.arange(24).reshape(6, 2, 2)


@pytest.mark.parametrize(
    ("columns", "query"),
    [
        (
            {"label": SENTENCES, "score": [ROWS[:2], ROWS[2:3], [], ROWS[3:]]},
            {"task": "multiclass"},
        ),
        (
            {"label": [*SENTENCES, None], "prediction": [[0, 0], [2], [], [1, None, 1], None]},
            {"task": "multiclass", "missing": "drop"},
        ),
        (
            {"label": [["a"], ["b", "c"], [], ["c"], ["a", "b"], ["b"]], "score": ROWS},
            {"task": "multilabel", "classes": "a,b,c"},
        ),
        ({"label": (MASKS % 3 == 0).tolist(), "score": (MASKS / 32).tolist()}, {}),
    ],
    ids=["sentences", "nulls", "sets", "masks"],
)
def test_rows_of_any_shape(server: str, columns: dict[str, Any], query: dict[str, str]) -> None:
    expect_same(server, pa.table(columns), columns, **query)


def test_dense_and_sparse_spark_vectors(server: str) -> None:
    vectors: list[Any] = [{"type": 1, "values": row} for row in ROWS]
    vectors[1] = {"type": 0, "size": 3, "indices": [1], "values": [1.0]}
    table = pa.table({"label": [*CLASSES, 0], "score": pa.array([*vectors, None], VECTOR)})
    expect_same(server, table, {"label": [*CLASSES, 0], "score": [*ROWS, None]}, missing="drop")
    vectors[1]["indices"] = [3]
    problem = post(server, ipc(pa.table({"label": CLASSES, "score": pa.array(vectors, VECTOR)})))
    assert (problem["code"], problem["row"]) == ("invalid_value", 1)


@pytest.mark.parametrize(
    ("values", "kind", "names"),
    [
        ([date(1969, 12, 31), date(2027, 1, 5)], pa.date32(), ["1969-12-31", "2027-01-05"]),
        (
            [datetime(1969, 12, 31, 23, 59, 59, 250000, UTC), datetime(2027, 1, 5, tzinfo=UTC)],
            pa.timestamp("ns", "Asia/Tokyo"),
            ["1969-12-31T23:59:59.25Z", "2027-01-05T00:00:00Z"],
        ),
        (
            [uuid.UUID(int=10).bytes, uuid.UUID(int=2**127).bytes],
            pa.binary(16),
            [str(uuid.UUID(int=10)), str(uuid.UUID(int=2**127))],
        ),
    ],
    ids=["dates", "timestamps", "UUIDs"],
)
def test_groups_are_spelled_out(
    server: str, values: list[object], kind: pa.DataType, names: list[str]
) -> None:
    table = TABLE.append_column("groups", pa.array(values * 3, kind))
    expect_same(server, table, {**TABLE.to_pydict(), "groups": names * 3})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("label", pa.array([0, 0, 1, 1, None, 1])),
        ("label", pa.array([False, False, True, True, None, True])),
        ("label", pa.array(["0", "0", "1", "1", None, "1"]).dictionary_encode()),
        ("score", pa.array([*SCORES[:4], None, 0.5])),
        ("score", pa.array([[0.5, 0.5]] * 4 + [None, [0.25, 0.75]])),
        ("score", pa.array([[0.5, 0.5]] * 4 + [[0.5, None], [0.25, 0.75]])),
    ],
)
def test_nulls_are_missing(server: str, name: str, values: pa.Array) -> None:
    table = TABLE.set_column(TABLE.column_names.index(name), name, values)
    problem = post(server, parquet(table))
    assert (problem["code"], problem["column"], problem["row"]) == ("missing_value", name, 4)
    expect_same(server, table, table.to_pydict(), missing="drop")


def test_many_batches_agree_with_scikit_learn(server: str) -> None:
    draw = np.random.default_rng(0)
    labels = draw.random(300_001) < 0.2
    scores = draw.normal(labels).astype(np.float32)
    table = pa.table({"y": np.where(labels, "sick", "well"), "note": scores, "score": scores})
    report = post(server, parquet(table, row_group_size=100_003), positive="sick")
    assert report["auroc"] == pytest.approx(roc_auc_score(labels, scores), abs=1e-12)


def test_a_stored_run_takes_parquet(server: str) -> None:
    for name, part in enumerate([TABLE.slice(0, 3), TABLE.slice(3)]):
        url = f"{server}/v1/runs/parts/batches/{name}"
        requests.put(url, data=parquet(part), timeout=60).raise_for_status()
    report = requests.get(f"{server}/v1/runs/parts", timeout=60).json()
    assert report["auroc"] == pytest.approx(8 / 9)


@pytest.mark.parametrize(
    ("scores", "code", "says"),
    [
        (pa.array([{"a": 1}] * 6), "unsupported_format", "structs"),
        (pa.array(LABELS, pa.duration("s")), "unsupported_format", "tDs"),
        (pa.array([[[[0.5]]]] * 5 + [[[[0.5], []]]]), "shape_mismatch", "score"),
        (pa.array([date(2027, 1, 5)] * 6), "invalid_value", "2027-01-05"),
        (pa.array([2**53 + 1] * 6), "invalid_value", "2^53"),
        (pa.nulls(6), "missing_value", "score"),
    ],
)
def test_unusable_types_matter_only_in_a_role(
    server: str, scores: pa.Array, code: str, says: str
) -> None:
    for write in (ipc, parquet):
        problem = post(server, write(pa.table({"label": LABELS, "score": scores})))
        assert (problem["code"], says in problem["detail"]) == (code, True), problem
        assert "auroc" in post(server, write(TABLE.add_column(1, "other", scores)))


def test_a_table_with_no_rows(server: str) -> None:
    for write in (ipc, arrow_file, parquet):
        assert post(server, write(TABLE.slice(0, 0)))["code"] == "no_rows"


@pytest.mark.parametrize("write", [parquet, arrow_file, ipc])
def test_no_cut_or_joined_file_is_taken(server: str, write: Callable[[pa.Table], bytes]) -> None:
    body = write(TABLE)
    with requests.Session() as session:
        for length in range(8, len(body), 4):
            reply = session.post(f"{server}/v1/evaluate", data=body[:length], timeout=60)
            assert reply.json()["code"] == "malformed_body", length
    assert post(server, body + write(TABLE.take([5, 4, 3, 2, 1, 0])))["code"] == "malformed_body"


@pytest.mark.parametrize("write", [parquet, arrow_file, ipc])
def test_damage_gets_an_answer(server: str, write: Callable[[pa.Table], bytes]) -> None:
    labels = pa.array(list("abcbac")).dictionary_encode()
    body = write(pa.table({"label": labels, "score": ROWS, "groups": WORDS}))
    dice, statuses = random.Random(0), set()
    with requests.Session() as session:
        for _ in range(400):
            damaged = bytearray(body)
            damaged[dice.randrange(8, len(body))] = dice.choice([0, 1, 127, 128, 255])
            reply = session.post(f"{server}/v1/evaluate", data=bytes(damaged), timeout=60)
            statuses.add(reply.status_code)
    assert {400} <= statuses <= {200, 400, 413, 415, 422}


def test_indices_are_checked_in_every_batch(server: str) -> None:
    labels = pa.DictionaryArray.from_arrays([*LABELS[:5], 2], ["no", "yes"], safe=False)
    problem = post(server, ipc(pa.table({"label": labels, "score": SCORES})))
    assert (problem["code"], "out of bounds" in problem["detail"]) == ("malformed_body", True)


def test_times_of_each_unit(server: str) -> None:
    days = [datetime(2027, 1, day, 23, 59, 59) for day in (4, 4, 4, 5, 5, 5)]
    plain = {**TABLE.to_pydict(), "times": [day.isoformat() for day in days]}
    for unit in ("s", "ms", "us", "ns"):
        table = TABLE.append_column("times", pa.array(days, pa.timestamp(unit)))
        expect_same(server, table, plain, step="1d")
    as_spark = parquet(table, use_deprecated_int96_timestamps=True, store_schema=False)
    assert post(server, as_spark, step="1d")["series"]["rows"] == [3, 3]


def test_checksums_are_checked_in_the_columns_that_are_read(server: str) -> None:
    table = TABLE.append_column("other", [[0.625] * 6])
    body = parquet(table, compression="none", write_page_checksum=True, write_statistics=False)
    in_scores, in_other, wrong = (np.float64(each).tobytes() for each in (0.875, 0.625, 0.0))
    assert "CRC" in post(server, body.replace(in_scores, wrong))["detail"]
    assert in_other in body
    assert post(server, body.replace(in_other, wrong)) == post(server, body)


def test_limits_and_the_budget_count_what_is_decoded(start_server: Callable[..., str]) -> None:
    rows = 4_000_000
    zeros = pa.table({"label": np.zeros(rows, np.int64), "score": np.zeros(rows)})
    body = parquet(zeros, row_group_size=rows, compression="zstd")
    long_text = TABLE.slice(0, 1).append_column("groups", [["x" * (100 << 20)]])
    one_page = parquet(long_text, compression="zstd", write_statistics=False)
    unused = parquet(long_text.rename_columns(["label", "score", "text"]), compression="zstd")
    assert max(len(body), len(one_page), len(unused)) < 100_000
    for flag, value, large in [
        ("--max-scores", 1_000_000, body),
        ("--max-body-bytes", 1_000_000, body),
        ("--max-body-bytes", 1_000_000, one_page),
        ("--memory-budget", 64 << 20, one_page),
    ]:
        server = start_server(flag, str(value))
        problem = post(server, large)
        assert (problem["status"], flag in problem["detail"]) == (413, True), problem
        assert post(server, unused)["rows"] == 1


def test_the_first_files_may_come_at_once(start_server: Callable[..., str]) -> None:
    server, body = start_server(), parquet(TABLE)
    with ThreadPoolExecutor(8) as pool:
        reports = list(pool.map(lambda _: post(server, body), range(32)))
    assert [report["auroc"] for report in reports] == pytest.approx([8 / 9] * 32)


def test_without_the_module_only_these_formats_are_refused(cutline: Path, tmp_path: Path) -> None:
    command = [shutil.copy(cutline, tmp_path), "evaluate"]
    refused = subprocess.run(command, input=parquet(TABLE), capture_output=True, check=False)
    assert (refused.returncode, b"lacks Apache Arrow" in refused.stderr) == (3, True)
    assert b"auroc" in subprocess.check_output(command, input=b"label,score\n0,0.1\n1,0.2\n")
