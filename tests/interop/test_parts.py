"""Several files, or a folder of parts, on the command line."""

import json
import subprocess
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

FRAME = pl.DataFrame(
    {
        "label": ["well", "well", "sick", "sick", "well", "sick"],
        "score": [0.1, 0.5, 0.4, 0.8, 0.2, 0.9],
        "site": ["a/b", "a/b", "a/b", "north", "north", "north"],
    }
)


def evaluate(cutline: Path, *arguments: object) -> Any:
    """The report, or else the exit status and the message."""
    command = [str(cutline), "evaluate", "--positive", "sick", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    return (result.returncode, result.stderr) if result.returncode else json.loads(result.stdout)


@pytest.fixture
def whole(tmp_path: Path) -> Path:
    FRAME.write_csv(tmp_path / "whole.csv")
    return tmp_path / "whole.csv"


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "parts").mkdir()
    return tmp_path / "parts"


def test_parts_of_any_format_are_one_table(cutline: Path, whole: Path, folder: Path) -> None:
    FRAME[:2].write_parquet(folder / "part-1")
    FRAME[2:3].select("site", "score", "label").write_ndjson(folder / "part-2")
    FRAME[:0].write_parquet(folder / "part-3")
    (folder / "part-4").touch()
    (folder / "part-10").write_bytes(pa.compress(FRAME[3:].write_csv().encode(), "zstd", True))
    parts = [folder / f"part-{number}" for number in (1, 2, 3, 4, 10)]
    (folder / "_SUCCESS").write_text("done")
    (folder / ".part-1.crc").write_bytes(b"crc\0")
    flags = ("--groups", "site", "--bootstrap", 50)
    expected = evaluate(cutline, whole, *flags)
    assert expected["rows"] == 6
    assert evaluate(cutline, folder, *flags) == expected
    assert evaluate(cutline, *parts, *flags) == expected


def test_folders_give_back_the_column_that_partitions(
    cutline: Path, whole: Path, folder: Path
) -> None:
    pq.write_to_dataset(FRAME.to_arrow(), folder / "arrow", partition_cols=["site", "label"])
    FRAME.write_parquet(folder / "polars", partition_by="site")  # which keeps it in the files too
    expected = evaluate(cutline, whole, "--groups", "site")
    assert len(expected["groups"]) == 2
    for table in ("arrow", "arrow/", "polars"):
        assert evaluate(cutline, f"{folder}/{table}", "--groups", "site") == expected


def test_a_part_that_keeps_no_row_counts_as_dropped(cutline: Path, folder: Path) -> None:
    FRAME.write_parquet(folder / "a")
    (folder / "b").write_text("label,score\nsick,\nwell,\n")
    report = evaluate(cutline, folder, "--missing", "drop")
    assert (report["rows"], report["rows_dropped"]) == (6, 2)
    status, message = evaluate(cutline, folder)
    assert (status, message.startswith(f"cutline: {folder}/b: Line 2: ")) == (3, True)


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("b", "label,score,weights\nsick,0.1,2\n", "b: Its columns differ from those of"),
        ("b", "PAR1\x15 and no end, for it was cut", "b: The Parquet file ends early"),
        ("_delta_log", "", "rows that were deleted"),
        ("_temporary", "", "has not finished"),
    ],
)
def test_a_doubtful_folder_is_refused(
    cutline: Path, folder: Path, name: str, content: str, says: str
) -> None:
    assert "has no files" in evaluate(cutline, folder)[1]
    FRAME.write_parquet(folder / "a")
    (folder / name).write_text(content)
    status, message = evaluate(cutline, folder)
    assert (status, says in message) == (3, True), message


def test_unused_columns_of_a_file_do_not_count(cutline: Path, tmp_path: Path) -> None:
    wide = FRAME.with_columns(text=pl.lit("x" * 100_000))
    wide.write_parquet(tmp_path / "wide", compression="uncompressed")
    assert (tmp_path / "wide").stat().st_size > 100_000
    assert evaluate(cutline, tmp_path / "wide", "--max-body-bytes", 50_000)["rows"] == 6
