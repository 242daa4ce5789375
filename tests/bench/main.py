"""Times cutline beside its peers, and prints the results as Markdown tables."""

import argparse
import importlib
import os
import pkgutil
import platform
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

# NumPy's AVX-512 sort is several times slower than its AVX2 one on Zen 4, though not on Zen 5.
# This must be set before NumPy is imported, and the peer services inherit it.
CPU_INFO = Path("/proc/cpuinfo").read_text()
if all(sign in CPU_INFO for sign in ("AuthenticAMD", "cpu family\t: 25\n", "avx512f")):
    os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")

# After each call, OpenBLAS's idle threads would spin on through the next entrant's turn.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

HERE = Path(__file__).resolve().parent
SECTIONS = [module.name for module in pkgutil.iter_modules([str(HERE / "sections")])]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name holds TEXT")
    parser.add_argument("--skip-slow", action="store_true", help="leave out the slow peers")
    parser.add_argument("--smoke", action="store_true", help="small inputs, to check that it runs")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}; choose from {', '.join(SECTIONS)}")
    return arguments


def hardware() -> str:
    models = (line for line in CPU_INFO.splitlines() if line.startswith("model name"))
    model = next(models, platform.machine()).rpartition(": ")[2]
    return f"{model}, {len(os.sched_getaffinity(0))} cores"


def main() -> None:
    import tables
    from bench import Bench

    arguments = parse_arguments()
    build = Path(os.environ.get("CUTLINE_BUILD", HERE.parents[1] / "build")).resolve()
    print(f"{hardware()}. Times are medians of interleaved runs. A ratio above 1 is in our favour.")

    rows = []
    for name in arguments.sections or SECTIONS:
        section = importlib.import_module(f"sections.{name}")
        tables.print_heading(f"{name}: {(section.__doc__ or '').splitlines()[0]}")
        with ExitStack() as cleanup:
            bench = Bench(build, arguments.only, arguments.skip_slow, arguments.smoke, cleanup)
            for row in section.run(bench):
                if bench.smoke:  # the targets are for the full sizes
                    row = replace(row, target=None)
                tables.print_row(row)
                rows.append(row)
    tables.print_summary(rows)


if __name__ == "__main__":
    main()
