from collections.abc import Callable, Sequence
from typing import Any, Self, final

from cutline._columns import Column

VERSION: str
PACKED_TYPE: str
ROLES: frozenset[str]
READING_OPTIONS: frozenset[str]  # those that apply to one batch alone
REPORT_OPTIONS: frozenset[str]  # those that no batch depends on
ENTRY_NAMES: frozenset[str]  # the members that name an entry of a report's list

@final
class Job:
    """An evaluator. Read once, and then either pack, or finish and write."""

    def __new__(
        cls, options: dict[str, str], comparing: bool = False, storing: bool = False, /
    ) -> Self: ...
    @classmethod
    def of_plain(cls, keywords: dict[str, Any], /) -> Self | None:
        """One that has read them, if each is None, a contiguous NumPy array of numbers under a
        role's name, or an option's str, int or float."""

    def find_used(self, columns: Sequence[Column], /) -> bytes:
        """A flag for each column: whether it gets a role. Their values are not looked at."""

    def read_columns(self, columns: Sequence[Column], frame: object | None, /) -> None: ...
    def read_files(self, paths: tuple[bytes, ...], /) -> None: ...
    def read_packed(self, batches: tuple[bytes, ...], dropped: int, /) -> None:
        """`dropped` counts the rows of further batches, which kept none."""

    def rows_dropped(self) -> int:
        """Also after a refusal because no row was left."""

    def given(self) -> set[str]:
        """The options that are set. Reading may add some."""

    def classes(self) -> list[str]: ...
    def condense(self) -> bool:
        """Keeps the rows as counts where that is smaller. Says whether they are of that kind."""

    def pack(self) -> bytes: ...
    def finish(
        self,
        section: Callable[[], dict[str, Any]],
        raw_decode: Callable[[str], tuple[Any, int]],
        /,
    ) -> dict[str, Any] | None:
        """The values of the report's JSON. A series has none until it is written."""

    def write(self, format: str, plot: str | None = None, /) -> str: ...

def check_fit(batch: bytes, other: bytes, /) -> None: ...
def factorize(texts: object, /) -> tuple[bytes, list[int]] | None:
    """Numbers the distinct texts of a list, or of a flat array of a fixed width, as they come.
    Gives each item's number as an int32, and where each text first is. None if any is no str,
    or if very many are distinct."""

def pack_numbers(items: list[Any], /) -> bytes | None:
    """As float64 if all are floats, and as int64 if all are ints that fit."""

def sense_of(path: str, /) -> int:
    """1 where more is better, -1 where less is, and 0 for neither or for no single number."""
