"""Many connections are open at once, each with a request under way, and all are answered."""

import resource
import time

from rig import EVALUATE, Batch, Reply, arguments, require, running_server


def main() -> None:
    given = arguments(__doc__, connections=1000, rounds=10)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    batches = [Batch(100, seed) for seed in range(given.connections)]

    with running_server() as server:
        at_rest = server.mebibytes("VmRSS")
        clients = [(server.connect(), batch) for batch in batches]
        right = 0
        start = time.monotonic()
        for _ in range(given.rounds):
            for connection, batch in clients:
                connection.request("POST", EVALUATE, batch.body)
            for connection, batch in clients:
                reply = connection.getresponse()
                right += batch.is_answered_by(Reply(reply.status, reply.read(), None))
        seconds = time.monotonic() - start

        still_open = server.metric("connections") - 1
        each = (server.mebibytes("VmRSS") - at_rest) * 1024 / given.connections
        require(still_open == given.connections, f"{still_open:.0f} open, at {each:.0f} KiB each")
        require(right == given.connections * given.rounds, f"{right} right in {seconds:.1f} s")


if __name__ == "__main__":
    main()
