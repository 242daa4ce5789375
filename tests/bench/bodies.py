"""A batch in each input format, with the fastest way that Python has to read it back."""

import gzip
import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import orjson
import polars as pl
import pyarrow as pa
import safetensors.numpy
from client import JSON, request
from datasets import Array, Batch, float32, grouped, weighted
from measure import Answer, Entrant
from peer_service import parse_columns
from services import EVALUATE
from tuned_numpy import argsort_auroc, headline

Reader = Callable[[bytes], tuple[Array, Array]]

TENSORS = "application/octet-stream"
LINES = "application/x-ndjson"


@dataclass(frozen=True)
class Body:
    content: bytes
    content_type: str
    peer: Entrant  # what Python does, in process, to get the headline figures
    query: str = ""
    headers: str = ""

    def message(self, query: str = "") -> bytes:
        path = EVALUATE + self.query + query
        return request(path, self.content, self.content_type, headers=self.headers)


def json_columns(batch: Batch, option: int = 0) -> bytes:
    """As `tolist()` sends them: float32 scores are widened first."""
    columns = batch.columns() | {"scores": batch.scores.astype(np.float64)}
    return orjson.dumps(columns, option=orjson.OPT_SERIALIZE_NUMPY | option)


def tensors(batch: Batch) -> bytes:
    return safetensors.numpy.save(batch.columns())


def frame_of(batch: Batch) -> pl.DataFrame:
    return pl.DataFrame(batch.columns())


def with_text_labels(batch: Batch) -> pl.DataFrame:
    names = pl.col("labels").replace_strict({0: "genuine", 1: "fraud"})
    return frame_of(batch).with_columns(names)


def arrays(frame: pl.DataFrame) -> tuple[Array, Array]:
    labels = frame["labels"]
    labels = labels == "fraud" if labels.dtype == pl.String else labels
    return labels.cast(pl.UInt8).to_numpy(), frame["scores"].to_numpy()


def read_text_labels(content: bytes) -> tuple[Array, Array]:
    return arrays(pl.DataFrame(orjson.loads(content)))


def read_pandas_json(content: bytes) -> tuple[Array, Array]:
    columns = orjson.loads(content)
    scores = np.fromiter(columns["scores"].values(), float, len(columns["scores"]))
    return np.frombuffer(bytes(columns["labels"].values()), np.uint8), scores


def read_by(reader: str, read: Reader, content: bytes, content_type: str) -> Body:
    peer = Entrant(f"{reader} + NumPy in process", lambda: headline(*read(content)))
    return Body(content, content_type, peer)


def as_json(content: bytes, read: Reader = parse_columns) -> Body:
    return read_by("orjson", read, content, JSON)


def as_tensors(batch: Batch) -> Body:
    peer = Entrant("NumPy in process", lambda: headline(batch.labels, batch.scores))
    return Body(tensors(batch), TENSORS, peer)


def with_weights(batch: Batch) -> Body:
    content = json_columns(weighted(batch))

    def auroc() -> Answer:
        columns = {name: np.array(values) for name, values in orjson.loads(content).items()}
        return {"auroc": argsort_auroc(**columns)}

    return Body(content, JSON, Entrant("orjson + NumPy in process", auroc))


def as_csv(frame: pl.DataFrame, separator: str = ",", quoted: bool = False) -> Body:
    commas = separator == ";"
    text = frame.write_csv(
        separator=separator, decimal_comma=commas, quote_style="always" if quoted else "necessary"
    )

    def read(content: bytes) -> tuple[Array, Array]:
        wanted = ["labels", "scores"]
        return arrays(
            pl.read_csv(content, separator=separator, decimal_comma=commas, columns=wanted)
        )

    return read_by("Polars", read, text.encode(), "text/csv")


def text_labels(batch: Batch) -> Body:
    content = orjson.dumps(with_text_labels(batch).to_dict(as_series=False))
    return replace(as_json(content, read_text_labels), query="&positive=fraud")


def pandas_json(batch: Batch) -> Body:
    columns = {name: dict(enumerate(column.tolist())) for name, column in batch.columns().items()}
    return as_json(orjson.dumps(columns, option=orjson.OPT_NON_STR_KEYS), read_pandas_json)


