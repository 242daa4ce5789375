"""The specification is valid, its examples work, and it describes each member of every reply."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import openapi_spec_validator
import pytest
import requests
from random_cases import random_case

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "api.md"
LABELS = [0, 1, 0, 1, 1, 0]
SCORES = [0.1, 0.8, 0.6, 0.4, 0.9, 0.3]
ROWS = [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.4, 0.1, 0.5]] * 2
EVERYTHING = {"groups": list("aabbbc"), "bootstrap": 20, "missing": "drop"}
ASSURED = {"min_recall": 0.2, "assurance": 0.5}
BODIES = [
    {"labels": LABELS, "scores": SCORES, "counts": [2] * 6, **EVERYTHING, **ASSURED},
    {"labels": LABELS, "scores": [9, -1, 2, 4, 5, 6], "weights": SCORES, **EVERYTHING},
    {"labels": ["x"] * 6, "scores": SCORES, "positive": "x", "objective": "mcc", **EVERYTHING},
    {"labels": LABELS, "predictions": [0] * 6, **EVERYTHING},
    {"labels": list("abcabc"), "predictions": list("abbabd"), **EVERYTHING},
    {"labels": [0, 1, 2, 1, 1, 0], "scores": ROWS, "top_k": 2, **EVERYTHING, **ASSURED},
    {"labels": [[1, 1, 0], [0, 1, 0]] * 3, "scores": ROWS, **EVERYTHING},
    {"labels": LABELS, "scores": SCORES, "groups": list("aabbcc"), "counts": [0, 0, 1, 1, 1, 1]},
]


@pytest.fixture(scope="module")
def spec(server: str) -> dict[str, Any]:
    document: dict[str, Any] = requests.get(f"{server}/openapi.json", timeout=60).json()
    return document


def branches(spec: dict[str, Any], schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield schema
    if "$ref" in schema:
        yield from branches(spec, spec["components"]["schemas"][schema["$ref"].split("/")[-1]])
    for branch in schema.get("allOf", []) + schema.get("anyOf", []):
        yield from branches(spec, branch)


def undescribed(spec: dict[str, Any], schemas: list[dict[str, Any]], value: Any) -> set[str]:
    """The schemas allow more members, so that later releases can add some."""
    parts = [part for schema in schemas for part in branches(spec, schema)]
    found: set[str] = set()
    if isinstance(value, list):
        for item in value:
            found |= undescribed(spec, [part["items"] for part in parts if "items" in part], item)
    elif isinstance(value, dict):
        for key, member in value.items():
            own = [part["properties"][key] for part in parts if key in part.get("properties", {})]
            found |= undescribed(spec, own, member) if own else {key}
    return found


def validate(spec: dict[str, Any], name: str, value: Any) -> None:
    schema = {"$ref": f"#/components/schemas/{name}", "components": spec["components"]}
    jsonschema.Draft202012Validator(schema).validate(value)


def check_reply(spec: dict[str, Any], url: str, body: Any, name: str) -> Any:
    reply = requests.post(url, json=body, timeout=60).json()
    validate(spec, name, reply)
    assert not undescribed(spec, [{"$ref": name}], reply)
    return reply


def test_it_is_valid_openapi(spec: dict[str, Any]) -> None:
    openapi_spec_validator.validate(spec)


def test_a_stray_member_is_noticed(spec: dict[str, Any]) -> None:
    report = {"groups": [{"metrics": {"tp": 1, "stray": 2}}]}
    assert undescribed(spec, [{"$ref": "Report"}], report) == {"stray"}


@pytest.mark.parametrize("body", BODIES)
def test_reports(spec: dict[str, Any], server: str, body: dict[str, Any]) -> None:
    validate(spec, "Columns", body)
    check_reply(spec, f"{server}/v1/evaluate", body, "Report")


@pytest.mark.parametrize("seed", range(80))
def test_random_reports(spec: dict[str, Any], server: str, seed: int) -> None:
    case = random_case(seed)
    url = f"{server}/v1/{'compare' if case.models else 'evaluate'}"
    reply = requests.post(
        url, json=case.rows, params=case.options | {"max_points": "3"}, timeout=60
    )
    name = "Comparison" if case.models else "Report"
    validate(spec, name if reply.ok else "Problem", reply.json())
    if reply.ok and "step" not in case.options:  # whose arrays are named by their paths
        assert not undescribed(spec, [{"$ref": name}], reply.json())


def test_a_series_by_group(spec: dict[str, Any], server: str) -> None:
    body = {"labels": LABELS, "scores": SCORES, "groups": LABELS, "times": ["2027-01-01"] * 6}
    reply = requests.post(f"{server}/v1/evaluate?step=1d", json=body, timeout=60).json()
    validate(spec, "Report", reply)


def test_comparison_and_problem(spec: dict[str, Any], server: str) -> None:
    body = {"labels": LABELS, "scores": {"a": SCORES, "b": SCORES, "c": [7] * 6}, **EVERYTHING}
    validate(spec, "ModelColumns", body)
    check_reply(spec, f"{server}/v1/compare", body, "Comparison")
    check_reply(spec, f"{server}/v1/evaluate", {"labels": [1], "scores": ["x"]}, "Problem")


def test_its_examples_are_true(spec: dict[str, Any], server: str) -> None:
    def examples(kind: str, name: str) -> dict[str, Any]:
        listed = spec["components"][kind][name]["content"]["application/json"]["examples"]
        return {key: example["value"] for key, example in listed.items()}

    reports = {
        key: check_reply(spec, f"{server}/v1/evaluate", body, "Report")
        for key, body in examples("requestBodies", "Batch").items()
    }
    assert reports["binary"] == examples("responses", "Report")["binary"]
    for body in examples("requestBodies", "Models").values():
        check_reply(spec, f"{server}/v1/compare", body, "Comparison")


def test_the_manual_names_every_option_and_code(spec: dict[str, Any]) -> None:
    schemas = spec["components"]["schemas"]
    names = {*schemas["Options"]["properties"], *schemas["ProblemCode"]["enum"]}
    names |= set(schemas["WarningCode"]["enum"])
    assert not names - set(re.findall(r"`(\w+)`", MANUAL.read_text()))
