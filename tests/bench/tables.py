"""Prints rows as Markdown."""

from measure import Row

RANKED_ROWS = 12
RANKINGS = {
    False: "The lowest ratios to a peer, relative to the target where there is one",
    True: "The farthest from the time to move the bytes",
}
SCALES: dict[str, list[tuple[float, str]]] = {
    "seconds": [(1, "s"), (1e-3, "ms"), (1e-6, "µs")],
    "bytes": [(1e6, "MB")],
    "per second": [(1, "/s")],
}


def digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def quantity(value: float, unit: str) -> str:
    size, name = next((scale for scale in SCALES[unit] if value >= scale[0]), SCALES[unit][-1])
    return f"{digits(value / size)} {name}"


def print_heading(title: str) -> None:
    print(f"\n## {title.rstrip('.')}\n")
    print("| Work | Ours | Peer | Theirs | Ratio | Target | Met |")
    print("|---|--:|---|--:|--:|--:|---|", flush=True)


def print_row(row: Row) -> None:
    cells = [row.work, quantity(row.ours, row.unit), row.peer, quantity(row.theirs, row.unit)]
    cells.append(f"{digits(row.ratio)}x")
    if row.target is None:
        cells += ["", ""]
    else:
        cells += [f"{digits(row.target)}x", "**no**" if row.missed else "yes"]
    print(f"| {' | '.join(cells)} |", flush=True)


def print_summary(rows: list[Row]) -> None:
    """Ranks the rows, so that the next thing to profile comes first."""
    for floor, title in RANKINGS.items():
        ranked = [row for row in rows if row.floor == floor]
        if len(ranked) > RANKED_ROWS:
            print_heading(title)
            for row in sorted(ranked, key=lambda row: row.ratio / (row.target or 1))[:RANKED_ROWS]:
                print_row(row)
    targets = [row for row in rows if row.target is not None]
    if targets:
        print(f"\n{sum(not row.missed for row in targets)} of {len(targets)} targets met.")
