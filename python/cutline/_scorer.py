"""Any number of the report as a scorer for scikit-learn's searches."""

import math
from typing import Any

from cutline._core import Job, sense_of
from cutline._error import Error
from cutline._evaluate import evaluate
from cutline._options import spell_options


def outputs_of(model: Any, features: Any, labels: Any) -> dict[str, Any]:
    """The keywords that hand `evaluate` the most that a classifier tells about the rows."""
    import numpy as np

    multilabel = np.ndim(labels) == 2 and np.shape(labels)[1] > 1
    classes = None if multilabel else getattr(model, "classes_", None)
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(features)
        if isinstance(scores, list):  # a pair of columns for each label, or one if it never varied
            pairs = zip(scores, model.classes_, strict=True)
            scores = np.column_stack([pair[:, known == 1].sum(axis=1) for pair, known in pairs])
        return {"scores": scores, "classes": classes}
    if not hasattr(model, "decision_function"):
        return {"predictions": model.predict(features)}
    margins = model.decision_function(features)
    threshold = 0 if multilabel or margins.ndim == 1 else None
    if margins.ndim == 1:  # it speaks for the second class, which need not be the positive one
        margins = np.column_stack([-margins, margins])
    return {"scores": margins, "classes": classes, "transform": "none", "threshold": threshold}


class Scorer:
    """What `scorer` gives. More is always better, so a loss or a cost comes negated."""

    def __init__(self, field: str, options: dict[str, str]) -> None:
        self.field, self.options, self.sign = field, options, sense_of(field)
        if self.sign == 0:
            raise Error(
                f"{field} is not one number of which more or less is better, so it ranks nothing.",
                "invalid_option",
            )
        Job(options)  # a search would turn each fold's refusal into a warning

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        keywords = outputs_of(estimator, X, y) | self.options
        value: Any = evaluate(y, weights=sample_weight, fields=self.field, **keywords)
        for step in self.field.split("."):
            value = value and value[step]
        return math.nan if value is None else self.sign * float(value)

    def __repr__(self) -> str:
        keywords = "".join(f", {name}={text!r}" for name, text in self.options.items())
        return f"cutline.scorer({self.field!r}{keywords})"


def scorer(field: str, **options: Any) -> Scorer:
    """A `scoring` for GridSearchCV or cross_validate, from a path such as "recommended.cost"."""
    return Scorer(field, spell_options(options))
