"""The scorer, against scikit-learn's own."""

import pickle
import subprocess
import sys
from typing import Any

import cutline
import model_search
import numpy as np
import pytest
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier

BINARY = make_classification(200, random_state=0)
THREE = make_classification(200, n_informative=4, n_classes=3, random_state=0)
TAGS = make_multilabel_classification(200, random_state=0)


@pytest.mark.parametrize(
    ("model", "rows", "field", "theirs"),
    [
        (LogisticRegression(), BINARY, "auroc", "roc_auc"),
        (LogisticRegression(), BINARY, "brier", "neg_brier_score"),
        (LogisticRegression(), THREE, "log_loss", "neg_log_loss"),
        (RidgeClassifier(), BINARY, "auprc", "average_precision"),
        (RidgeClassifier(), BINARY, "metrics.f1", "f1"),
        (RidgeClassifier(), THREE, "metrics.accuracy", "accuracy"),
        (OutputCodeClassifier(RidgeClassifier()), THREE, "averages.macro.f1", "f1_macro"),
        (KNeighborsClassifier(), TAGS, "auroc", "roc_auc"),
    ],
)
def test_it_agrees(model: Any, rows: Any, field: str, theirs: str) -> None:
    ours = pickle.loads(pickle.dumps(cutline.scorer(field)))
    assert ours(model.fit(*rows), *rows) == pytest.approx(get_scorer(theirs)(model, *rows))


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()])
def test_the_positive_class_may_sort_first(model: Any) -> None:
    features, names = BINARY[0], np.array(["well", "sick"])[BINARY[1]]
    expected = get_scorer("average_precision")(model.fit(*BINARY), *BINARY)
    found = cutline.scorer("auprc", positive="sick")(model.fit(features, names), features, names)
    assert found == pytest.approx(expected)


def test_a_search_passes_its_weights_on() -> None:
    weights = np.random.default_rng(0).random(200)
    found = [
        GridSearchCV(LogisticRegression(), {"C": [0.001, 1]}, scoring=scoring, cv=2)
        .fit(*BINARY, sample_weight=weights)
        .cv_results_["mean_test_score"]
        for scoring in (cutline.scorer("log_loss"), "neg_log_loss")
    ]
    assert found[0] == pytest.approx(found[1])


@pytest.mark.parametrize("field", ["aurc", "recommended.threshold", "classes.auroc", "metrics"])
def test_a_field_that_ranks_nothing_is_refused_at_once(field: str) -> None:
    with pytest.raises(cutline.Error):
        cutline.scorer(field)


def test_the_example() -> None:
    output = subprocess.check_output([sys.executable, model_search.__file__], text=True)
    assert output.startswith("Chose {'max_depth'")
    assert "boosted" in output
