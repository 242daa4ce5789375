"""Arrays that are views of others, as examples/validation_loop.py sends them."""

import numpy as np
import requests
import validation_loop
from sklearn.metrics import roc_auc_score


def test_a_column_of_probabilities_is_sent_as_it_reads(server: str) -> None:
    random = np.random.default_rng(0)
    probabilities = random.dirichlet([1, 1], 200)
    labels = random.random(200) < probabilities[:, 1]
    body = validation_loop.encoded({"labels": labels, "scores": probabilities[:, 1]})
    report = requests.post(f"{server}/v1/evaluate", data=body).json()
    assert abs(report["auroc"] - roc_auc_score(labels, probabilities[:, 1])) < 1e-12
