"""Requests of 100 rows a second, from wrk on 16 connections, against two uvicorn workers."""

import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from bodies import json_columns
from datasets import sigmoid
from measure import Row, contest
from services import EVALUATE, THREE_NUMBERS, post, post_to_peer, start_uvicorn

CASES = (
    ("three numbers", THREE_NUMBERS, "uvicorn + orjson + NumPy", "/numpy", 4),
    ("no curves", "&max_points=0", "uvicorn + orjson + NumPy", "/numpy", 2),
    ("with curves", "", "uvicorn + orjson + scikit-learn", "/scikit-learn/curves", 30),
)


def rate(script: Path, url: str, seconds: int) -> float:
    command = ["wrk", "--threads=1", "--connections=16", f"--duration={seconds}s", "--timeout=30s"]
    report = subprocess.check_output([*command, "--script", str(script), url], text=True)
    if "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"Some requests failed:\n{report}")
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])


def run(bench: Bench) -> Iterator[Row]:
    rounds, seconds = (1, 1) if bench.smoke else (3, 2)
    body = json_columns(sigmoid(100))
    script = bench.folder / "post.lua"
    script.write_text(
        'wrk.method = "POST"\n'
        'wrk.headers["Content-Type"] = "application/json"\n'
        f"wrk.body = [=[{body.decode()}]=]\n"
    )
    uvicorn = start_uvicorn(bench, workers=2)
    for name, query, peer, path, target in CASES:
        if not bench.wants(work := f"100-row requests, {name}"):
            continue
        contest(
            work, post(bench.server, body, query=query), post_to_peer(peer, uvicorn, path, body)
        )
        urls = bench.server.url + EVALUATE + query, uvicorn.url + path
        rates = [[rate(script, url, seconds) for url in urls] for _ in range(rounds)]
        ours, theirs = map(statistics.median, zip(*rates, strict=True))
        yield Row(work, ours, peer, theirs, target, "per second")
