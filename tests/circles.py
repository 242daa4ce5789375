#!/usr/bin/env python3
"""Prints each circle among modules and folders, by includes or by linked symbols.

Usage, from the root of the source: tests/circles.py BUILD_FOLDER [FOLDER...]

A module is the files of one name, such as sort.c and sort.h. Within each folder, the modules and
subfolders must have an order in which none uses a later one. A subfolder uses whatever any file
below it uses.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LAYERS = ("lib", "api", "server")
INCLUDE_FOLDERS = (Path(), Path("lib/include"), Path("lib/src"))
ROOT = Path.cwd()


@dataclass(frozen=True)
class Use:
    user: Path
    used: Path
    reason: str


# For each module or folder, those beside it that it uses, and how.
Graph = dict[str, dict[str, list[Use]]]


def includes(sources: list[Path]) -> Iterator[Use]:
    for source in sources:
        for name in re.findall(r'^#\s*include\s*[<"](.+?)[>"]', source.read_text(), re.MULTILINE):
            candidates = (folder / name for folder in (source.parent, *INCLUDE_FOLDERS))
            if found := next(filter(Path.is_file, candidates), None):
                header = found.resolve().relative_to(ROOT)
                yield Use(source, header, f"includes {header}")


def symbols(compiled: Path, kind: str) -> list[str]:
    command = ["nm", "--extern-only", kind, "--format=just-symbols", str(compiled)]
    return subprocess.check_output(command, text=True).split()


def links(sources: list[Path], build: Path) -> Iterator[Use]:
    commands = json.loads((build / "compile_commands.json").read_text())
    outputs = {Path(command["file"]).resolve(): build / command["output"] for command in commands}
    objects = {source: outputs.get(ROOT / source) for source in sources if source.suffix != ".h"}
    built = {source: path for source, path in objects.items() if path and path.exists()}
    if not built:
        sys.exit(f"Build the source in {build} first.")
    for source in sorted(objects.keys() - built.keys()):
        print(f"{source} is not built, so only its includes are checked.", file=sys.stderr)
    homes = {
        name: source for source, path in built.items() for name in symbols(path, "--defined-only")
    }
    for source, path in built.items():
        for name in symbols(path, "--undefined-only"):
            if name in homes:
                yield Use(source, homes[name], f"uses {name} of {homes[name]}")


def enclosing(file: Path) -> list[str]:
    """The folders that hold a file, outermost first, and then its module."""
    return [f"{folder}/" for folder in reversed(file.parents)] + [str(file.with_suffix(""))]


def graph_of(uses: list[Use]) -> Graph:
    graph: Graph = defaultdict(lambda: defaultdict(list))
    for use in uses:
        for user, used in zip(enclosing(use.user), enclosing(use.used), strict=False):
            if user != used:
                graph[user][used].append(use)
                break
    return graph


def shortest_circle(graph: Graph, start: str) -> list[str]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        for used in sorted(graph.get(path[-1], ())):
            if used == start:
                return path
            if used not in seen:
                seen.add(used)
                paths.append([*path, used])
    return []


def describe(graph: Graph, circle: list[str]) -> str:
    lines = [" -> ".join([*circle, circle[0]])]
    for user, used in zip(circle, [*circle[1:], circle[0]], strict=True):
        first, *others = graph[user][used]
        more = f", and {len(others)} more" if others else ""
        lines.append(f"    {first.user} {first.reason}{more}")
    return "\n".join(lines)


def main(build: str, *folders: str) -> bool:
    files = (file for layer in LAYERS for file in Path(layer).rglob("*"))
    sources = sorted(file for file in files if file.suffix in (".c", ".cpp", ".h"))
    graph = graph_of([*includes(sources), *links(sources, Path(build))])
    starts = (node for node in sorted(graph) if node.startswith(folders or ""))
    circles: dict[frozenset[str], list[str]] = {}
    for start in starts:
        if found := shortest_circle(graph, start):
            circles.setdefault(frozenset(found), found)
    for circle in circles.values():
        print(describe(graph, circle))
    return bool(circles)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
