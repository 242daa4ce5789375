"""Finds the elements of whatever holds a column's values. This module alone imports NumPy."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline._core import factorize, pack_numbers
from cutline._error import Error
from cutline._options import is_scalar, scalar_text

# The type's name as safetensors has it, or TIME; the elements; and any texts that they index.
Array = tuple[str, NDArray[Any], tuple[str, ...] | None]
# The same for rows that lie end to end, and then their number, their rank and each one's shape.
Ragged = tuple[str, NDArray[Any], tuple[str, ...] | None, int, int, bytes]

TYPE_NAMES = {np.dtype(bool): "BOOL"} | {
    np.dtype(f"{kind}{size}"): f"{kind.upper()}{8 * size}"
    for kind, sizes in (("i", (1, 2, 4, 8)), ("u", (1, 2, 4, 8)), ("f", (2, 4, 8)))
    for size in sizes
}


class NotRectangularError(Exception):
    """The rows are sets, lists of names or lists of unequal length."""


def is_from(value: object, library: str, kind: str) -> bool:
    """Without importing a library that the caller does not use."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind, ()))


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or bool(value != value)


def level_text(level: Any) -> str:
    if not is_scalar(level):
        raise NotRectangularError
    return "" if is_missing(level) else scalar_text(level)


def coded(codes: NDArray[Any], levels: Iterable[Any]) -> Array:
    texts = [level if type(level) is str else level_text(level) for level in levels]
    return "I32", np.ascontiguousarray(codes, np.int32), tuple(texts)


def from_items(items: Any, shape: tuple[int, ...]) -> Array:
    if numbered := factorize(items):
        codes, firsts = numbered
        levels = map(items.__getitem__, firsts) if type(items) is list else items[firsts].tolist()
        return coded(np.frombuffer(codes, np.int32).reshape(shape), levels)
    items = items if type(items) is list else items.tolist()
    indices: dict[Any, int] = defaultdict(count().__next__)
    try:
        found = np.fromiter(map(indices.__getitem__, items), np.int32, len(items))
    except TypeError:  # a list or a set among them
        raise NotRectangularError from None
    return coded(found.reshape(shape), indices)


def from_objects(array: NDArray[Any]) -> Array:
    items = array.ravel().tolist()
    if array.ndim == 1 and items and not is_scalar(items[0]):
        return from_sequence(items)
    if array.dtype == object and {float, type(None)}.issuperset(map(type, items)):
        return from_numpy(array.astype(np.float64))
    return from_items(items, array.shape)


def from_numpy(array: NDArray[Any]) -> Array:
    if name := TYPE_NAMES.get(array.dtype):
        return name, np.ascontiguousarray(array), None
    kind = array.dtype.kind
    if not array.dtype.isnative:
        return from_numpy(array.astype(array.dtype.newbyteorder("=")))
    if array.dtype.name == "bfloat16":
        return "BF16", np.ascontiguousarray(array).view(np.uint16), None
    if kind == "M" and np.datetime_data(array.dtype)[0] not in ("Y", "M", "W", "D"):
        return "TIME", np.ascontiguousarray(array, "datetime64[ms]").view(np.int64), None
    if kind == "M":  # as groups, these keep their spelling
        times, codes = np.unique(array, return_inverse=True)
        texts = np.where(np.isnat(times), "", np.datetime_as_string(times))
        return "I32", codes.astype(np.int32).reshape(array.shape), tuple(texts.tolist())
    if kind in "SU" and array.nbytes:
        return from_items(array.ravel(), array.shape)
    if kind in "OSTU":
        return from_objects(array)
    if kind == "f" or np.can_cast(array.dtype, np.float64):
        return from_numpy(array.astype(np.float64))
    raise Error(f"An array of {array.dtype} holds no numbers or labels.", "unsupported_format")


def are_tensors(items: Any) -> bool:
    return len(items) > 0 and all(is_from(item, "torch", "Tensor") for item in items)


def from_sequence(items: Any) -> Array:
    if len(items) and isinstance(items[0], str):  # NumPy would pad every text to the longest
        return from_items(list(items), (len(items),))
    if type(items) is list and (packed := pack_numbers(items)):
        kind = np.float64 if type(items[0]) is float else np.int64
        return from_numpy(np.frombuffer(packed, kind))
    if are_tensors(items):
        if any(item.shape != items[0].shape for item in items):
            raise NotRectangularError
        return from_torch(sys.modules["torch"].stack(items))
    try:
        array = np.asarray(items)
    except ValueError:
        raise NotRectangularError from None
    if len(items) and not is_scalar(items[0]) and (array.dtype.kind in "OSU" or array.size == 0):
        raise NotRectangularError
    if array.dtype == np.float64 and (np.abs(array) >= 2**53).any():
        return from_objects(np.array(items, object))  # whole numbers among floats would be rounded
    return from_numpy(array)


