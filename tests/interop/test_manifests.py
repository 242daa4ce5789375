"""The Kubernetes manifests, against Kubernetes' schemas and a server with their settings."""

from collections.abc import Callable
from pathlib import Path

import kubernetes_validate
import pytest
import requests
import yaml

DOCKER = Path(__file__).resolve().parents[2] / "docker"
KUBERNETES_VERSION = "1.33"
SECRET = "for-the-manifest-test"
BATCH = {"labels": [0, 1], "scores": [0.2, 0.7]}


@pytest.mark.parametrize(
    ("name", "stores_runs"), [("kubernetes.yaml", False), ("kubernetes-runs.yaml", True)]
)
def test_manifest(name: str, stores_runs: bool, start_server: Callable[..., str]) -> None:
    service, workload = yaml.safe_load_all((DOCKER / name).read_text())
    for resource in service, workload:
        kubernetes_validate.validate(resource, KUBERNETES_VERSION, strict=True)
    pod = workload["spec"]["template"]
    assert service["spec"]["selector"] == pod["metadata"]["labels"]
    assert (workload["spec"]["replicas"] == 1) == stores_runs

    (container,) = pod["spec"]["containers"]
    flags = []
    for variable in container["env"]:
        setting = variable["name"].removeprefix("CUTLINE_").lower().replace("_", "-")
        flags += [f"--{setting}", variable.get("value", SECRET)]
    url = start_server(*flags)

    for probe in "readinessProbe", "livenessProbe":
        assert requests.get(url + container[probe]["httpGet"]["path"]).status_code == 200
    batch_url = f"{url}/v1/runs/check/batches/1"
    assert not requests.put(batch_url, json=BATCH).ok
    stored = requests.put(batch_url, json=BATCH, headers={"Authorization": f"Bearer {SECRET}"})
    assert stored.ok == stores_runs
