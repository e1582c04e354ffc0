"""Growable arrays: C pointers when compiled, bounds-checked memoryviews when not."""

from typing import Any

import cython

if not cython.compiled:

    def as_bytes(store: Any) -> "memoryview[int]":
        return memoryview(store).cast("B")

    def as_ints(store: Any) -> "memoryview[int]":
        return as_bytes(store).cast("i")

    def as_words(store: Any) -> "memoryview[int]":
        return as_bytes(store).cast("Q")

    def as_reals(store: Any) -> "memoryview[float]":
        return as_bytes(store).cast("d")

    def copy_bytes(start: memoryview, size: int) -> bytes:
        return bytes(start[:size])

    def check_interrupt() -> None:
        """Let Ctrl-C out of a long loop, which the interpreter does by itself."""


def is_compiled() -> bool:
    return bool(cython.compiled)


class Buffer:
    """Items of `item_size` bytes, zero until written. Fetch a view anew after `reserve`."""

    def __init__(self, item_size: int) -> None:
        self.item_size = item_size
        self.capacity = 0
        self.store = bytearray()
        self.grow(8)

    def reserve(self, count: int) -> None:
        if count > self.capacity:
            self.grow(count)

    def grow(self, count: int) -> None:
        capacity = (max(count, 2 * self.capacity) + 7) & ~7
        store = bytearray(capacity * self.item_size)
        store[: len(self.store)] = self.store
        self.store = store
        self.capacity = capacity
        self.bytes = as_bytes(store)
        self.ints = as_ints(store)
        self.words = as_words(store)
        self.reals = as_reals(store)
