"""Slices and gates, against Fairlearn and GitHub's own Markdown parser."""

import html
import re
import subprocess
from pathlib import Path

import cmarkgfm
import numpy as np
import pandas as pd
import pytest
import requests
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate
from sklearn.metrics import precision_score, recall_score, roc_auc_score


@pytest.fixture(scope="module")
def sales() -> pd.DataFrame:
    random = np.random.default_rng(3)
    labels = random.integers(0, 2, 3000)
    return pd.DataFrame(
        {
            "label": labels,
            "score": 1 / (1 + np.exp(random.normal(0.5 - labels))),
            "country": random.choice(["DE", "FR", "NA"], len(labels)),
            "channel": random.choice(["web", "app"], len(labels)),
        }
    )


def test_gaps_are_fairlearns(server: str, sales: pd.DataFrame) -> None:
    summary = requests.post(
        f"{server}/v1/evaluate?groups=country,channel&fields=group_summary",
        data=sales.to_csv(index=False),
    ).json()["group_summary"]
    theirs = MetricFrame(
        metrics={
            "recall": recall_score,
            "precision": precision_score,
            "fpr": false_positive_rate,
            "alert_rate": selection_rate,
        },
        y_true=sales.label,
        y_pred=(sales.score >= 0.5).astype(int),
        sensitive_features=sales[["country", "channel"]],
    )
    for rate, values in theirs.by_group.items():
        assert summary["gap"][rate] == pytest.approx(theirs.difference()[rate], rel=1e-12)
        assert summary["mean"][rate] == pytest.approx(values.mean(), rel=1e-12)
        assert summary["sd"][rate] == pytest.approx(values.std(), rel=1e-12)
    assert summary["worst"]["recall"] == ", ".join(theirs.by_group.recall.idxmin())
    assert summary["worst"]["fpr"] == ", ".join(theirs.by_group.fpr.idxmax())


def test_one_run_answers_many_questions(server: str, sales: pd.DataFrame) -> None:
    run = f"{server}/v1/runs/sales"
    for name, rows, groups in (
        ("a", sales[:1000], "country,channel"),
        ("b", sales[1000:], "channel,country"),
    ):
        stored = requests.put(f"{run}/batches/{name}?groups={groups}", rows.to_csv(index=False))
        assert stored.ok, stored.text
    report = requests.get(f"{run}?where=channel:web&by=country&require=groups.auroc>=0.6").json()
    web = sales[sales.channel == "web"]
    expected = {
        name: roc_auc_score(rows.label, rows.score) for name, rows in web.groupby("country")
    }
    assert {group["group"]: group["auroc"] for group in report["groups"]} == pytest.approx(expected)
    assert report["checks"][0]["value"] == pytest.approx(min(expected.values()))
    assert report["rows"] == len(web)


@pytest.mark.parametrize(("bound", "status"), [("auroc>=0.7", 0), ("auroc>=0.8", 5)])
def test_the_exit_status_is_the_verdict(cutline: Path, bound: str, status: int) -> None:
    done = subprocess.run(
        [cutline, "evaluate", "--require", bound, "--format", "markdown"],
        input=b"label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n",
        capture_output=True,
        check=False,
    )
    assert done.returncode == status
    assert done.stdout.startswith(b"### FAILED" if status else b"### PASSED")


NAMES = [
    "<img src=x>",
    "[a](b)",
    "![a](b)",
    "a|b",
    "a\\|b",
    "`a`",
    "**a**",
    "_a_",
    "~~a~~",
    "&amp;",
    "https://example.com",
    "WWW.example.com",
    "a@example.com",
    "# a",
    "- a",
    "1. a",
    "> a",
]


@pytest.mark.parametrize("fields", ["default", "models.groups.auroc"])
def test_names_stay_text_in_markdown(server: str, fields: str) -> None:
    body = {
        "labels": [0, 1] * len(NAMES),
        "scores": {name: [0.9, 0.1] * len(NAMES) for name in NAMES[-4:]},
        "groups": [name for name in NAMES for _ in range(2)],
    }
    query = {"format": "markdown", "require": "groups.auroc>=0.5", "fields": fields}
    reply = requests.post(f"{server}/v1/compare", params=query, json=body)
    assert reply.headers["Content-Type"].startswith("text/markdown")
    page = cmarkgfm.github_flavored_markdown_to_html(reply.text)
    ours = {"h3", "ul", "li", "p", "table", "thead", "tbody", "tr", "th", "td", "pre"}
    assert set(re.findall(r"<(\w+)", page.replace("<pre><code>", "<pre>"))) <= ours
    assert page.count("<li>") == reply.text.count("\n- ")
    assert "<!--" not in page
    shown = html.unescape(re.sub(r"<[^>]*>", "", page)).replace("\u2060", "")
    assert [name for name in NAMES if name not in shown] == []
