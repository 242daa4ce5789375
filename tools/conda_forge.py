"""Installs packages from conda-forge into a folder, on a machine that has no conda.

Usage: conda_forge.py FOLDER SPEC...
"""

import asyncio
import os
import sys

import rattler

# cutline links the system's libraries, so it must be compiled against the system's C library too.
LEFT_OUT = ("sysroot_linux-", "kernel-headers_linux-")


async def install(folder: str, *specs: str) -> None:
    machine = rattler.VirtualPackage.detect()
    solution = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    packages = [each for each in solution if not each.name.normalized.startswith(LEFT_OUT)]
    await rattler.install(packages, folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    # The threads of rattler may outlive its futures, and crash an interpreter that shuts down.
    os._exit(0)
