"""JSON requests, against services that give three numbers."""

from collections.abc import Iterator

from bench import Bench, Service
from bodies import json_columns
from datasets import MILLION, SIZES, UNUSUAL, USUAL
from measure import Row, contest, duel
from services import THREE_NUMBERS, post, post_to_peer, start_uvicorn

NUMPY = "uvicorn + orjson + NumPy"
SCIKIT_LEARN = "uvicorn + orjson + scikit-learn"


def whole_reports(bench: Bench, uvicorn: Service) -> Iterator[Row]:
    inputs = [(rows, name, draw) for rows in SIZES for name, draw in USUAL.items()]
    inputs += [(MILLION, name, draw) for name, draw in UNUSUAL.items() if name != "weights"]
    for rows, name, draw in inputs:
        if not bench.wants(work := f"Whole report, {bench.size(rows):,} rows, {name}"):
            continue
        body = json_columns(draw(bench.size(rows)))
        rivals = [(NUMPY, "/numpy", 10)]
        if rows == MILLION and name in USUAL and not bench.skip_slow:
            rivals.append((SCIKIT_LEARN, "/scikit-learn", 20))
        entrants = (post_to_peer(peer, uvicorn, path, body) for peer, path, _ in rivals)
        ours, *times = contest(work, post(bench.server, body), *entrants)
        for (peer, _, target), theirs in zip(rivals, times, strict=True):
            yield Row(work, ours, peer, theirs, target if rows == MILLION else None)


def three_numbers(bench: Bench, uvicorn: Service) -> Iterator[Row]:
    for rows, target in ((100, None), (10**4, 4), (MILLION, 10)):
        if bench.wants(work := f"Three numbers, {bench.size(rows):,} rows, sigmoid"):
            body = json_columns(USUAL["sigmoid"](bench.size(rows)))
            ours = post(bench.server, body, query=THREE_NUMBERS)
            yield duel(work, ours, post_to_peer(NUMPY, uvicorn, "/numpy", body), target)


def run(bench: Bench) -> Iterator[Row]:
    uvicorn = start_uvicorn(bench)
    yield from whole_reports(bench, uvicorn)
    yield from three_numbers(bench, uvicorn)
