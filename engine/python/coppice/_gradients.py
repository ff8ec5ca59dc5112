"""Lets gradients flow through the means. The clusters count as fixed."""

import sys
from operator import attrgetter
from typing import Any

import numpy as np

from ._padding import Integers, end_to_end
from ._sets import Sets


def with_gradients(vectors: Any, offsets: Integers, labels: Any, batch: Sets, power: float) -> Any:
    """The engine's vectors, bit for bit, with the gradient of the same means as torch takes them."""
    torch = sys.modules["torch"]
    if not torch.is_grad_enabled() or not any(map(attrgetter("requires_grad"), batch.arrays)):
        return vectors
    rows = _rows_of(batch)
    rows = rows.to(torch.promote_types(rows.dtype, torch.float32))
    vector_of_row = labels + torch.as_tensor(np.repeat(offsets[:-1], batch.lengths), device=labels.device)
    sizes = torch.bincount(vector_of_row, minlength=len(vectors))
    means = rows.new_zeros(vectors.shape).index_add(0, vector_of_row, rows) / sizes[:, None]
    if power > 0:
        lengths = means.norm(dim=1, keepdim=True)
        means = means / torch.where(lengths > 0, lengths, 1) ** power
    return vectors + (means - means.detach()).to(vectors.dtype)


def _rows_of(batch: Sets) -> Any:
    """All rows, one set after another, without padding."""
    if batch.runs is None:
        return sys.modules["torch"].cat(tuple(batch.arrays)).flatten(0, -2)
    starts, lengths = batch.runs
    shifts = np.repeat(starts - end_to_end(lengths).starts, lengths)
    return batch.arrays[0][np.arange(len(shifts)) + shifts]
