"""A report: the JSON one as a dict, with its other forms at hand."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from cutline._core import ENTRY_NAMES
from cutline._error import Error
from cutline._options import scalar_text

# Takes a format, and for SVG the kind of plot.
Renderer = Callable[[str, str | None], str]


class Section(dict[str, Any]):
    """An object of a report. Its members are attributes too."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no {name!r} among {', '.join(self)}.") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def flat(self, prefix: str = "") -> dict[str, float]:
        """Every single number by its path, as in `groups.north.auroc`, for MLflow or W&B.

        Curves, matrices, text and undefined values are left out. Each path starts with `prefix`.
        """
        return {prefix + path: number for path, number in numbers_in(self)}


def numbers_in(section: dict[str, Any], skipped: int = 0) -> Iterator[tuple[str, float]]:
    for name, value in list(section.items())[skipped:]:
        if isinstance(value, (int, float)):
            yield name, value + 0  # a bool becomes 0 or 1
        elif isinstance(value, dict):
            yield from ((f"{name}.{path}", number) for path, number in numbers_in(value))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for index, entry in enumerate(value):
                names = [entry[key] for key in takewhile(ENTRY_NAMES.__contains__, entry)]
                title = ".".join(scalar_text(n) for n in names if n is not None) or index
                for path, number in numbers_in(entry, len(names)):
                    yield f"{name}.{title}.{path}", number


class Plot(str):
    """An SVG document, which a notebook shows."""

    __slots__ = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return str(self)


class Report(Section):
    """The result of an evaluation. It prints as the text report, and shows as the HTML one."""

    __slots__ = ("_renderer", "_text")

    def __init__(
        self, values: dict[str, Any], text: str | None = None, renderer: Renderer | None = None
    ) -> None:
        dict.__init__(self, values)
        self._text, self._renderer = text, renderer

    def render(self, format: str) -> str:
        """The report in one of the service's formats, such as "text", "markdown" or "html"."""
        return self._write(format, None)

    def plot(self, kind: str | None = None) -> Plot:
        """One of the service's plots, such as "roc", "pr", "cost" or "confusion"."""
        return Plot(self._write("svg", kind))

    def _write(self, format: str, plot: str | None) -> str:
        if self._renderer is None:
            raise Error(
                "A report that was pickled keeps only its values and its text. Render it first.",
                "not_found",
            )
        return self._renderer(format, plot)

    def __repr__(self) -> str:
        if self._text is None:
            with suppress(Error, OSError):
                self._text = self.render("text").rstrip("\n")
        return self._text or super().__repr__()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str | None:
        from html import escape

        try:
            page = self.render("html")
        except (Error, OSError):
            return None
        # The frame keeps the page's styles out of the notebook's.
        style = "width: 100%; height: 48em; border: 0; resize: vertical"
        return f'<iframe sandbox title="Report" style="{style}" srcdoc="{escape(page)}"></iframe>'

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (dict(self), repr(self))


DECODER = json.JSONDecoder(object_hook=Section)
decode = DECODER.decode


def parse_report(text: str, renderer: Renderer) -> Report:
    return Report(DECODER.raw_decode(text)[0], None, renderer)
