"""One call into the engine: its options, the memory that it asks for, and Ctrl-C."""

import ctypes
from collections.abc import Callable, Generator
from contextlib import nullcontext
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import address_of
from ._library import Allocate, Interrupted, Options, check, whole_number
from ._options import cut_text
from ._sets import Sets

__all__ = ["Call", "cut_text"]


class Call:
    """Use it in a `with` block. For CUDA tensors that selects their card, and memory comes from torch's allocator."""

    def __init__(
        self,
        sets: Sets | None,
        *,
        metric: str = "cosine",
        cut: str | None = None,
        protect: int = 0,
        length_power: float = 0,
        backend: str = "auto",
        device: int = 0,
        threads: int,
    ) -> None:
        self._card = None if sets is None else sets.card
        self._errors: list[BaseException] = []
        self.blocks: dict[int, Any] = {}
        """The bytes that the engine was given, by address."""
        self._options = Options(
            ctypes.sizeof(Options),
            str(metric).encode(),
            None if cut is None else cut.encode(),
            str(backend).encode(),
            length_power,
            whole_number("protect", protect, 0),
            whole_number("device", device, 0),
            whole_number("threads", threads, 0),
            allocate=Allocate(_shielded(_allocator(self._card, self.blocks), None, self._errors)),
            interrupted=Interrupted(_shielded(lambda _: 0, 1, self._errors)),
        )
        self.options = ctypes.byref(self._options)
        self._selection: Any = nullcontext()
        if self._card is not None:
            cuda = import_module("torch").cuda
            self._selection = cuda.device(self._card.index)
            self._options.on_card = 1
            self._options.stream = cuda.current_stream(self._card.index).cuda_stream

    def __enter__(self) -> "Call":
        self._selection.__enter__()
        return self

    def __exit__(self, *raised: object) -> None:
        # torch reuses freed memory in stream order, so scratch may be dropped while work on it is still queued.
        self.blocks.clear()
        self._selection.__exit__(*raised)

    def check(self, status: int) -> None:
        if self._errors:
            raise self._errors.pop()
        check(status, stacklevel=4)


def _allocator(card: Any, blocks: dict[int, Any]) -> Callable[[int], int]:
    def allocate(size: int) -> int:
        if card is None:
            block = np.empty(size, np.uint8)
        else:
            torch = import_module("torch")
            block = torch.empty(size, dtype=torch.uint8, device=card)
        blocks[address_of(block)] = block
        return address_of(block)

    return allocate


def _shielded(work: Callable[[Any], Any], failed: Any, errors: list[BaseException]) -> Callable[[Any], Any]:
    """`work` as a callback that keeps any exception in `errors`, since none can pass through C.

    A plain function would not do: Python raises a waiting KeyboardInterrupt on entering it, before any `try`. A
    generator resumes inside its `try`.
    """

    def serve() -> Generator[Any, Any, None]:
        result = None
        while True:
            try:
                while True:
                    result = work((yield result))
            except GeneratorExit:
                raise
            except BaseException as error:
                errors.append(error)
                result = failed

    server = serve()
    next(server)
    return server.send
