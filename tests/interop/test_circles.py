"""tests/circles.py finds each kind of circle in a small tree of sources."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[1] / "circles.py"


def circles_in(root: Path, sources: dict[str, str]) -> list[str]:
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    compiled = [root / name for name in sources if name.endswith(".c")]
    for source in compiled:
        subprocess.run(["cc", "-I", root, "-c", source, "-o", f"{source}.o"], check=True)
    commands = [{"file": str(source), "output": f"{source}.o"} for source in compiled]
    (root / "compile_commands.json").write_text(json.dumps(commands))

    done = subprocess.run([sys.executable, CHECK, "."], cwd=root, capture_output=True, text=True)
    circles = [line for line in done.stdout.splitlines() if " -> " in line]
    assert (done.returncode, done.stderr) == (bool(circles), "")
    return circles


CASES = {
    "a folder between two modules": (
        {"api/top.c": '#include "api/in/a.h"', "api/in/a.h": '#include "api/b.h"', "api/b.h": ""},
        [],
    ),
    "by includes": (
        {"api/a.c": '#include "b.h"', "api/b.h": '#include "api/a.h"', "api/a.h": ""},
        ["api/a -> api/b -> api/a"],
    ),
    "by symbols": (
        {
            "lib/a.c": "int b(); int a() { return b(); }",
            "lib/b.c": "int a(); int b() { return a(); }",
        },
        ["lib/a -> lib/b -> lib/a"],
    ),
    "among folders whose modules have none": (
        {
            "server/x/a.c": '#include "server/y/b.h"',
            "server/y/b.h": "",
            "server/y/c.c": '#include "server/x/d.h"',
            "server/x/d.h": "",
        },
        ["server/x/ -> server/y/ -> server/x/"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_circles(tmp_path: Path, case: str) -> None:
    sources, expected = CASES[case]
    assert circles_in(tmp_path, sources) == expected
