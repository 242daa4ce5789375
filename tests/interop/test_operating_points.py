"""Operating points, summaries of the ROC curve and calibration, against scikit-learn, SciPy and
their slow definitions."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import requests
from numpy.typing import NDArray
from scipy import optimize, special, stats
from sklearn import isotonic, linear_model, metrics

Numbers = NDArray[np.float64]
Evaluate = Callable[..., dict[str, Any]]


@pytest.fixture
def evaluate(cutline: Path) -> Evaluate:
    def report(body: dict[str, Any], **options: Any) -> dict[str, Any]:
        text = json.dumps(body | options, default=np.ndarray.tolist)
        command = [str(cutline), "evaluate", "--format", "json"]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    return report


@dataclass(frozen=True)
class Batch:
    body: dict[str, Any]
    positive: NDArray[np.bool_]
    score: Numbers  # after any transform
    mass: Numbers  # after any prevalence

    def cells(self, threshold: float) -> tuple[float, float]:
        called = self.score >= threshold
        return self.mass[called & self.positive].sum(), self.mass[called & ~self.positive].sum()


def draw(kind: str, rows: int = 400) -> Batch:
    random = np.random.default_rng(len(kind))
    logits = random.normal(-9, 2.2, 30_000) if kind == "rare" else random.normal(-1, 2, rows)
    logits = logits.round() if kind == "tied" else logits
    positive = random.random(len(logits)) < special.expit(0.8 * logits + 0.3)
    score, mass = special.expit(logits), np.ones(len(logits))
    body: dict[str, Any] = {"labels": positive.astype(int), "scores": score}
    if kind == "logits":
        body |= {"scores": logits, "transform": "sigmoid"}
    elif kind == "counts":
        body["counts"] = mass = random.integers(0, 5, rows).astype(float)
    elif kind == "weights":
        body["weights"] = mass = random.lognormal(0, 1.5, rows)
    elif kind == "prevalence":
        body["prevalence"] = 0.02
        mass = np.where(positive, 0.02 / positive.mean(), 0.98 / (1 - positive.mean()))
    return Batch(body, positive, score, mass)


@pytest.fixture(params=["plain", "tied", "rare", "logits", "counts", "weights", "prevalence"])
def batch(request: pytest.FixtureRequest) -> Batch:
    return draw(request.param)


def close(expected: Any, tolerance: float = 1e-9) -> Any:
    return pytest.approx(expected, rel=tolerance, abs=1e-14)


def test_roc_summaries(evaluate: Evaluate, batch: Batch) -> None:
    got = evaluate(batch.body, fields="ks,gini,eer", partial_fpr=0.07)
    rows = {"y_true": batch.positive, "y_score": batch.score, "sample_weight": batch.mass}
    fpr, tpr, _ = metrics.roc_curve(**rows)
    assert got["ks"] == close(max(tpr - fpr))
    assert got["gini"] == close(2 * metrics.roc_auc_score(**rows) - 1)
    assert got["eer"] == close(np.interp(1, fpr + tpr, fpr))
    assert got["partial_auroc"] == close(metrics.roc_auc_score(**rows, max_fpr=0.07))


def test_ks_and_likelihood_ratios(evaluate: Evaluate) -> None:
    rows = draw("tied")
    got = evaluate(rows.body, fields="ks,metrics")
    samples = rows.score[rows.positive], rows.score[~rows.positive]
    assert got["ks"] == close(stats.ks_2samp(*samples).statistic)
    ratios = metrics.class_likelihood_ratios(rows.positive, rows.score >= 0.5)
    assert (got["metrics"]["lr_positive"], got["metrics"]["lr_negative"]) == close(ratios)
    assert got["metrics"]["lift"] == close(got["metrics"]["precision"] / rows.positive.mean())


def test_points_are_the_best_real_cuts(evaluate: Evaluate, batch: Batch) -> None:
    fpr, recall, cuts = metrics.roc_curve(
        batch.positive, batch.score, sample_weight=batch.mass, drop_intermediate=False
    )
    positives, negatives = batch.cells(0)
    tp, fp = recall * positives, fpr * negatives
    allowed = {
        "fpr:0.0313": fpr <= 0.0313,
        "precision:0.3013": (tp >= 0.3013 * (tp + fp)) & (tp > 0),
        "alert_rate:0.1013": tp + fp <= 0.1013 * (positives + negatives),
        "alerts:40.5": tp + fp <= 40.5,
    }
    best = [np.argmax(np.where(mask, tp, -1)) if mask.any() else None for mask in allowed.values()]
    got = evaluate(batch.body, at=[*allowed, "recall:0.9013"], fields="rows")["points"]
    for point, cut in zip(got, [*best, np.argmax(recall >= 0.9013)], strict=True):
        assert (point is None) == (cut is None)
        if point:
            assert (point["tp"], point["fp"]) == close((tp[cut], fp[cut]))
            assert batch.cells(point["deploy_threshold"]) == close((tp[cut], fp[cut]))
            assert cut == 0 or point["threshold"] == close(cuts[cut])


def test_points_have_intervals_at_their_own_paths(evaluate: Evaluate) -> None:
    rows = draw("plain", 4000)
    got = evaluate(rows.body, at="fpr:0.1,threshold:0.5", bootstrap=2000, threshold=0.5)
    own_cut, given = got["intervals"]["points"]
    assert given["threshold"] == [0.5, 0.5]
    for rate in ("recall", "precision", "alert_rate"):
        assert given[rate] == pytest.approx(got["intervals"]["metrics"][rate], abs=0.003)

    def recall(hits: Numbers, alarms: Numbers) -> float:
        return float(np.mean(hits > np.quantile(alarms, 0.9)))

    samples = rows.score[rows.positive], rows.score[~rows.positive]
    found = stats.bootstrap(samples, recall, n_resamples=2000, method="percentile", rng=1)
    assert own_cut["recall"] == pytest.approx(found.confidence_interval, abs=0.005)

    sure = evaluate(rows.body, at="fpr:0.1", require="points.recall>=0.1", assurance=0.975)
    assert sure["checks"][0]["limit"] == pytest.approx(own_cut["recall"][0], abs=0.005)


def test_calibration(evaluate: Evaluate, batch: Batch) -> None:
    got = evaluate(batch.body, fields="calibration,curves.isotonic")
    y, p, mass, x = batch.positive, batch.score, batch.mass, special.logit(batch.score)
    model = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13)
    fitted = isotonic.IsotonicRegression().fit(p, y, mass).predict(p)
    recalibrated = np.average((fitted - y) ** 2, weights=mass)
    prevalence = np.average(y, weights=mass)
    assert got["calibration"] == close(
        {
            "slope": model.fit(x[:, None], y, mass).coef_[0, 0],
            "intercept": optimize.brentq(lambda a: mass @ (y - special.expit(x + a)), -30, 30),
            "miscalibration": np.average((p - y) ** 2, weights=mass) - recalibrated,
            "discrimination": prevalence * (1 - prevalence) - recalibrated,
            "uncertainty": prevalence * (1 - prevalence),
        },
        1e-8,
    )
    steps = got["curves"]["isotonic"]
    for first, last, rate, support in zip(*steps.values(), strict=True):
        inside = (p <= first * (1 + 1e-13)) & (p >= last * (1 - 1e-13)) & (mass > 0)
        assert fitted[inside] == close(np.full(inside.sum(), rate))
        assert mass[inside].sum() == close(support)
    assert sum(steps["support"]) == close(mass.sum())


def test_no_slope_fits_classes_that_do_not_overlap(evaluate: Evaluate) -> None:
    body = {"labels": [0, 0, 1, 1], "scores": [0, 0.5, 0.5, 1]}
    got = evaluate(body, fields="calibration")["calibration"]
    assert (got["slope"], got["intercept"]) == (None, close(0))


def test_curves_have_the_counts_of_their_thresholds(evaluate: Evaluate, batch: Batch) -> None:
    got = evaluate(batch.body, fields="curves.gains,curves.net_benefit,curves.histogram")["curves"]
    (positives, negatives), total = batch.cells(0), batch.mass.sum()
    gains, bins = got["gains"], got["histogram"]
    for cut, alerts, recall in zip(*list(gains.values())[:3], strict=True):
        tp, fp = batch.cells(cut * (1 - 1e-13))
        assert (alerts, recall) == close(((tp + fp) / total, tp / positives))
    for risk, benefit, treat_all in zip(*got["net_benefit"].values(), strict=True):
        (tp, fp), odds = batch.cells(risk), risk / (1 - risk)
        assert benefit == close((tp - fp * odds) / total)
        assert treat_all == close((positives - negatives * odds) / total)
    sums = np.cumsum([bins["positives"], bins["negatives"]], axis=1).T
    assert sums == close(np.array([batch.cells(edge) for edge in bins["threshold"]]))
    assert sums[[0, -1]] == close(np.array([(0, 0), (positives, negatives)]))
    assert np.all(np.diff(bins["threshold"]) < 0)
    assert len(sums) <= 256


def test_a_histogram_resolves_scores_that_crowd_near_0(evaluate: Evaluate) -> None:
    bins = evaluate(draw("rare").body, fields="curves.histogram")["curves"]["histogram"]
    assert max(bins["negatives"]) < 0.03 * sum(bins["negatives"])
    # An edge that must fall between two close scores takes a digit or two more than the rest.
    assert all(float(f"{edge:.6g}") == edge for edge in bins["threshold"])


def test_light_rows_count_beside_heavy_ones(evaluate: Evaluate) -> None:
    weights = [1e30, 1e30, 1e-9, 3e-9, 1e30, 1e30]
    body = {"labels": [1, 0, 1, 0, 0, 1], "scores": [0.95, 0.75, 0.55, 0.35, 0.15, 0.05]}
    got = evaluate(body, weights=weights, at="fpr:0.6", fields="curves.histogram")
    assert got["points"][0]["threshold"] == 0.55
    bins = got["curves"]["histogram"]
    masses = map(sum, zip(bins["positives"], bins["negatives"], strict=True))
    assert [Fraction(mass) for mass in masses if mass] == weights


@pytest.mark.parametrize("kind", ["tied", "weights", "logits"])
def test_lower_mirrors_higher(evaluate: Evaluate, kind: str) -> None:
    rows = draw(kind)
    scores = rows.body["scores"] if kind == "logits" else 100 * rows.score
    options = {"cost_ratio": 3, "at": "fpr:0.1,recall:0.8", "fields": "default,curves.histogram"}
    higher = evaluate(rows.body, scores=scores, **options)
    lower = evaluate(rows.body, scores=-scores, direction="lower", **options)
    seen = special.expit(-scores) if kind == "logits" else -scores
    mirrored = replace(rows, score=-seen)
    assert (lower["auroc"], lower["log_loss"]) == (higher["auroc"], None)
    pairs = zip(
        *([r["metrics"], r["recommended"], *r["points"]] for r in (lower, higher)), strict=True
    )
    for own, other in pairs:
        assert (own["tp"], own["fp"]) == (other["tp"], other["fp"])
        threshold = own.get("deploy_threshold", own["threshold"])
        assert mirrored.cells(-threshold) == close((own["tp"], own["fp"]))
    bins = lower["curves"]["histogram"]
    sums = np.cumsum([bins["positives"], bins["negatives"]], axis=1).T
    assert sums == close(np.array([mirrored.cells(-edge) for edge in bins["threshold"]]))


def test_many_classes_and_groups(evaluate: Evaluate) -> None:
    random = np.random.default_rng(1)
    labels, weights = random.integers(0, 5, 600), random.random(600)
    logits = random.normal(size=(600, 5)) + 2 * np.eye(5)[labels]
    p, groups = special.softmax(logits, axis=1), random.integers(0, 2, 600)
    body = {"labels": labels, "scores": logits, "weights": weights, "transform": "softmax"}
    own = "classes.ks,classes.calibration"
    fields = f"ece,metrics.kappa_quadratic,groups.{own.replace(',', ',groups.')}"
    got = evaluate(body, groups=groups, fields=fields, at="recall:0.5")
    called, confidence = p.argmax(axis=1), p.max(axis=1)
    excess = np.bincount((confidence * 10).astype(int), weights * ((called == labels) - confidence))
    assert got["ece"] == close(abs(excess).sum() / weights.sum())
    kappa = metrics.cohen_kappa_score(labels, called, weights="quadratic", sample_weight=weights)
    assert got["metrics"]["kappa_quadratic"] == close(kappa)

    inside = groups == 1
    binary = {"labels": labels[inside] == 3, "scores": p[inside, 3], "weights": weights[inside]}
    alone = evaluate(binary, fields="ks,calibration", at="recall:0.5")
    entry = got["groups"][1]["classes"][3]
    assert (entry["ks"], entry["calibration"]) == (close(alone["ks"]), close(alone["calibration"]))
    assert entry["points"][0]["fp"] == close(alone["points"][0]["fp"])


def test_text_has_the_points_of_each_group(cutline: Path) -> None:
    rows = "label,score,site\n1,0.9,north\n0,0.6,north\n1,0.4,south\n0,0.1,south\n"
    command = [str(cutline), "evaluate", "--groups=site", "--at=recall:1", "--format=text"]
    text = subprocess.run(command, input=rows, capture_output=True, text=True, check=True).stdout
    lines = [line.split()[:5] for line in text.splitlines()]
    assert ["north,", "recall", "1", "0.8", "1"] in lines
    assert ["south,", "recall", "1", "0.3", "1"] in lines


def test_a_run_keeps_its_direction(server: str) -> None:
    run = f"{server}/v1/runs/distances"
    body = {"labels": [1, 1, 0, 1, 0, 0], "scores": [12, 30, 41, 55, 68, 90], "direction": "lower"}
    requests.post(f"{run}/batches", json=body, timeout=30).raise_for_status()
    asked = {"at": "recall:1", "cost_ratio": "3"}
    assert requests.get(run, asked, timeout=30).json()["points"][0]["threshold"] == 55
    text = requests.get(run, asked | {"format": "text"}, timeout=30).text
    assert "at most 60" in " ".join(text.split())
    assert ["recall", "1", "60", "4"] in [line.split()[:4] for line in text.splitlines()]
    page = requests.get(run, asked | {"format": "html"}, timeout=30).text
    assert 'data-label="Threshold">60</td><td data-label="Alerts">4</td>' in page
    assert 'data-recommended="[[60,' in page
    for wrong in ("fpr", "fpr:2", "alerts:-1", "speed:1"):
        refusal = requests.get(run, {"at": wrong}, timeout=30)
        assert (refusal.status_code, wrong in refusal.json()["detail"]) == (400, True)
