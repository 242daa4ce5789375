"""A long mixed load gives no wrong answer, and memory stays flat."""

import gzip
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from rig import EVALUATE, MIB, Batch, Server, arguments, require, running_server

DRIFT_MIB = 32
QUERIES = ["", "?max_points=0", "?cost_ratio=10&confidence=0.95", "?objective=mcc"]


def one_request(server: Server, batches: list[Batch], dice: random.Random) -> tuple[str, bool]:
    [batch] = dice.choices(batches, [len(batch.body) ** -0.5 for batch in batches])
    body = batch.body
    modest = len(body) < MIB
    kind = dice.choice(["plain"] * 6 + ["cut off", "abandoned", "html", "full curve", "gzip"])
    if kind == "cut off":
        return kind, server.post(body[: len(body) // 2]).status == 400
    if kind == "abandoned":
        with server.begin_post(len(body)) as wire:
            wire.sendall(body[: dice.choice([len(body) // 2, len(body)])])
        return kind, True
    if kind == "html":
        return kind, f"{batch.auroc:.4f}".encode() in server.post(
            body, f"{EVALUATE}?format=html"
        ).body
    if kind == "full curve" and modest:
        return kind, batch.is_answered_by(server.post(body, f"{EVALUATE}?max_points=all"))
    if kind == "gzip" and modest:
        return kind, batch.is_answered_by(server.post(gzip.compress(body, 1)))
    return "plain", batch.is_answered_by(server.post(body, EVALUATE + dice.choice(QUERIES)))


def client(server: Server, batches: list[Batch], seed: int, end: float) -> Counter[str]:
    dice = random.Random(seed)
    tally: Counter[str] = Counter()
    while time.monotonic() < end:
        kind, right = one_request(server, batches, dice)
        tally[kind if right else "wrong"] += 1
    return tally


def main() -> None:
    given = arguments(__doc__, seconds=300, clients=8, most_rows=10**6)
    batches = [Batch(max(101, given.most_rows // 10**step + 1), step) for step in range(5)]
    with running_server() as server, ThreadPoolExecutor(given.clients) as pool:
        at_rest = server.mebibytes("VmRSS")
        end = time.monotonic() + given.seconds
        clients = [pool.submit(client, server, batches, seed, end) for seed in range(given.clients)]
        held = []
        while time.monotonic() < end:
            held.append(server.mebibytes("VmRSS"))
            time.sleep(0.1)
        tally = sum((each.result() for each in clients), Counter())
        require(not tally["wrong"], f"{tally.total()} requests: {dict(tally)}")

        # The first quarter is left out, as the cache of pages is still filling.
        quarter = len(held) // 4
        early = statistics.median(held[quarter : 2 * quarter])
        late = statistics.median(held[3 * quarter :])
        require(
            late - early <= DRIFT_MIB,
            f"{early:.0f} MiB in the second quarter, {late:.0f} in the last",
        )
        after = server.settled_mebibytes()
        require(after - at_rest <= DRIFT_MIB, f"{at_rest:.0f} MiB before, {after:.0f} afterwards")


if __name__ == "__main__":
    main()
