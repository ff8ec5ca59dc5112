"""What pooling costs in search quality."""

import ctypes
import json
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from numbers import Real
from typing import Any

from ._call import Call
from ._library import CoppiceError, Options, library, whole_number
from ._options import Backend, Metric, cut_text, power_of
from ._sets import Sets, as_sets

Judgements = Mapping[Any, Mapping[Any, int]]


class _Judgement(ctypes.Structure):
    _fields_ = (("query", c_char_p), ("document", c_char_p), ("grade", c_int32))


class _Search(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("queries", c_void_p),
        ("query_count", c_int64),
        ("names", POINTER(c_char_p)),
        ("query_names", POINTER(c_char_p)),
        ("judgements", POINTER(_Judgement)),
        ("judgement_count", c_int64),
        ("top", c_int32),
    )


library.coppice_score.argtypes = [c_void_p, c_int64, POINTER(_Search), POINTER(Options), POINTER(c_char_p)]


def score(
    docs: Any,
    queries: Any = None,
    qrels: Judgements | None = None,
    *,
    pool_factor: float | None = None,
    clusters: int | None = None,
    height: float | None = None,
    budget: int | str | None = None,
    top: int = 10,
    names: Iterable[Any] | None = None,
    offsets: Any = None,
    lengths: Any = None,
    mask: Any = None,
    query_names: Iterable[Any] | None = None,
    query_offsets: Any = None,
    query_lengths: Any = None,
    query_mask: Any = None,
    metric: Metric = "cosine",
    protect: int = 0,
    normalize: bool = False,
    length_power: float | None = None,
    backend: Backend = "auto",
    device: int = 0,
    threads: int = 0,
) -> dict[str, Any]:
    """Searches the documents by MaxSim, unpooled and pooled, and returns what `coppice-cli score --json` prints.

    Give a cut to score only that one; otherwise 24 cuts are scored. `docs`, the cut and the remaining options are those
    of `pool`. `queries` takes the same forms, with `query_offsets`, `query_lengths` or `query_mask`. Without queries,
    rows sampled from the documents stand in for them, and the figures are estimates.

    `qrels` is `{query: {document: grade}}`. Its keys are `query_names` and `names`, or else numbers from 0. Without
    `qrels`, nDCG and recall are None. `top` is the number of results that nDCG and overlap count.

    Documents in CUDA tensors stay on their card, and the work is on torch's current stream. A bad document or query
    raises CoppiceError.
    """
    cut, power = cut_text(pool_factor, clusters, height, budget), power_of(normalize, length_power)
    batch = as_sets(docs, offsets=offsets, lengths=lengths, mask=mask, backend=backend)
    search = _Search(ctypes.sizeof(_Search), names=_names("names", names, len(batch)), top=whole_number("top", top, 1))
    if queries is not None:
        asked = _queries(queries, offsets=query_offsets, lengths=query_lengths, mask=query_mask)
        search.queries, search.query_count = asked.table, len(asked)
        search.query_names = _names("query_names", query_names, len(asked))
    if qrels is not None:
        judgements = _judgements(qrels)
        search.judgements, search.judgement_count = (_Judgement * len(judgements))(*judgements), len(judgements)

    report = c_char_p()
    engine: dict[str, Any] = {"backend": backend, "device": device, "threads": threads}
    with Call(batch, metric=metric, cut=cut, protect=protect, length_power=power, **engine) as call:
        call.check(library.coppice_score(batch.table, len(batch), search, call.options, report))
    return dict(json.loads(report.value or b""))


def _queries(queries: Any, **division: Any) -> Sets:
    """The engine takes queries in host memory. They are few beside the documents."""
    try:
        return as_sets(queries, backend="cpu", **division)
    except ValueError as error:
        raise CoppiceError(f"queries: {error}") from None


def _name(name: Any) -> bytes:
    """h5py gives names as bytes, and judgements often give them as numbers."""
    text = name if isinstance(name, bytes) else str(name.item() if hasattr(name, "item") else name).encode()
    if b"\0" in text:
        raise CoppiceError(f"the name {name!r} has a zero byte")
    return text


def _names(argument: str, names: Iterable[Any] | None, count: int) -> Any:
    if names is None:
        return None
    texts = [_name(name) for name in names]
    if len(texts) != count:
        raise CoppiceError(f"{argument} has {len(texts)} names for {count} sets")
    return (c_char_p * count)(*texts)


def _judgements(qrels: Judgements) -> list[_Judgement]:
    if not isinstance(qrels, Mapping) or not all(isinstance(grades, Mapping) for grades in qrels.values()):
        raise TypeError("qrels must be a dictionary of the form {query: {document: grade}}")
    judgements: list[_Judgement] = []
    for query, grades in qrels.items():
        for document, grade in grades.items():
            if not (isinstance(grade, Real) and float(grade).is_integer() and abs(float(grade)) < 2**31):
                raise CoppiceError(f"qrels[{query!r}][{document!r}] must be a whole number, not {grade!r}")
            judgements.append(_Judgement(_name(query), _name(document), int(float(grade))))
    return judgements
