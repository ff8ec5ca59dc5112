"""Sets of vectors of any sizes."""

from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Set, check, library, real_array, whole_number

Metric = Literal["cosine", "euclidean", "unit-euclidean", "cosine-rows", "precomputed"]
Backend = Literal["auto", "cpu", "cuda"]
Trees = NDArray[np.float64]

_TYPE_CODES = {"float16": 0, "float32": 2, "float64": 3}


@overload
def linkage(
    sets: NDArray[Any], metric: Metric = ..., *, backend: Backend = ..., device: int = ..., threads: int = ...
) -> Trees: ...
@overload
def linkage(
    sets: Sequence[NDArray[Any]], metric: Metric = ..., *, backend: Backend = ..., device: int = ..., threads: int = ...
) -> list[Trees]: ...
@overload
def linkage(
    sets: ArrayLike, metric: Metric = ..., *, backend: Backend = ..., device: int = ..., threads: int = ...
) -> Trees | list[Trees]: ...
def linkage(
    sets: Any, metric: Metric = "cosine", *, backend: Backend = "auto", device: int = 0, threads: int = 0
) -> Trees | list[Trees]:
    """The Ward tree of each set, as a SciPy linkage matrix.

    One set [n, d] gives [n-1, 4], a batch [B, n, d] gives [B, n-1, 4], and a list of sets gives a list of trees.
    "auto" takes the GPU numbered `device` when there is one and the job repays starting it; `threads` is 0 for every
    core. A bad set raises CoppiceError.
    """
    ragged = isinstance(sets, list | tuple) and (len(sets) == 0 or _dimensions(sets[0]) >= 2)
    whole = None if ragged else real_array("sets", sets)
    if whole is not None and whole.ndim not in (2, 3):
        raise ValueError(f"sets must have the shape [n, d] or [B, n, d] or be a list of sets, not {list(whole.shape)}")
    members = sets if whole is None else whole if whole.ndim == 3 else [whole]
    arrays = [_dense_set(f"set {index}", member) for index, member in enumerate(members)]

    views = (Set * len(arrays))(*(Set(a.ctypes.data, *a.shape, _TYPE_CODES[a.dtype.name]) for a in arrays))
    ends = np.cumsum([0, *(max(len(array) - 1, 0) for array in arrays)])
    trees = np.empty((ends[-1], 4))
    engine = str(backend).encode(), whole_number("device", device, 0), whole_number("threads", threads, 0)
    check(library.coppice_linkage(views, len(arrays), str(metric).encode(), *engine, trees.ctypes.data))
    if whole is None:
        return np.split(trees, ends[1:])[:-1]
    return trees.reshape(*whole.shape[:-2], max(whole.shape[-2] - 1, 0), 4)


def _dimensions(member: Any) -> int:
    return int(member.ndim if hasattr(member, "ndim") else np.ndim(member))


def _dense_set(name: str, member: Any) -> NDArray[Any]:
    array = real_array(name, member)
    if array.ndim != 2:
        raise ValueError(f"{name} must have the shape [n, d], not {list(array.shape)}")
    return np.require(array, array.dtype.name if array.dtype.name in _TYPE_CODES else "float64", ["C", "ALIGNED"])
