"""Clients that two generators make from the specification can call every route."""

import importlib
import io
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import requests

BINARY = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}
CLASSES = {"labels": list("abc"), "scores": [[0.7, 0.2, 0.1], [0.3, 0.5, 0.2], [0.4, 0.3, 0.3]]}
MODELS = {"labels": [0, 0, 1, 1], "scores": {"old": BINARY["scores"], "new": [0.1, 0.2, 0.7, 0.8]}}
# Options in the body, which a default sent in the query would contradict.
OPTIONS = {"cost_ratio": 10, "bootstrap": 20, "max_points": "all", "groups": list("abab")}


@pytest.fixture(scope="module")
def folder(server: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Holds the specification, and is on the import path."""
    path = tmp_path_factory.mktemp("clients")
    (path / "openapi.json").write_bytes(requests.get(f"{server}/openapi.json", timeout=60).content)
    sys.path.insert(0, str(path))
    yield path
    sys.path.remove(str(path))


@pytest.fixture(scope="module")
def operations(server: str) -> set[str]:
    paths = requests.get(f"{server}/openapi.json", timeout=60).json()["paths"]
    names = (operation["operationId"] for path in paths.values() for operation in path.values())
    return {re.sub(r"[A-Z]", r"_\g<0>", name).lower() for name in names}


def generate(folder: Path, *command: str) -> str:
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    run = subprocess.run(
        command, cwd=folder, env=environment, text=True, capture_output=True, timeout=300
    )
    assert run.returncode == 0, run.stdout + run.stderr
    importlib.invalidate_caches()
    return run.stdout + run.stderr


def test_openapi_python_client(folder: Path, server: str, operations: set[str]) -> None:
    flags = ["--path", "openapi.json", "--meta", "none", "--output-path", "attrs_client"]
    log = generate(folder, "openapi-python-client", "generate", *flags)
    # It has no body type for text, which the client sends as octet-stream instead.
    assert log.count("WARNING") == log.count("Unsupported content type"), log
    assert "Unable" not in log
    client = importlib.import_module("attrs_client").Client(server)
    models = importlib.import_module("attrs_client.models")
    file_type = importlib.import_module("attrs_client.types").File
    called = set()

    def call(name: str, *path: str, status: int = 200, **arguments: Any) -> Any:
        called.add(name)
        route = importlib.import_module(f"attrs_client.api.default.{name}")
        reply = route.sync_detailed(*path, client=client, **arguments)
        assert reply.status_code == status, reply.content
        return reply.parsed

    batch = models.Columns.from_dict(BINARY)
    report = call("evaluate", body=models.Columns.from_dict(BINARY | OPTIONS))
    assert (report.auroc, report.recommended.cost_ratio, len(report.groups)) == (0.75, 10, 2)
    report = call("evaluate", body=models.Columns.from_dict(CLASSES), classes=list("abc"))
    assert [entry.label for entry in report.classes] == list("abc")
    table = file_type(io.BytesIO(b"label,score\n1,0.8\n0,0.3\n"))
    assert call("evaluate", body=table).auroc == 1
    assert call("evaluate", body=batch, cost_ratio=[-1], status=400).code == "invalid_option"
    comparison = call("compare", body=models.ModelColumns.from_dict(MODELS))
    assert [model.auroc for model in comparison.models] == [0.75, 1]

    assert call("add_batch", "attrs", body=batch, status=201).run_rows == 4
    assert call("put_batch", "attrs", "b", body=batch, status=201).run_rows == 8
    assert call("run_report", "attrs", threshold=[0.2]).metrics.tp == 4
    assert [run.run for run in call("list_runs").runs] == ["attrs"]
    listed = call("list_runs", prefix="att", fields=["auroc"]).runs
    assert [run["auroc"] for run in listed] == [0.75]
    call("delete_batch", "attrs", "b", status=204)
    assert [entry.rows for entry in call("list_batches", "attrs").batches] == [4]
    assert call("delete_batches", "attrs", to="now+1d").rows_deleted == 4
    requests.post(f"{server}/v1/runs/attrs/batches", json=MODELS, timeout=60).raise_for_status()
    assert [model.auroc for model in call("run_compare", "attrs").models] == [0.75, 1]
    call("delete_run", "attrs", status=204)
    call("web_file", "page.css")
    for name in sorted(operations - called):
        call(name)


def test_openapi_generator(folder: Path, server: str, operations: set[str]) -> None:
    generate(folder, "openapi-generator-cli", "generate", "-g", "python", "-i", "openapi.json")
    made = importlib.import_module("openapi_client")
    api = made.DefaultApi(made.ApiClient(made.Configuration(host=server)))
    called = set()

    def call(name: str, *arguments: Any, **options: Any) -> Any:
        called.add(name)
        return getattr(api, name)(*arguments, **options)

    batch = made.Columns.from_dict(BINARY)
    report = call("evaluate", made.Columns.from_dict(BINARY | OPTIONS))
    assert (report.auroc, report.recommended.cost_ratio, len(report.groups)) == (0.75, 10, 2)
    report = call("evaluate", made.Columns.from_dict(CLASSES), classes=list("abc"))
    assert [entry["label"] for entry in report.to_dict()["classes"]] == list("abc")
    with pytest.raises(made.ApiException) as refusal:
        call("evaluate", batch, top_k=2)
    assert refusal.value.data.code == "invalid_option"
    comparison = call("compare", made.ModelColumns.from_dict(MODELS))
    assert [model.auroc for model in comparison.models] == [0.75, 1]

    assert call("add_batch", "pydantic", batch).run_rows == 4
    assert call("put_batch", "pydantic", "b", batch).run_rows == 8
    assert call("run_report", "pydantic", threshold=[0.2]).to_dict()["metrics"]["tp"] == 4
    assert [run.run for run in call("list_runs").runs] == ["pydantic"]
    listed = call("list_runs", prefix="pyd", fields=["auroc"]).runs
    assert [run.to_dict()["auroc"] for run in listed] == [0.75]
    call("delete_batch", "pydantic", "b")
    assert [entry.rows for entry in call("list_batches", "pydantic").batches] == [4]
    assert call("delete_batches", "pydantic", to="now+1d").rows_deleted == 4
    requests.post(f"{server}/v1/runs/pydantic/batches", json=MODELS, timeout=60).raise_for_status()
    assert [model.auroc for model in call("run_compare", "pydantic").models] == [0.75, 1]
    call("delete_run", "pydantic")
    call("web_file", "page.css")
    for name in sorted(operations - called):
        call(name)
