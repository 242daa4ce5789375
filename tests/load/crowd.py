"""Many large requests share one budget: every reply is right or a 503, and the budget holds."""

from concurrent.futures import ThreadPoolExecutor

from rig import Batch, arguments, require, running_server

LEFT_OVER_MIB = 32


def main() -> None:
    given = arguments(__doc__, clients=20, rows=10**7, budget_mib=1024, rounds=3)
    large, small = Batch(given.rows), Batch(100)
    with running_server(f"--memory-budget={given.budget_mib}M") as server:
        at_rest = server.mebibytes("VmRSS")
        for _ in range(given.rounds):
            with ThreadPoolExecutor(given.clients) as pool:
                pending = [pool.submit(server.post, large.body) for _ in range(given.clients)]
                beside = [small.is_answered_by(server.post(small.body))]
                while not all(request.done() for request in pending):
                    beside.append(small.is_answered_by(server.post(small.body)))
            replies = [request.result() for request in pending]
            right = sum(map(large.is_answered_by, replies))
            busy = sum(reply.status == 503 and bool(reply.retry_after) for reply in replies)
            require(
                right > 0 and right + busy == given.clients and all(beside),
                f"{right} right and {busy} told to retry, of {given.clients}; "
                f"{sum(beside)} of {len(beside)} small requests right meanwhile",
            )
        peak = server.mebibytes("VmHWM")
        require(peak - at_rest <= given.budget_mib, f"peak {peak:.0f} MiB, {at_rest:.0f} at rest")
        after = server.settled_mebibytes()
        require(after - at_rest <= LEFT_OVER_MIB, f"{after:.0f} MiB held afterwards")


if __name__ == "__main__":
    main()