def row_objects(batch: Batch) -> Body:
    content = frame_of(batch).write_json().encode()
    return read_by("Polars", lambda text: arrays(pl.read_json(io.BytesIO(text))), content, JSON)


def json_lines(batch: Batch) -> Body:
    content = frame_of(batch).write_ndjson().encode()
    return read_by("Polars", lambda text: arrays(pl.read_ndjson(text)), content, LINES)


def wide_csv(batch: Batch) -> Body:
    extras = {"id": pl.int_range(pl.len()), "note": pl.lit("seen, kept"), "age": pl.col("scores")}
    return as_csv(frame_of(batch).with_columns(**extras))


def csv_with_features(batch: Batch) -> Body:
    features = np.random.default_rng(5).normal(size=(len(batch.labels), 20)).round(3)
    return as_csv(pl.from_numpy(features).hstack(frame_of(batch)))


def gzipped_csv(batch: Batch) -> Body:
    content = gzip.compress(frame_of(batch).write_csv().encode(), compresslevel=1)
    body = read_by("Polars", lambda packed: arrays(pl.read_csv(packed)), content, "text/csv")
    return replace(body, headers="Content-Encoding: gzip\r\n")


def zstd_csv(batch: Batch) -> Body:
    content = pa.compress(frame_of(batch).write_csv().encode(), "zstd", asbytes=True)
    body = read_by("Polars", lambda packed: arrays(pl.read_csv(packed)), content, "text/csv")
    return replace(body, headers="Content-Encoding: zstd\r\n")


def as_parquet(frame: pl.DataFrame, compression: Literal["zstd", "snappy"]) -> Body:
    """Polars compresses with zstd unless it is told otherwise, and pandas and Spark with Snappy."""
    out = io.BytesIO()
    frame.write_parquet(out, compression=compression)

    def read(content: bytes) -> tuple[Array, Array]:
        return arrays(pl.read_parquet(content, columns=["labels", "scores"]))

    return read_by("Polars", read, out.getvalue(), "application/vnd.apache.parquet")


def form_upload(batch: Batch) -> Body:
    start = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    plain = as_csv(frame_of(batch))
    content = start + plain.content + b"\r\n--edge--\r\n"
    return Body(content, "multipart/form-data; boundary=edge", plain.peer)


FORMATS: dict[str, Callable[[Batch], Body]] = {
    "JSON columns": lambda batch: as_json(json_columns(batch)),
    "JSON, scores before labels": lambda batch: as_json(
        orjson.dumps({"scores": batch.scores.tolist(), "labels": batch.labels.tolist()})
    ),
    "JSON, pretty-printed": lambda batch: as_json(json_columns(batch, orjson.OPT_INDENT_2)),
    "JSON, text labels": text_labels,
    "JSON, groups of a thousand": lambda batch: replace(
        as_json(json_columns(grouped(batch, len(batch.labels) // 1000))), query="&max_points=0"
    ),
    "JSON, weights": with_weights,
    "JSON row objects": row_objects,
    "JSON from pandas": pandas_json,
    "JSON Lines": json_lines,
    "CSV": lambda batch: as_csv(frame_of(batch)),
    "CSV, decimal commas": lambda batch: as_csv(frame_of(batch), ";"),
    "CSV, quoted text labels": lambda batch: replace(
        as_csv(with_text_labels(batch), quoted=True), query="&positive=fraud"
    ),
    "CSV, unused columns": wide_csv,
    "CSV, 20 unused features": csv_with_features,
    "CSV, gzip": gzipped_csv,
    "CSV, zstd": zstd_csv,
    "CSV in a form": form_upload,
    "Parquet": lambda batch: as_parquet(frame_of(batch), "zstd"),
    "Parquet, Snappy": lambda batch: as_parquet(frame_of(batch), "snappy"),
    "Parquet, text labels": lambda batch: replace(
        as_parquet(with_text_labels(batch), "snappy"), query="&positive=fraud"
    ),
    "float32 tensors": lambda batch: as_tensors(float32(batch)),
    "float64 tensors": as_tensors,
}
