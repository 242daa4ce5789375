"""Ten times the rows take little more than ten times the time and the memory."""

import time

from rig import MIB, Batch, arguments, require, running_server


def measure(rows: int, repeats: int) -> tuple[float, float]:
    """The best time in seconds, and the peak in MiB, on a server of its own."""
    batch = Batch(rows)
    times, verdicts = [], []
    with running_server() as server:
        for _ in range(repeats):
            start = time.monotonic()
            reply = server.post(batch.body)
            times.append(time.monotonic() - start)
            verdicts.append(batch.is_answered_by(reply))
        peak = server.mebibytes("VmHWM")
    per_row = peak * MIB / rows
    require(
        all(verdicts), f"{rows} rows: {min(times):.3f} s, {peak:.0f} MiB, {per_row:.1f} B a row"
    )
    return min(times), peak


def main() -> None:
    given = arguments(__doc__, rows=10**8, repeats=3, ratio=13)
    fewer, more = measure(given.rows // 10, given.repeats), measure(given.rows, given.repeats)
    for name, before, after in zip(["time", "memory"], fewer, more, strict=True):
        require(after / before <= given.ratio, f"{after / before:.1f} times the {name}")


if __name__ == "__main__":
    main()
