"""Spells the values of keywords as options are spelt in a query."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Any

from cutline._error import Error


def is_scalar(value: Any) -> bool:
    if isinstance(value, (str, bytes, int, float)) or getattr(value, "ndim", None) == 0:
        return True
    return not (isinstance(value, Iterable) or hasattr(value, "__array__"))


def scalar_text(value: Any) -> str:
    if isinstance(value, str):
        return str.__str__(value)  # an enum's value, and not its name
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}s"
    if hasattr(value, "item") and getattr(getattr(value, "dtype", None), "kind", None) != "M":
        return scalar_text(value.item())
    if isinstance(value, bool):
        return "true" if value else "false"
    return int.__repr__(value) if isinstance(value, int) else str(value)


def option_text(value: Any) -> str:
    """Items are joined by commas and a matrix's rows by semicolons. A mapping is NAME:VALUE."""
    if type(value) is str:
        return value
    if is_scalar(value):
        return scalar_text(value)
    if isinstance(value, Mapping):
        value = [
            f"{name}:{scalar_text(item)}"
            for name, items in value.items()
            for item in ([items] if is_scalar(items) else items)
        ]
    items = list(value)
    if not all(map(is_scalar, items)):
        return ";".join(map(option_text, items))
    return ",".join(scalar_text(item).replace(",", "\\,") for item in items)


def spell_options(keywords: Mapping[str, Any]) -> dict[str, str]:
    """None sets nothing, and `from_` stands for the reserved word."""
    options = {k.removesuffix("_"): option_text(v) for k, v in keywords.items() if v is not None}
    if "format" in options or "plot" in options:
        raise Error(
            'A report has every form. Call report.render("markdown") or report.plot("roc") on it.',
            "invalid_option",
        )
    return options
