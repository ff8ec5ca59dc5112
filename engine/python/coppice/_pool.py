"""Replaces each cluster of each set by its mean."""

import ctypes
import operator
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ._arrays import address_of, is_tensor, item_bytes, type_code
from ._call import Call
from ._gradients import with_gradients
from ._library import library
from ._options import Backend, Metric, cut_text, power_of
from ._padding import Integers
from ._sets import Sets, as_sets


class Pooled(Sequence[Any]):
    """Each set's pooled vectors, as views of `vectors`: NumPy arrays or torch tensors, like the input."""

    def __init__(self, vectors: Any, offsets: Integers, labels: Any) -> None:
        self.vectors = vectors
        """[T', d]: all sets' means, one set after another, in label order."""
        self.labels = labels
        """[T]: each row's cluster within its set, padding left out."""
        self._offsets = offsets

    @cached_property
    def offsets(self) -> Any:
        """[S+1]: set i is `vectors[offsets[i]:offsets[i+1]]`."""
        if is_tensor(self.vectors):
            return sys.modules["torch"].tensor(self._offsets, device=self.vectors.device)
        return self._offsets.copy()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no set {index} among {len(self)}")
        place = operator.index(index) % len(self)
        return self.vectors[int(self._offsets[place]) : int(self._offsets[place + 1])]

    def __iter__(self) -> Iterator[Any]:
        return (self.vectors[start:end] for start, end in pairwise(self._offsets.tolist()))

    def __repr__(self) -> str:
        return f"<Pooled: {len(self)} sets, {len(self.labels)} rows into {len(self.vectors)} vectors>"


def pool(
    sets: Any,
    pool_factor: float | None = None,
    *,
    clusters: int | None = None,
    height: float | None = None,
    budget: int | str | None = None,
    offsets: Any = None,
    lengths: Any = None,
    mask: Any = None,
    metric: Metric = "cosine",
    protect: int = 0,
    normalize: bool = False,
    length_power: float | None = None,
    backend: Backend = "auto",
    device: int = 0,
    threads: int = 0,
) -> Pooled:
    """Clusters each set's rows by Ward's method and returns each cluster's mean.

    A set is one document's vectors, and a row is one of them. `sets` is a list of [n, d]; or [T, d] with `offsets` or
    `lengths`; or [S, N, d], optionally with `mask` or `lengths`; or one [n, d].

    The cut is one of `pool_factor` (2 by default), `clusters`, `height` and `budget` (a number of vectors for all sets
    together, or a share such as "25%"). The first `protect` rows of each set are never merged. `normalize` scales the
    means to length 1, and `length_power` divides them by that power of their length.

    CUDA tensors are pooled on their card, on torch's current stream. Gradients flow through the means. A set with a NaN
    or an infinity raises CoppiceError.
    """
    cut, power = cut_text(pool_factor, clusters, height, budget), power_of(normalize, length_power)
    batch = as_sets(sets, offsets=offsets, lengths=lengths, mask=mask, backend=backend)
    ends = np.empty(len(batch) + 1, np.int64)
    address = ctypes.c_void_p()
    engine: dict[str, Any] = {"backend": backend, "device": device, "threads": threads}
    with Call(batch, metric=metric, cut=cut, protect=protect, length_power=power, **engine) as call:
        labels = _room_for_labels(batch)
        outputs = ctypes.byref(address), ends.ctypes.data, address_of(labels)
        call.check(library.coppice_pool(batch.table, len(batch), call.options, *outputs))
        vectors = _vectors_in(call.block_at(address.value or 0), int(ends[-1]), batch)
    if not is_tensor(batch.given):
        return Pooled(vectors if type_code(batch.given) is not None else vectors.astype(np.float32), ends, labels)

    if batch.card is None:
        labels = sys.modules["torch"].from_numpy(labels)
    vectors = with_gradients(vectors, ends, labels, batch, power)
    if batch.card is None:
        vectors, labels = vectors.to(batch.given.device), labels.to(batch.given.device)
    return Pooled(vectors if type_code(batch.given) is not None else vectors.float(), ends, labels)


def _room_for_labels(batch: Sets) -> Any:
    if batch.card is None:
        return np.empty(batch.rows, np.int32)
    return batch.given.new_empty(batch.rows, dtype=sys.modules["torch"].int32)


def _vectors_in(block: Any, count: int, batch: Sets) -> Any:
    """The engine's bytes as [count, d], of the type that it read."""
    read = batch.arrays[0] if batch.arrays else batch.given
    columns = read.shape[-1]
    size = count * columns * item_bytes(read)
    if is_tensor(read) and size == 0:
        return read.new_empty((count, columns))
    if batch.card is None:
        # The block can have been made for many more vectors than the cut left.
        block = block[:size].copy() if size < 0.9 * len(block) else block[:size]
        block = sys.modules["torch"].from_numpy(block) if is_tensor(read) else block
    return block.view(read.dtype).reshape(count, columns)
