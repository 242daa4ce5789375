"""Small requests stay quick while large ones run."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rig import Batch, Server, arguments, post, require, running_server

INTERVAL_SECONDS = 0.005


def keep_busy(server: Server, batch: Batch, end: float) -> list[bool]:
    verdicts = []
    while time.monotonic() < end:
        verdicts.append(batch.is_answered_by(server.post(batch.body)))
    return verdicts


def main() -> None:
    given = arguments(__doc__, rows=10**7, seconds=10, p99_ms=25)
    large, small = Batch(given.rows), Batch(100)
    with running_server() as server, ThreadPoolExecutor(1) as pool:
        connection = server.connect()
        start = time.monotonic()
        background = pool.submit(keep_busy, server, large, start + given.seconds)
        waits, verdicts = [], []
        # Timing from when each was due charges a stall to every request that it held up.
        for due in start + np.arange(0, given.seconds, INTERVAL_SECONDS):
            time.sleep(max(0.0, due - time.monotonic()))
            reply = post(connection, small.body)
            waits.append(1000 * (time.monotonic() - due))
            verdicts.append(small.is_answered_by(reply))
        large_verdicts = background.result()

    require(
        all(verdicts) and all(large_verdicts),
        f"{len(verdicts)} small and {len(large_verdicts)} large answers checked",
    )
    median, p99, most = np.percentile(waits, [50, 99, 100])
    require(p99 < given.p99_ms, f"median {median:.2f} ms, p99 {p99:.2f} ms, most {most:.2f} ms")


if __name__ == "__main__":
    main()
