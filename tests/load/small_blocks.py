"""Requests that hold their memory as many small blocks stay within the budget too."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rig import Batch, arguments, require, running_server


def main() -> None:
    given = arguments(__doc__, clients=32, rows=10**5, groups=5000, budget_mib=256, rounds=3)
    batch = Batch(given.rows)
    groups = (np.arange(given.rows) % given.groups).tolist()
    body = json.dumps(json.loads(batch.body) | {"groups": groups}).encode()
    with running_server(f"--memory-budget={given.budget_mib}M") as server:
        at_rest = server.mebibytes("VmRSS")
        with ThreadPoolExecutor(given.clients) as pool:
            count = given.clients * given.rounds
            replies = list(pool.map(server.post, [body] * count))
        right = sum(map(batch.is_answered_by, replies))
        busy = sum(reply.status == 503 and bool(reply.retry_after) for reply in replies)
        require(right > 0 and right + busy == count, f"{right} right and {busy} told to retry")
        peak = server.mebibytes("VmHWM")
        require(peak - at_rest <= given.budget_mib, f"peak {peak:.0f} MiB, {at_rest:.0f} at rest")


if __name__ == "__main__":
    main()
