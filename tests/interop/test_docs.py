"""Runs every ```console block of the README and docs/, and checks the output that it shows.

A line that starts with "$ " begins a command, and what follows the command is its output. There,
white space is ignored and "..." stands for anything. A command that shows no output must succeed.
Each page has an empty folder and a server of its own, which takes the place of localhost:8080.
"""

import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^ *```console\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    if BLOCK.search(page.read_text())
]


def is_complete(command: str) -> bool:
    check = subprocess.run(["bash", "-n"], input=command.encode(), capture_output=True, check=False)
    return not check.stderr and not command.endswith("\\\n")


def examples(text: str) -> Iterator[tuple[str, str]]:
    for block in BLOCK.findall(text):
        before, *entries = re.split(r"^\$ ", textwrap.dedent(block), flags=re.MULTILINE)
        assert not before, f"A console block must start with a command:\n{block}"
        for entry in entries:
            command, *rest = entry.splitlines(keepends=True)
            while not is_complete(command):
                assert rest, f"This command does not end:\n{command}"
                command += rest.pop(0)
            yield command, "".join(rest)


def shows(shown: str, output: str) -> bool:
    parts = ("".join(part.split()) for part in shown.split("..."))
    return re.fullmatch(".*?".join(map(re.escape, parts)), "".join(output.split())) is not None


def test_a_changed_or_missing_figure_is_noticed() -> None:
    assert shows('{"a": 1,\n ...}', '{"a":1,"b":2}')
    assert not shows('{"a": 2, ...}', '{"a":1,"b":2}')
    assert not shows("0.7", "0.75")


def test_commands_may_span_lines() -> None:
    page = "```console\n$ cat <<END |\na\nEND\n  wc \\\n  -l\n1\n$ true\n```\n"
    assert list(examples(page)) == [("cat <<END |\na\nEND\n  wc \\\n  -l\n", "1\n"), ("true\n", "")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(
    page: Path, cutline: Path, start_server: Callable[..., str], tmp_path: Path
) -> None:
    address = start_server().removeprefix("http://")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CUTLINE_")}
    folders = [str(cutline.parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment |= {"PATH": os.pathsep.join(folders), "no_proxy": "127.0.0.1"}
    faults = []
    for command, shown in examples(page.read_text()):
        result = subprocess.run(
            ["bash", "-c", re.sub(r"(localhost|127\.0\.0\.1):8080", address, command)],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )
        output = result.stdout.replace(address, "localhost:8080")
        if not (shows(shown, output) if shown.strip() else result.returncode == 0):
            faults.append(f"$ {command}shows:\n{shown}but gives:\n{output[:3000]}")
    assert not faults, "\n".join(faults)
