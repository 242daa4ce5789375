"""A real Spark cluster on loopback: a driver and two executor processes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

EXECUTORS = 2
START_SECONDS = 300


def wait_for_executors(spark: SparkSession) -> None:
    deadline = time.monotonic() + START_SECONDS
    while len(spark.sparkContext.statusTracker().getExecutorInfos()) < 1 + EXECUTORS:
        if time.monotonic() > deadline:
            raise TimeoutError("Spark's executors did not start.")
        time.sleep(0.2)


@contextmanager
def local_cluster(folder: Path, mebibytes: int, max_result: str = "1g") -> Iterator[SparkSession]:
    """Each of the three processes gets `mebibytes` of memory. Scratch files go in `folder`."""
    os.environ.update(
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="127.0.0.1",
        SPARK_LOCAL_DIRS=str(folder),
    )
    settings: dict[str, bool | float | int | str | None] = {
        "spark.master": f"local-cluster[{EXECUTORS},1,{mebibytes}]",
        "spark.driver.memory": f"{mebibytes}m",
        "spark.executor.memory": f"{mebibytes}m",
        "spark.driver.maxResultSize": max_result,
        "spark.sql.shuffle.partitions": 2 * EXECUTORS,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        wait_for_executors(spark)
        yield spark
