"""Models in files of their own, and the worst rows by their ids."""

import io
import json
import subprocess
from pathlib import Path
from typing import Any

import cutline as package
import numpy as np
import pandas as pd
import pytest
import requests
from scipy.stats import binomtest

ROWS = 60_000


def report_of(cutline: Path, folder: Path, *arguments: str, status: int = 0) -> Any:
    done = subprocess.run([cutline, *arguments], cwd=folder, capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr.decode() if status else json.loads(done.stdout)


def scored(seed: int) -> pd.DataFrame:
    """The same rows for every seed, with ids of every spelling that a reader treats apart."""
    labels = np.random.default_rng(0).integers(0, 2, ROWS)
    noise = np.random.default_rng(seed).normal(size=ROWS)
    odd = ['say "{}", twice', "é{}", "a\\b {}", "0{}", "long" * 20 + "{}"]
    ids = [(odd[i // 97 % 5] if i % 97 == 0 else "case-{}").format(i) for i in range(ROWS)]
    return pd.DataFrame({"id": ids, "label": labels, "score": 1 / (1 + np.exp(noise - labels))})


def losses(rows: pd.DataFrame) -> Any:
    return -np.log(np.where(rows["label"] == 1, rows["score"], 1 - rows["score"]))


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.jsonl", "t.json", "t.parquet"])
@pytest.mark.parametrize("whole", [False, True])
def test_every_id_stays_with_its_row(cutline: Path, tmp_path: Path, name: str, whole: bool) -> None:
    rows = scored(1)
    if whole:
        rows["id"] = np.arange(ROWS) * 1000
    rows.loc[5::1000, "score"] = np.nan
    path = tmp_path / name
    if name == "t.parquet":
        rows.to_parquet(path)
    elif name == "t.json":
        path.write_text(json.dumps(rows.to_dict("list")))
    elif name == "t.jsonl":
        rows.to_json(path, orient="records", lines=True, double_precision=15)
    else:
        rows.to_csv(path, sep="," if name == "t.csv" else "\t", index=False)
    worst = report_of(cutline, tmp_path, "evaluate", name, f"--worst={ROWS}", "--missing=drop")
    found = pd.DataFrame(worst["worst"])
    assert list(found["row"]) == list(np.argsort(-losses(rows), kind="stable")[: ROWS - 60])
    assert list(found["id"]) == list(rows["id"][found["row"]])
    np.testing.assert_allclose(found["log_loss"], losses(rows)[found["row"]], rtol=1e-9)


def test_a_run_keeps_ids_and_row_numbers(server: str) -> None:
    rows = scored(2)[:300].copy()
    rows.loc[[3, 150, 151], "score"] = np.nan
    for i, query in enumerate(["", "&ids=id", "&ids=id"]):
        body = io.BytesIO(rows[100 * i : 100 * i + 100].to_csv(index=False).encode())
        url = f"{server}/v1/runs/worst/batches/{i}?missing=drop{query}"
        requests.put(url, data=body, timeout=60).raise_for_status()
    worst = requests.get(f"{server}/v1/runs/worst?worst=300", timeout=60).json()["worst"]
    assert [row["row"] for row in worst] == list(np.argsort(-losses(rows))[:297])
    assert all(
        row["id"] == (rows["id"][row["row"]] if row["row"] >= 100 else None) for row in worst
    )


def test_files_are_matched_by_their_ids(cutline: Path, tmp_path: Path) -> None:
    old, new = scored(3), scored(4)
    old.to_csv(tmp_path / "old.csv.gz", index=False)
    new.sample(frac=1, random_state=0).to_csv(tmp_path / "new.csv", index=False)
    both = pd.DataFrame({"label": old["label"], "old": old["score"], "new": new["score"]})
    both.to_csv(tmp_path / "both.csv", index=False)
    apart = report_of(cutline, tmp_path, "compare", "old.csv.gz", "new.csv")
    together = report_of(cutline, tmp_path, "compare", "both.csv", "--scores=old,new")
    assert apart["pairs"] == together["pairs"]
    a, b = (((rows["score"] >= 0.5) == rows["label"]) for rows in (old, new))
    expected = binomtest(int((a & ~b).sum()), int((a != b).sum())).pvalue
    assert apart["pairs"][0]["mcnemar_p_value"] == pytest.approx(expected, rel=1e-9)
    refusal = report_of(
        cutline, tmp_path, "compare", "old.csv.gz", "new.csv", "--ids=none", status=3
    )
    assert "different labels" in refusal


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("id,label,score\nb,1,.9\na,1,.2\nc,1,.6\n", 'different labels for the id "a"'),
        ("id,label,score\nb,1,.9\na,0,.2\n", 'has the id "c", but "b" does not'),
        ("id,label,score\nb,1,.9\na,0,.2\nc,1,.6\nd,0,.1\n", 'has the id "d"'),
        ("id,label,score\nb,1,.9\na,0,.2\nb,1,.6\n", '"b" twice'),
        ("id,label,score\nb,1,.9\na,0,.2\n,1,.6\n", "no id"),
        ("label,score\n0,.1\n1,.9\n", "has 3 rows"),
        ("label,score\n0,.1\n1,x\n", 'the model "b"'),
    ],
)
def test_files_that_differ(cutline: Path, tmp_path: Path, second: str, words: str) -> None:
    (tmp_path / "a.csv").write_text("id,label,score\na,0,.1\nb,1,.8\nc,1,.3\n")
    (tmp_path / "b.csv").write_text(second)
    refusal = report_of(cutline, tmp_path, "compare", "a.csv", "b.csv", status=3)
    assert words in " ".join(refusal.split())


def test_a_row_is_dropped_from_every_model(cutline: Path, tmp_path: Path) -> None:
    for folder, scores in ("v1", [".1", "", ".3", ".9"]), ("v2", [".2", ".8", "", ".1"]):
        (tmp_path / folder).mkdir()
        lines = (f"{label},{score}\n" for label, score in zip("0111", scores, strict=True))
        (tmp_path / folder / "p.csv").write_text("label,score\n" + "".join(lines))
    flags = ("--missing=drop", "--worst=1")
    models = report_of(cutline, tmp_path, "compare", "v1/p.csv", "v2/p.csv", *flags)["models"]
    assert [(m["name"], m["rows_dropped"], m["auroc"]) for m in models] == [
        ("v1", 2, 1),
        ("v2", 2, 0),
    ]
    assert models[1]["worst"][0]["row"] == 3


def test_each_file_has_its_own_order_of_classes(cutline: Path, tmp_path: Path) -> None:
    (tmp_path / "a").write_text("label,p_x,p_y,p_z\nx,.8,.1,.1\ny,.2,.7,.1\nz,.5,.1,.4\n")
    (tmp_path / "b").write_text("label,p_z,p_x,p_y\nx,.1,.8,.1\ny,.1,.2,.7\nz,.4,.5,.1\n")
    one, other = report_of(cutline, tmp_path, "compare", "one=a", "b", "--scores=p_*")["models"]
    assert (one["name"], other["name"]) == ("one", "b")
    assert one["classes"] == other["classes"]
    assert other["confusion_matrix"]["counts"] == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]


def test_python_compares_any_task_and_keeps_ids() -> None:
    random = np.random.default_rng(5)
    labels = random.integers(0, 3, 200)
    old, new = random.dirichlet(np.ones(3), (2, 200))
    ids = [f"case-{row}" for row in range(200)]
    whole = package.compare(labels, {"old": old, "new": new}, ids=ids, worst=1)
    assert whole.models[1].auroc == package.evaluate(labels, new).auroc
    assert whole.models[1].worst[0].id == ids[np.argmin(new[np.arange(200), labels])]

    pieces = package.Accumulator()
    pieces.update(labels[:90], {"old": old[:90], "new": new[:90]}, ids=ids[:90])
    pieces.update(labels[90:], {"new": new[90:], "old": old[90:]}, ids=ids[90:])
    assert pieces.compare(worst=1).flat() == whole.flat()
    with pytest.raises(package.Error, match="they are models"):
        pieces.compute()
