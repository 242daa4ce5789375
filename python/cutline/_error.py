"""The one exception."""

import json
from typing import NoReturn


class Error(ValueError):
    """A refusal. `code` is stable, and the text says what was found and what to change."""

    def __init__(
        self,
        detail: str,
        code: str,
        column: str | None = None,
        row: int | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(detail, code)
        self.detail, self.code = detail, code
        self.column, self.row, self.line = column, row, line

    def __str__(self) -> str:
        return self.detail


def raise_problem(document: bytes) -> NoReturn:
    """Raises what a problem document describes, whether it is from this process or a server."""
    problem = json.loads(document)
    places = (problem.get(place) for place in ("column", "row", "line"))
    raise Error(problem["detail"], problem["code"], *places)
