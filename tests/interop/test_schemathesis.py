"""Requests generated from the OpenAPI document get no 5xx, and no reply that it does not allow."""

import subprocess
import sys
from pathlib import Path

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def test_replies_stay_within_the_specification(server: str, tmp_path: Path) -> None:
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server}/openapi.json"]
    command += ["--checks", ",".join(CHECKS), "--max-examples", "50", "--seed", "1"]
    command += ["--suppress-health-check", "all", "--no-color"]
    run = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, timeout=900)
    assert run.returncode == 0, run.stdout + run.stderr
