"""Seeded rows and options, in which features that have little to do with each other meet."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Row = dict[str, Any]
DAY = 86_400
FIRST_DAY = 1_798_761_600  # 2027-01-01


@dataclass
class Case:
    task: str
    classes: list[Any]
    models: list[str]  # empty unless it is a comparison
    rows: list[Row]
    reading: dict[str, str]  # options that a stored batch takes
    report: dict[str, str]  # and those that its run's report takes

    @property
    def options(self) -> dict[str, str]:
        return self.reading | self.report


class Draw(random.Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def some(self, items: list[str]) -> str:
        return ",".join(self.sample(items, self.randint(1, min(3, len(items)))))


def draw_scores(draw: Draw, case: Case, truth: Any, digits: int) -> Any:
    width = len(case.classes)
    lean = np.array([truth] if case.task == "binary" else truth, dtype=float)
    if case.task == "multiclass":
        lean = np.eye(width)[truth]
    logits = 2 * lean - 1 + [draw.gauss(0, 1.5) for _ in lean]
    if case.reading.get("transform") in ("sigmoid", "softmax"):
        values = logits.round(digits)
    elif case.task == "multiclass":
        values = np.exp(logits) / np.exp(logits).sum()
    else:
        values = (1 / (1 + np.exp(-logits))).round(digits).clip(0.01, 0.99)
    if case.reading.get("direction") == "lower":
        values = 1 - values
    return values.item() if case.task == "binary" else values.tolist()


def draw_truth(draw: Draw, case: Case) -> Any:
    if case.task == "multilabel":
        return [int(draw.chance(0.4)) for _ in case.classes]
    return draw.randrange(len(case.classes))


def draw_rows(draw: Draw, case: Case, output: str) -> None:
    digits = draw.choice([1, 2, 12])
    for _ in range(draw.choice([24, 60, 300])):
        truth = draw_truth(draw, case)
        row = {"labels": truth if case.task == "multilabel" else case.classes[truth]}
        for name in case.models or [output]:
            if output == "scores":
                row[name] = draw_scores(draw, case, truth, digits)
            else:
                called = truth if draw.chance(0.6) else draw_truth(draw, case)
                row[name] = called if case.task == "multilabel" else case.classes[called]
        case.rows.append(row)


def add_columns(draw: Draw, case: Case) -> None:
    makers: dict[str, Callable[[], float]] = {
        "weights": lambda: draw.choice([0, 0.25, 1, 3.7, 1e-3]),
        "counts": lambda: draw.choice([0, 1, 1, 2, 5]),
        "clusters": lambda: draw.randrange(15),
        "miss_cost": lambda: draw.choice([0, 2.5, 40, 900]),
        "times": lambda: FIRST_DAY + draw.randrange(4 * DAY),
    }
    for name, make in makers.items():
        if draw.chance(0.25):
            for row in case.rows:
                row[name] = make()
    if draw.chance(0.4):
        case.reading["groups"] = draw.choice(["site", "site,shift"])
        for row in case.rows:
            row |= {"site": draw.randrange(3), "shift": draw.randrange(2)}
    if draw.chance(0.2):
        for number, row in enumerate(case.rows):
            row["ids"] = 1000 + number


def spoil_rows(draw: Draw, case: Case) -> None:
    """Pads some rows, and blanks cells of others."""
    if case.task == "multilabel":
        return
    if isinstance(case.classes[0], int) and draw.chance(0.25):
        padding = draw.choice([-100, 255])
        if padding != -100:
            case.reading["ignore_label"] = str(padding)
        for row in case.rows[1::7]:
            row["labels"] = padding
    if draw.chance(0.3):
        case.reading["missing"] = rule = draw.choice(["drop", "unlabelled"])
        single = [name for name, cell in case.rows[0].items() if not isinstance(cell, list)]
        blanked = [name for name in single if name not in ("ids", "site", "shift")]
        for row in case.rows[2::5]:
            row[draw.choice(blanked) if rule == "drop" else "labels"] = None


def add_decisions(draw: Draw, case: Case, scored: bool) -> None:
    options = case.report
    if "miss_cost" in case.rows[0] or draw.chance(0.1):
        options["false_alarm_cost"] = "5"
        options["hit_cost"] = draw.choice(["0", "2"])
    elif draw.chance(0.5):
        options["cost_ratio"] = draw.choice(["0.2", "10"])
    offered = {}
    if case.task == "binary":
        offered["prevalence"] = "0.05"
    if case.task == "multiclass":
        offered["cost_matrix"] = "0,1,2;3,0,1;10,4,0"
    if scored:
        offered |= {
            "at": draw.some(
                ["fpr:0.1", "recall:0.8", "precision:0.7", "alerts:5", "threshold:0.4"]
            ),
            "review_cost": "0.3",
            "worst": "3",
        }
        offered |= {"top_k": "2"} if case.task == "multiclass" else {"threshold": "0.4"}
    if scored and draw.chance(0.5):
        offered |= {
            "objective": draw.choice(["f_beta", "youden", "mcc"]),
            draw.choice(["min_recall", "min_precision", "max_fpr", "max_alert_rate"]): "0.6",
        }
    offered |= {"confidence": "0.9", "bootstrap": "20"}
    options |= {name: value for name, value in offered.items() if draw.chance(0.25)}


def add_questions(draw: Draw, case: Case, scored: bool) -> None:
    options, first = case.report, case.rows[0]
    paths = ["metrics.accuracy", "averages.macro.f1", "classes.recall"]
    if scored:
        paths += ["auroc", "auprc", "log_loss"]
        paths.append("recommended.cost" if case.task == "binary" else "classes.recommended.cost")
    if "site" in first and draw.chance(0.4):
        options["where"] = "site:0,site:2"
    if "site" in first and draw.chance(0.3):
        options["by"] = draw.choice(["site", "none"])
    if "times" in first and draw.chance(0.4):
        options |= {"from": "2027-01-02", "to": "2027-01-04T12:00"}
    if "times" in first and not case.models and draw.chance(0.5):
        options |= {"step": "1d"} | ({"window": "2d"} if draw.chance(0.4) else {})
        options.pop("worst", None)
    elif draw.chance(0.25):
        options["require"] = draw.choice(paths) + ">=0.6"
    if case.models and draw.chance(0.5):
        options |= {"test": draw.some(paths), "bootstrap": "20"}
    if case.models and draw.chance(0.3):
        options["baseline"] = case.models[0]
    if scored and "step" not in options:
        owner = "" if case.task == "binary" else "classes."
        paths += [owner + name for name in ("ks", "calibration", "curves.histogram", "eer")]
    if draw.chance(0.3):
        named = [("models." if case.models else "") + path for path in paths]
        options["fields"] = draw.choice(["", "default,"]) + draw.some(named)


def random_case(seed: int) -> Case:
    draw = Draw(seed)
    task = draw.choice(["binary", "binary", "multiclass", "multilabel"])
    classes: list[Any] = [0, 1] if task == "binary" else [0, 1, 2]
    case = Case(task, classes, ["old", "new"] if draw.chance(0.25) else [], [], {"task": task}, {})
    if task != "multilabel" and draw.chance(0.3):
        case.classes = ["cat", "dog", "fox"][: len(classes)]
        case.reading |= {"positive": "dog"} if task == "binary" else {"classes": "cat,dog,fox"}
    output = "scores" if draw.chance(0.85) else "predictions"
    if output == "scores" and draw.chance(0.25):
        case.reading["transform"] = "softmax" if task == "multiclass" else "sigmoid"
    if output == "scores" and draw.chance(0.2):
        case.reading["direction"] = "lower"
    if case.models:
        case.reading[output] = ",".join(case.models)
    draw_rows(draw, case, output)
    add_columns(draw, case)
    spoil_rows(draw, case)
    add_decisions(draw, case, output == "scores")
    add_questions(draw, case, output == "scores")
    return case
