"""Our server and its peers, as entrants in a race."""

import socket
import sys
import time
from pathlib import Path

import orjson
from bench import START_SECONDS, Bench, Service
from client import JSON, answer_of, request, sender
from datasets import COST_RATIO
from measure import Answer, Entrant

HERE = Path(__file__).parent
EVALUATE = f"/v1/evaluate?cost_ratio={COST_RATIO}"
THREE_NUMBERS = "&fields=auroc,auprc,recommended.threshold"  # what `tuned_numpy.headline` gives
UVICORN_FLAGS = (
    "--factory --port 0 --loop uvloop --http httptools --lifespan off --no-access-log "
    "--no-proxy-headers --no-server-header --no-date-header --timeout-keep-alive 600"
)


def start_uvicorn(bench: Bench, workers: int = 1) -> Service:
    command = [sys.executable, "-m", "uvicorn", "peer_service:create", "--app-dir", str(HERE)]
    service = bench.start([*command, "--workers", str(workers), *UVICORN_FLAGS.split()])
    # With several workers, it names its port before any of them listens.
    for _ in range(10 * START_SECONDS):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", service.port)) == 0:
                break
        time.sleep(0.1)
    return service


def start_sink(bench: Bench) -> Service:
    return bench.start([sys.executable, str(HERE / "sink.py")])


def post(service: Service, body: bytes, content_type: str = JSON, query: str = "") -> Entrant:
    message = request(EVALUATE + query, body, content_type)
    return Entrant("cutline", sender(service, message), answer_of)


def peer_answer(reply: bytes) -> Answer:
    return {name: value for name, value in orjson.loads(reply).items() if name != "curves"}


def post_to_peer(name: str, uvicorn: Service, path: str, body: bytes) -> Entrant:
    return Entrant(name, sender(uvicorn, request(path, body)), peer_answer)
