"""The functions of coppice.h."""

import ctypes
import operator
import warnings
from ctypes import POINTER, c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray


class CoppiceError(ValueError):
    """The engine refused its input or failed. The message gives the set, the row and the cause."""


class Set(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("rows", c_int64), ("columns", c_int64), ("type", c_int32))


library = ctypes.CDLL(str(Path(__file__).with_name("libcoppice.so")))
_batch = (c_void_p, c_int64, c_int64, c_int64, c_void_p, c_void_p, c_void_p)
library.coppice_ward_cpu.argtypes = [*_batch, c_int]
library.coppice_ward_cuda.argtypes = [*_batch, c_void_p, c_size_t, c_void_p]
library.coppice_ward_workspace_bytes.argtypes = [c_int64, c_int64]
library.coppice_ward_workspace_bytes.restype = c_size_t
library.coppice_linkage.argtypes = [POINTER(Set), c_int64, c_char_p, c_char_p, c_int, c_int, c_void_p]
library.coppice_last_error.restype = c_char_p
library.coppice_last_warnings.restype = c_char_p


def check(status: int) -> None:
    """Turns the outcome of a call into an exception or warnings."""
    if status != 0:
        raise CoppiceError(library.coppice_last_error().decode())
    for line in library.coppice_last_warnings().decode().splitlines():
        warnings.warn(line, stacklevel=3)


def whole_number(name: str, value: SupportsIndex, least: int) -> int:
    """A count that is safe to pass as a C int, which ctypes would let wrap round."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return min(number, 2**31 - 1)


def real_array(name: str, value: Any) -> NDArray[Any]:
    """An array in host memory. A torch tensor may be on any device, in bfloat16 or part of a graph."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if str(value.dtype) == "torch.bfloat16" else value
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries; pass only the rows that count")
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array
