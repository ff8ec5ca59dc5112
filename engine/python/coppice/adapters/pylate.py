"""Token pooling for PyLate's ColBERT models."""

from typing import Any, TypeVar

from .._pool import pool
from ._shared import alike_runs, flooring_factor

__all__ = ["accelerate"]

Model = TypeVar("Model")


def accelerate(model: Model) -> Model:
    """Makes `model.encode(..., pool_factor=F)` pool with Coppice, and returns the model. Other models are unchanged."""
    hook = "pool_embeddings_hierarchical"
    if not hasattr(model, hook):
        raise TypeError(f"accelerate takes a pylate.models.ColBERT, not {type(model).__name__}")
    setattr(model, hook, _pool_documents)
    return model


def _pool_documents(documents_embeddings: list[Any], pool_factor: float = 1, protected_tokens: int = 1) -> list[Any]:
    """PyLate calls this with these names, and returns pooled documents on the CPU wherever they came from."""
    documents: list[Any] = []
    for run in alike_runs(documents_embeddings):
        factor = flooring_factor(max(pool_factor, 1), run, protected_tokens)
        pooled = pool(run, factor, metric="dot", protect=protected_tokens)
        documents += pooled.vectors.cpu().split(pooled.offsets.diff().tolist())
    return documents