def from_torch(tensor: Any) -> Array:
    torch = sys.modules["torch"]
    tensor = tensor.detach().cpu()
    if tensor.layout != torch.strided:
        tensor = tensor.to_dense()
    if tensor.dtype == torch.bfloat16:
        return "BF16", tensor.contiguous().view(torch.int16).numpy(), None
    if tensor.is_floating_point() and tensor.element_size() == 1:
        tensor = tensor.float()
    return from_numpy(tensor.numpy(force=True))


def from_pandas(series: Any) -> Array:
    if isinstance(series.dtype, np.dtype):
        return from_numpy(series.to_numpy())
    if series.dtype.kind in "biuf" and not series.hasnans:
        return from_numpy(np.asarray(series))
    if series.dtype.kind == "f":
        kind = getattr(series.dtype, "numpy_dtype", None)
        return from_numpy(series.to_numpy(kind, na_value=np.nan))
    if series.dtype.kind == "M" and getattr(series.dtype, "tz", None):
        return from_numpy(np.asarray(series, f"datetime64[{series.dtype.unit}]"))  # in UTC
    try:
        codes, levels = series.factorize()
        return coded(codes, levels.tolist())
    except (TypeError, NotImplementedError):  # its cells are lists
        return from_sequence(series.tolist())


def from_rectangle(values: Any) -> Array | object:
    if type(values) is np.ndarray:
        return from_numpy(values)
    if isinstance(values, (list, tuple)):
        return from_sequence(values)
    if is_from(values, "torch", "Tensor"):
        return from_torch(values)
    if is_from(values, "pandas", "Series") or is_from(values, "pandas", "Index"):
        return from_pandas(values)
    if is_from(values, "pandas", "Categorical"):
        return coded(values.codes, values.categories)
    if is_from(values, "pyarrow", "Array"):
        values = sys.modules["pyarrow"].chunked_array([values])
    if hasattr(values, "__arrow_c_stream__"):
        capsule: object = values.__arrow_c_stream__()
        return capsule
    if is_from(values, "numpy.ma", "MaskedArray"):
        gap = np.nan if values.dtype.kind == "f" else np.array(None)
        return from_numpy(np.where(values.mask, gap, values.data))
    if hasattr(values, "toarray"):  # one of SciPy's sparse matrices
        return from_numpy(values.toarray())
    return from_numpy(np.asarray(values))


def items_of(row: Any) -> Any:
    """A row as something that has a length, or None if it is missing."""
    if isinstance(row, Mapping):
        raise Error(
            "A row is a mapping. Pass one mapping or frame of whole columns.", "shape_mismatch"
        )
    if is_scalar(row):
        return None if is_missing(row) else [row]
    if isinstance(row, (list, np.ndarray)) or is_from(row, "torch", "Tensor"):
        return row
    return np.asarray(row) if hasattr(row, "__array__") else list(row)


def from_rows(values: Any) -> Ragged:
    rows = [row if type(row) is list else items_of(row) for row in values]
    filled: list[Any] = [row for row in rows if row is not None and len(row)]
    if all(type(row) is list and is_scalar(row[0]) for row in filled):
        shapes = [(len(row),) for row in filled]
        elements = from_sequence(list(chain.from_iterable(filled)))
    elif are_tensors(filled):
        shapes = [row.shape for row in filled]
        elements = from_torch(sys.modules["torch"].cat([row.flatten() for row in filled]))
    else:
        try:
            arrays = [np.asarray(row) for row in filled]
        except ValueError:
            raise NotRectangularError from None
        shapes = [row.shape for row in arrays]
        elements = from_numpy(np.concatenate(arrays, axis=None))
    if elements[1].ndim > 1 or len(set(map(len, shapes))) > 1:
        raise NotRectangularError
    lengths = np.array([-1 if row is None else len(row) for row in rows])
    extents = np.zeros((len(rows), len(shapes[0]) if shapes else 1), np.int64)
    extents[:, 0] = lengths
    if shapes:
        extents[lengths > 0] = shapes
    return *elements, len(rows), extents.shape[1], extents.tobytes()


def values_of(values: Any) -> Array | Ragged | object:
    """The elements, or the capsule of an Arrow stream. Contiguous numbers stay where they are."""
    if type(values) is np.ndarray and (name := TYPE_NAMES.get(values.dtype)):
        return name, np.ascontiguousarray(values), None  # a small call would feel the checks below
    if isinstance(values, (set, frozenset)):
        raise Error("A set has no order, so it cannot be a column. Pass a list.", "invalid_value")
    if not isinstance(values, (np.ndarray, list, tuple)) and not any(
        hasattr(values, way) for way in ("__array__", "__arrow_c_stream__", "toarray")
    ):
        values = list(values)  # a generator can be read only once
    with suppress(NotRectangularError):
        return from_rectangle(values)
    with suppress(NotRectangularError):
        return from_rows(values)
    raise Error(
        "The lists within a row differ in length, or rows differ in depth. Give every case the "
        "same number of values.",
        "shape_mismatch",
    )
