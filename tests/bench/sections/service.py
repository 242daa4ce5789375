"""The default report of a JSON request, against services that give three numbers."""

from collections.abc import Iterator

from bench import Bench
from bodies import json_columns
from datasets import MILLION, SIZES, UNUSUAL, USUAL
from measure import Row, contest
from services import post, post_to_peer, start_uvicorn

NUMPY = ("uvicorn + orjson + NumPy", "/numpy", 8)
SCIKIT_LEARN = ("uvicorn + orjson + scikit-learn", "/scikit-learn", 20)


def run(bench: Bench) -> Iterator[Row]:
    uvicorn = start_uvicorn(bench)
    inputs = [(rows, name, draw) for rows in SIZES for name, draw in USUAL.items()]
    inputs += [(MILLION, name, draw) for name, draw in UNUSUAL.items() if name != "weights"]
    for rows, name, draw in inputs:
        if not bench.wants(work := f"JSON request, {bench.size(rows):,} rows, {name}"):
            continue
        body = json_columns(draw(bench.size(rows)))
        headline = rows == MILLION and name in USUAL
        rivals = [NUMPY, SCIKIT_LEARN] if headline and not bench.skip_slow else [NUMPY]
        entrants = (post_to_peer(peer, uvicorn, path, body) for peer, path, _ in rivals)
        ours, *times = contest(work, post(bench.server, body), *entrants)
        for (peer, _, target), theirs in zip(rivals, times, strict=True):
            yield Row(work, ours, peer, theirs, target if headline else None)
