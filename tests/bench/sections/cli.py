"""Three numbers by `cutline evaluate FILE`, start to exit, against Python that is running."""

import subprocess
from collections.abc import Iterator
from functools import partial

from bench import Bench
from bodies import FORMATS
from client import answer_of
from datasets import COST_RATIO, MILLION, sigmoid
from measure import Row, check_agreement, race
from services import THREE_NUMBERS

FILES = {
    "CSV": "scores.csv",
    "CSV, gzip": "scores.csv.gz",
    "JSON columns": "scores.json",
    "JSON Lines": "scores.jsonl",
    "Parquet": "scores.parquet",
    "float32 tensors": "scores.safetensors",
}


def run(bench: Bench) -> Iterator[Row]:
    for rows, name in [(100, "CSV"), *((MILLION, name) for name in FILES), (10 * MILLION, "CSV")]:
        if not bench.wants(work := f"Command line, {name}, {bench.size(rows):,} rows"):
            continue
        body = FORMATS[name](sigmoid(bench.size(rows)))
        path = bench.folder / FILES[name]
        path.write_bytes(body.content)
        command = [str(bench.executable), "evaluate", str(path), "--cost-ratio", str(COST_RATIO)]
        command.append(THREE_NUMBERS.replace("&", "--"))
        ours, theirs, reading = race(
            partial(subprocess.check_output, command),
            body.peer.call,
            partial(subprocess.check_call, ["cat", path], stdout=subprocess.DEVNULL),
        )
        check_agreement(work, answer_of(ours.result), theirs.result)
        if rows >= MILLION:  # a small file times only our start, which the peer is spared
            yield Row(work, ours.seconds, body.peer.name, theirs.seconds)
        yield Row(work, ours.seconds, "cat", reading.seconds, floor=True)
