"""Sorts a run's arguments into tensors, expected outputs and parameters."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

_INTEGERS = {f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_NUMPY_TYPES = {**_INTEGERS, "half": "float16", "float": "float32", "double": "float64", "bool": "bool"}
_ML_TYPES = {
    "bfloat16_t": "bfloat16",
    "fp8_e4m3fn_t": "float8_e4m3fn",
    "fp8_e5m2_t": "float8_e5m2",
    "fp8_e8m0_t": "float8_e8m0fnu",
    "fp4x2_e2m1_t": "float4_e2m1fn",
    "int4b_t": "int4",
}


@functools.cache
def element_types() -> dict[str, np.dtype[Any]]:
    """Those that an array can have here, by their names in C++."""
    library = importlib.import_module("ml_dtypes") if importlib.util.find_spec("ml_dtypes") else None
    added = {name: getattr(library, own) for name, own in _ML_TYPES.items() if hasattr(library, own)}
    return {name: np.dtype(kind) for name, kind in {**_NUMPY_TYPES, **added}.items()}


@dataclass(frozen=True)
class Outliers:
    """This share of the elements, rounded up, need only be within a wider bound."""

    share: float
    absolute: float = 0
    relative: float = 0


@dataclass(frozen=True)
class Expected:
    """What `expect` gives."""

    values: npt.ArrayLike
    tolerance: dict[str, Any]
    initial: npt.ArrayLike | None


def expect(
    values: npt.ArrayLike,
    *,
    absolute: float | None = None,
    relative: float | None = None,
    outliers: Outliers | None = None,
    initial: npt.ArrayLike | None = None,
) -> Expected:
    """What an output must hold, so that a mismatch is a fault whose report says which elements are wrong.

    Without a tolerance, that of kernel.json or of the output's type holds. `initial` is what it holds before the run.
    """
    bounds = {"absolute": absolute, "relative": relative}
    tolerance: dict[str, Any] = {name: float(bound) for name, bound in bounds.items() if bound is not None}
    if outliers is not None:
        tolerance["outliers"] = {name: float(number) for name, number in asdict(outliers).items()}
    return Expected(values, tolerance, initial)


def _is_array(value: object) -> bool:
    return hasattr(value, "__array__") and not isinstance(value, np.generic)


def _setting_of(name: str, value: object) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, (np.dtype, type)):
        return str(np.dtype(value).name)
    if isinstance(value, (list, tuple)):
        return json.dumps(np.asarray(value, dtype=object).tolist(), default=lambda each: each.item())
    if isinstance(value, (int, float, str)):
        return str(int(value) if isinstance(value, bool) else value)
    raise TypeError(f"'{name}' is a {type(value).__name__}, but must be an array, a number, a string or a list")


class Arguments:
    def __init__(self, values: Mapping[str, object]) -> None:
        self._settings: dict[str, str] = {}
        self._arrays: dict[str, dict[str, tuple[dict[str, Any], bytes]]] = {"tensors": {}, "expected": {}}
        for name, value in values.items():
            self._add(name, value)

    def _add(self, name: str, value: object) -> None:
        if isinstance(value, Expected):
            self._add_array("expected", name, value.values, {"tolerance": value.tolerance} if value.tolerance else {})
            if value.initial is not None:
                self._add_array("tensors", name, value.initial, {})
        elif _is_array(value):
            self._add_array("tensors", name, value, {})
        elif isinstance(value, (list, tuple)) and any(_is_array(each) or isinstance(each, Expected) for each in value):
            self._settings[f"{name}_count"] = str(len(value))
            for index, each in enumerate(value):
                self._add(f"{name}_{index}", each)
        elif value is None:
            self._settings[f"{name}_shape"] = "none"
        else:
            self._settings[name] = _setting_of(name, value)

    def _add_array(self, kind: str, name: str, values: object, more: dict[str, Any]) -> None:
        array = np.asarray(values)
        if array.dtype.byteorder == ">":
            array = array.astype(array.dtype.newbyteorder("<"))
        type_name = next((own for own, each in element_types().items() if each == array.dtype), None)
        if type_name is None:
            raise TypeError(f"the array for '{name}' has the type {array.dtype}, which no tensor has")
        self._arrays[kind][name] = ({"type": type_name, "shape": array.shape, **more}, array.tobytes())

    def options(self) -> dict[str, Any]:
        described = {kind: {name: each[0] for name, each in arrays.items()} for kind, arrays in self._arrays.items()}
        return {"set": self._settings, **described}

    def parts(self) -> list[bytes]:
        return [each[1] for arrays in self._arrays.values() for each in arrays.values()]
