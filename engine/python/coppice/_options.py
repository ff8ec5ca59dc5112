"""Checks the options that several functions share, and words errors in terms of their Python names."""

import math
from numbers import Real
from typing import Any, Literal

from ._library import CoppiceError, whole_number

Metric = Literal["cosine", "euclidean", "unit-euclidean", "cosine-rows", "dot", "dot-rows", "precomputed"]
Backend = Literal["auto", "cpu", "cuda"]


def cut_text(pool_factor: Any, clusters: Any, height: Any, budget: Any) -> str | None:
    """The cut as the engine reads it, or None if none is given."""
    cuts = {"pool_factor": pool_factor, "clusters": clusters, "height": height, "budget": budget}
    named = [name for name, value in cuts.items() if value is not None]
    if len(named) > 1:
        raise CoppiceError(f"give one cut, not {' and '.join(named)}")
    if pool_factor is not None:
        return f"pool-factor={_number('pool_factor', pool_factor, 1)!r}"
    if clusters is not None:
        return f"clusters={whole_number('clusters', clusters, 1)}"
    if height is not None:
        return f"height={_number('height', height, 0)!r}"
    return None if budget is None else f"budget={budget}"


def power_of(normalize: bool, length_power: Any) -> float:
    if length_power is None:
        return 1 if normalize else 0
    if normalize and length_power != 1:
        raise CoppiceError(f"normalize means length_power=1, so it does not go with length_power={length_power}")
    return _number("length_power", length_power, 0)


def _number(name: str, value: Any, least: float) -> float:
    if not isinstance(value, float | int | Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not (math.isfinite(value) and float(value) >= least):
        raise CoppiceError(f"{name} must be a number of {least} or more, not {value}")
    return float(value)
