"""Reads a call's arguments into a job: arrays under their roles, and a frame or a file."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from cutline._core import READING_OPTIONS, ROLES, Job
from cutline._error import Error
from cutline._options import is_scalar, spell_options

# Its name; its role, unless the name decides that; whether it is one of the role's several named
# columns; and its values, which are None where it is not used.
Column = tuple[str, str | None, bool, Any]


def members_of(value: Any) -> list[tuple[Any, Any]] | None:
    """The named columns of a mapping or a frame."""
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        if hasattr(value, "items"):
            return list(value.items())
        return [(name, value[name]) for name in getattr(value, "column_names", value.columns)]
    if names := getattr(getattr(value, "dtype", None), "names", None):  # a structured array
        return [(name, value[name]) for name in names]
    return None


def names_columns(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and all(isinstance(item, str) for item in value)


def is_plain_array(value: Any) -> bool:
    """The usual case, which is told far sooner than the others can be ruled out."""
    return type(value).__name__ == "ndarray" and value.ndim > 0 and value.dtype.names is None


def split_keywords(keywords: dict[str, Any], has_data: bool) -> tuple[list[Column], dict[str, str]]:
    """A role's keyword either holds its values or is an option, which names columns."""
    columns: list[Column] = []
    options = {}
    for name, value in keywords.items():
        if value is None:
            continue
        if name in ROLES and is_plain_array(value):
            columns.append((name, name, False, value))
        elif name not in ROLES or is_scalar(value) or (has_data and names_columns(value)):
            options[name] = value
        elif (members := members_of(value)) is not None:
            columns += [(str(member), name, True, values) for member, values in members]
        else:
            columns.append((name, name, False, value))
    return columns, spell_options(options)


@cache
def load_converter() -> Callable[[Any], object]:
    """NumPy is imported only once there is an array to read."""
    from cutline._arrays import values_of

    return values_of


def read_columns(job: Job, columns: list[Column], frame: object | None = None) -> None:
    values_of = load_converter()
    converted = [
        (name, role, member, None if values is None else values_of(values))
        for name, role, member, values in columns
    ]
    job.read_columns(converted, frame)


def read_frame(job: Job, columns: list[Column], data: Any) -> None:
    # pandas needs pyarrow to make a stream, and would convert the columns that nobody wants.
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "items"):
        read_columns(job, columns, data.__arrow_c_stream__())
        return
    members = members_of(data)
    if members is None:
        raise Error(
            f"data is a {type(data).__name__}. Pass a frame, a mapping of columns or a path.",
            "unsupported_format",
        )
    named: list[Column] = [(str(name), None, False, values) for name, values in members]
    used = job.find_used([(*column[:3], None) for column in columns + named])[len(columns) :]
    pairs = zip(named, used, strict=True)
    read_columns(job, columns + [c if wanted else (*c[:3], None) for c, wanted in pairs])


def paths_in(data: Any) -> tuple[bytes, ...]:
    """Empty unless `data` is a path or a list of them. One that is not there raises OSError."""
    paths = data if isinstance(data, (list, tuple)) else [data]
    if not all(isinstance(path, (str, os.PathLike)) for path in paths):
        return ()
    return tuple(os.fsencode(path) for path in paths if os.lstat(path))


def read_into(job: Job, columns: list[Column], data: Any) -> None:
    if data is None:
        read_columns(job, columns)
    elif not (paths := paths_in(data)):
        read_frame(job, columns, data.collect() if type(data).__name__ == "LazyFrame" else data)
    elif columns:
        raise Error(
            f"{columns[0][1]} holds values, but data is a file. Name one of its columns.",
            "invalid_option",
        )
    else:
        job.read_files(paths)


def options_for_packed(job: Job, options: dict[str, str]) -> dict[str, str]:
    """Packed rows hold no options, so those that the input has set must travel beside them."""
    added = job.given() - options.keys()
    if lost := sorted(added - READING_OPTIONS - {"classes"}):
        raise Error(
            f"The file sets {', '.join(lost)}, but only its rows are kept. Pass them as keywords.",
            "invalid_option",
        )
    return options | spell_options({"classes": job.classes()}) if "classes" in added else options


def read(
    keywords: dict[str, Any], data: Any, comparing: bool = False, storing: bool = False
) -> tuple[Job, dict[str, str]]:
    """A job that holds the rows, and the options that it was given."""
    columns, options = split_keywords(keywords, data is not None)
    job = Job(options, comparing, storing)
    read_into(job, columns, data)
    return job, options
