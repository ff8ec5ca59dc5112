"""Exact Ward linkage and pooling for batches of embeddings, on the CPU or an NVIDIA GPU."""

from ._library import CoppiceError
from ._linkage import linkage
from ._pool import Pooled, pool
from ._score import score
from ._show import show
from ._ward import ward

__all__ = ["CoppiceError", "Pooled", "linkage", "pool", "score", "show", "ward"]
