"""The `cutline` command. The executable lies in the package, beside its module for Parquet."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).with_name("cutline"), ["cutline", *sys.argv[1:]])


if __name__ == "__main__":
    main()
