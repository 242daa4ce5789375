"""The service as Prometheus and Python's clients see it."""

import subprocess
from collections.abc import Callable, Iterator

import requests

BATCH = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}


def test_promtool_accepts_the_metrics(server: str) -> None:
    requests.post(f"{server}/v1/evaluate", json=BATCH).raise_for_status()
    requests.get(f"{server}/nowhere")
    requests.get(f"{server}/v1/runs/absent")
    text = requests.get(f"{server}/metrics").text
    assert "cutline_request_duration_seconds_bucket" in text

    check = subprocess.run(
        ["promtool", "check", "metrics"], input=text, text=True, capture_output=True
    )
    assert check.returncode == 0, check.stdout + check.stderr


def test_refusals_reach_a_client_that_is_still_sending(start_server: Callable[..., str]) -> None:
    url = start_server("--max-body-bytes", "1M", "--token", "t") + "/v1/evaluate"
    token = {"Authorization": "Bearer t"}
    body = b" " * 50_000_000

    def pieces() -> Iterator[bytes]:
        yield body

    assert requests.post(url, data=body).status_code == 401
    assert requests.post(url, data=pieces()).status_code == 401
    assert "--max-body-bytes" in requests.post(url, data=body, headers=token).json()["detail"]
    assert "--max-body-bytes" in requests.post(url, data=pieces(), headers=token).json()["detail"]
    assert requests.post(url, json=BATCH, headers=token).json()["auroc"] == 0.75
