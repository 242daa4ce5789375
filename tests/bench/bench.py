"""What a section is given: the build, the sizes to use, and servers that stop when it ends."""

import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SMOKE_DIVISOR = 100
START_SECONDS = 60


@dataclass(frozen=True)
class Service:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@dataclass
class Bench:
    build: Path
    only: str
    skip_slow: bool
    smoke: bool
    cleanup: ExitStack

    @property
    def executable(self) -> Path:
        return self.build / "cutline"

    def size(self, rows: int) -> int:
        """`rows`, or far fewer in a smoke run."""
        return min(rows, max(rows // SMOKE_DIVISOR, 2000)) if self.smoke else rows

    def wants(self, work: str) -> bool:
        return self.only.lower() in work.lower()

    @cached_property
    def folder(self) -> Path:
        """An empty folder on the build's disk."""
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(dir=self.build)))

    @cached_property
    def server(self) -> Service:
        """`cutline serve` with its default settings."""
        return self.start_server()

    def start_server(self, *flags: str) -> Service:
        return self.start([str(self.executable), "serve", "--port", "0", *flags])

    def start(self, command: list[str]) -> Service:
        """Runs a service that writes its loopback address to stderr."""
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as log:
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.terminate)
        deadline = time.monotonic() + START_SECONDS
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)\s", Path(log.name).read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{command[0]} did not start:\n{Path(log.name).read_text()}")
            time.sleep(0.02)
        return Service(int(found[1]), process.pid)
