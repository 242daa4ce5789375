"""Three numbers from each format over HTTP, against Python that has the same bytes in memory."""

from collections.abc import Iterator

from bench import Bench, Service
from bodies import FORMATS, Body
from client import answer_of, sender
from datasets import MILLION, sigmoid
from measure import Entrant, Row, check_agreement, contest, race
from services import THREE_NUMBERS, start_sink

TARGETS = {
    "CSV": 4,
    "CSV, unused columns": 3,
    "CSV, gzip": 2,
    "Parquet": 2,
    "Parquet, Snappy": 2,
    "float32 tensors": 3,
}
AS_FAST_PER_BYTE = {"JSON row objects": 0.5, "JSON, text labels": 0.5}


def ours(bench: Bench, body: Body) -> Entrant:
    return Entrant("cutline", sender(bench.server, body.message(THREE_NUMBERS)), answer_of)


def against_peer_and_upload(
    bench: Bench, sink: Service, work: str, body: Body, target: float | None
) -> Iterator[Row]:
    calls = ours(bench, body).call, body.peer.call, sender(sink, body.message())
    served, local, upload = race(*calls)
    check_agreement(work, answer_of(served.result), local.result)
    yield Row(work, served.seconds, body.peer.name, local.seconds, target)
    yield Row(work, served.seconds, "the upload alone", upload.seconds, floor=True)


def per_byte(bench: Bench, work: str, body: Body, plain: Body, target: float) -> Row:
    seconds, plain_seconds = contest(work, ours(bench, body), ours(bench, plain))
    same_bytes = plain_seconds * len(body.content) / len(plain.content)
    return Row(work, seconds, "cutline, as many bytes of JSON columns", same_bytes, target)


def run(bench: Bench) -> Iterator[Row]:
    sink = start_sink(bench)
    for rows in (MILLION, 1000):
        batch = sigmoid(bench.size(rows))
        for name, encode in FORMATS.items():
            if not bench.wants(work := f"{name}, {bench.size(rows):,} rows"):
                continue
            body = encode(batch)
            target = TARGETS.get(name) if rows == MILLION else None
            rows_of_format = against_peer_and_upload(bench, sink, work, body, target)
            yield from (row for row in rows_of_format if rows == MILLION or not row.floor)
            if rows == MILLION and name in AS_FAST_PER_BYTE:
                plain = FORMATS["JSON columns"](batch)
                yield per_byte(bench, work, body, plain, AS_FAST_PER_BYTE[name])
