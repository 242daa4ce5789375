"""Writes each manifest in the sample stores, less its checksum, to the given folder."""

import gzip
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

for sample in (Path(__file__).parents[1] / "runs").glob("format-*.db.gz"):
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "runs.db")
        store.write_bytes(gzip.decompress(sample.read_bytes()))
        with closing(sqlite3.connect(store)) as db:
            for batch, data in db.execute("SELECT batch, data FROM blocks WHERE part = 0"):
                Path(sys.argv[1], f"{sample.stem}-{batch}").write_bytes(data[4:])
