"""Exact Ward linkage for batches of embeddings, on the CPU or an NVIDIA GPU."""

from ._library import CoppiceError
from ._linkage import linkage
from ._ward import ward

__all__ = ["CoppiceError", "linkage", "ward"]
