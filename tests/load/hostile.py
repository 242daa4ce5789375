"""Under a cap on memory and time, each hostile input is refused or dropped and does no harm."""

import gzip
import json
import resource
import select
import time
from collections.abc import Callable
from functools import partial

from rig import EVALUATE, MIB, Batch, Server, arguments, require, running_server

IDLE_SECONDS = 3


def refusal(server: Server, body: bytes, path: str = EVALUATE) -> str | None:
    reply = server.post(body, path)
    return f"{reply.status} {json.loads(reply.body)['code']}" if reply.status // 100 == 4 else None


def false_length(server: Server, claimed: int, body: bytes) -> str | None:
    with server.begin_post(claimed) as wire:
        wire.sendall(body)
        status = wire.recv(64)[9:12].decode()
    return None if status.startswith(("2", "5")) else status or "dropped"


def drip(server: Server) -> str | None:
    with server.begin_post(1000) as wire:
        for _ in range(3 * IDLE_SECONDS):
            wire.sendall(b" ")
            if select.select([wire], [], [], 1)[0]:
                return "dropped"
    return None


def leave(server: Server, body: bytes, sent: int, query: str = "", pause: float = 0) -> str:
    with server.begin_post(len(body), EVALUATE + query) as wire:
        wire.sendall(body[:sent])
        time.sleep(pause)
    return "work stopped"


def inputs(server: Server, bomb_mib: int) -> dict[str, Callable[[], str | None]]:
    small, large = Batch(100).body, Batch(10**6).body
    bomb = gzip.compress(b'{"labels": [') + gzip.compress(b" " * 16 * MIB) * (bomb_mib // 16)
    long_label = b'{"scores": [0.5], "labels": ["' + b"x" * 50_000_000 + b'"]}'
    ids = b"label,prediction\n" + b"".join(b"id%d,id%d\n" % (n, n) for n in range(500_000))
    whole = partial(leave, server, large, len(large))
    return {
        f"a gzip bomb of {bomb_mib} MiB": partial(refusal, server, bomb),
        "a million nested brackets": partial(refusal, server, b'{"scores":' + b"[" * 10**6),
        "a 50 MB label": partial(refusal, server, long_label),
        "500,000 ids as classes": partial(refusal, server, ids),
        "10^12 resamples": partial(refusal, server, small, f"{EVALUATE}?bootstrap={10**12}"),
        "a Content-Length of 10^12": partial(false_length, server, 10**12, small),
        "a Content-Length that is too long": partial(false_length, server, 10**9, small),
        "a Content-Length that is too short": partial(false_length, server, 20, small),
        "one byte a second": partial(drip, server),
        "leaving after the headers": partial(leave, server, large, 0),
        "leaving during the upload": partial(leave, server, large, len(large) // 2),
        "leaving during the computation": partial(whole, "?bootstrap=20000", 0.5),
        "leaving during the reply": partial(whole, "?max_points=all", 0.5),
    }


def main() -> None:
    given = arguments(__doc__, budget_mib=256, seconds=30, bomb_mib=8192)
    check = Batch(100)
    flags = f"--memory-budget={given.budget_mib}M", f"--idle-seconds={IDLE_SECONDS}"
    with running_server(*flags) as server:
        cap = given.budget_mib * 4 // 3
        server.cap(resource.RLIMIT_DATA, cap * MIB)
        for name, send in inputs(server, given.bomb_mib).items():
            start = time.monotonic()
            outcome = send()
            while (
                server.metric("requests_in_flight") > 1 and time.monotonic() < start + given.seconds
            ):
                time.sleep(0.005)
            seconds = time.monotonic() - start
            unharmed = check.is_answered_by(server.post(check.body))
            require(
                outcome is not None and seconds < given.seconds and unharmed,
                f"{name}: {outcome} in {seconds:.3f} s; next answer right: {unharmed}",
            )
        peak = server.mebibytes("VmHWM")
        require(peak <= given.budget_mib, f"peak {peak:.0f} MiB, under a cap of {cap}")


if __name__ == "__main__":
    main()
