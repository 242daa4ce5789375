"""Spark with two executors: examples/cutline_spark.py beside Spark's own metrics."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.parquet
from bench import Bench
from local_spark import EXECUTORS, local_cluster
from measure import Row, check_agreement, race
from pyspark.ml.evaluation import BinaryClassificationEvaluator

sys.path.append(str(Path(__file__).resolve().parents[3] / "examples"))
from cutline_spark import evaluate

PEER = "BinaryClassificationMetrics, no binning, AUROC alone"
WARM_UP_ROWS = 100_000

# The scores, and the relative precision to round them to.
CASES = {
    "distinct scores, exact": ("sigmoid", None),
    "saturated float32 scores, exact": ("saturated float32", None),
    "distinct scores, rounded to 1e-4": ("sigmoid", 1e-4),
}


def run(bench: Bench) -> Iterator[Row]:
    rows = bench.size(10**7)
    cases = {f"{rows:,} rows, {name}": case for name, case in CASES.items()}
    cases = {work: case for work, case in cases.items() if bench.wants(work)}
    if bench.skip_slow or not cases:
        return

    with local_cluster(bench.folder, mebibytes=3072) as spark:
        # This calls BinaryClassificationMetrics inside the JVM, so no row passes through Python.
        peer = BinaryClassificationEvaluator(rawPredictionCol="score", numBins=0).evaluate
        for number, (work, (scores, precision)) in enumerate(cases.items()):
            batch = datasets.USUAL[scores](rows)
            path = str(bench.folder / f"{number}.parquet")
            table = pa.table({"label": batch.labels.astype(float), "score": batch.scores})
            pyarrow.parquet.write_table(table, path)
            frame = spark.read.parquet(path).selectExpr("label", "double(score) as score")
            frame = frame.repartition(2 * EXECUTORS).cache()
            frame.count()

            ours = partial(evaluate, url=bench.server.url, relative_precision=precision)
            for call in ours, peer:  # lets the JVM compile both
                call(frame.limit(WARM_UP_ROWS))
            mine, theirs = race(partial(ours, frame), partial(peer, frame))
            frame.unpersist()

            tolerance = 1e-9 + mine.result.get("auroc_error_bound", 0) / theirs.result
            check_agreement(work, mine.result, {"auroc": theirs.result}, tolerance)
            yield Row(work, mine.seconds, PEER, theirs.seconds, target=2)
