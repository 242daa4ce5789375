"""Chooses a model by what its mistakes cost, then cuts and tests it on rows that it has not seen.

    python examples/model_search.py

Needs scikit-learn, and no server.
"""

import cutline
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split

COST_RATIO = 10  # a miss costs as much as ten false alarms


def main() -> None:
    features, labels = make_classification(3000, weights=[0.9], flip_y=0.03, random_state=0)
    known, unseen, known_labels, unseen_labels = train_test_split(features, labels, random_state=0)

    search = GridSearchCV(
        HistGradientBoostingClassifier(max_iter=30, random_state=0),
        {"max_depth": [1, 3]},
        scoring=cutline.scorer("recommended.cost", cost_ratio=COST_RATIO),
        cv=3,
    ).fit(known, known_labels)
    print(f"Chose {search.best_params_}, which costs {-search.best_score_:.1f} a fold.\n")

    models = {"linear": LogisticRegression().fit(known, known_labels), "boosted": search}
    scores = {name: model.predict_proba(unseen)[:, 1] for name, model in models.items()}
    print(cutline.evaluate(unseen_labels, scores["boosted"], cost_ratio=COST_RATIO), end="\n\n")
    print(cutline.compare(unseen_labels, scores, cost_ratio=COST_RATIO))


if __name__ == "__main__":
    main()
