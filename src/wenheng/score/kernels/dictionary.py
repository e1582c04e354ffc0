"""Number byte strings densely, in a table that grows and outlives a segment."""

from typing import Any

import cython

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer, as_bytes, copy_bytes

ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
MULTIPLIER: int = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


def digest(text: memoryview, start: int, end: int) -> int:
    """A hash of 31 bits."""
    state = 0
    for at in range(start, end):
        state = ((state + text[at] + 1) * MULTIPLIER) & ONES
    state = ((state ^ (state >> 32)) * MULTIPLIER) & ONES
    return cython.cast(cython.int, state >> 33)  # type: ignore[no-any-return]


class Dictionary:
    """Key k is text[ends[k] : ends[k + 1]]. A slot holds k + 1 and the key's hash, or zeros."""

    def __init__(self) -> None:
        self.text = Buffer(1)
        self.ends = Buffer(8)
        self.slots = Buffer(4)
        self.reset(0)

    def reset(self, expected: int) -> None:
        """Forget every key, in time that depends only on how many are expected next."""
        self.count = 0
        size = 16
        while size < 4 * expected:
            size *= 2
        self.mask = size - 1
        self.slots.reserve(2 * size)
        slots = self.slots.words
        for slot in range(size):
            slots[slot] = 0

    def slot(self, text: memoryview, start: int, end: int, hashed: int) -> int:
        """Where the key is, or would go."""
        slots = self.slots.ints
        slot = hashed & self.mask
        while slots[2 * slot]:
            if slots[2 * slot + 1] == hashed and self.spells(slots[2 * slot] - 1, text, start, end):
                break
            slot = (slot + 1) & self.mask
        return slot

    def spells(self, key: int, text: memoryview, start: int, end: int) -> bool:
        at = self.ends.words[key]
        stop = self.ends.words[key + 1]
        while at < stop and start < end and self.text.bytes[at] == text[start]:
            at += 1
            start += 1
        return at == stop and start == end

    def find(self, text: memoryview, start: int, end: int) -> int:
        """The number of text[start:end], or -1."""
        return self.slots.ints[2 * self.slot(text, start, end, digest(text, start, end))] - 1

    def add(self, text: memoryview, start: int, end: int) -> int:
        """The number of text[start:end], which is the next free one if the key is new."""
        hashed = digest(text, start, end)
        slot = self.slot(text, start, end, hashed)
        if self.slots.ints[2 * slot]:
            return self.slots.ints[2 * slot] - 1
        at = self.ends.words[self.count]
        self.text.reserve(at + end - start)
        kept = self.text.bytes
        for i in range(end - start):
            kept[at + i] = text[start + i]
        self.count += 1
        self.ends.reserve(self.count + 1)
        self.ends.words[self.count] = at + end - start
        self.slots.ints[2 * slot] = self.count
        self.slots.ints[2 * slot + 1] = hashed
        if 2 * self.count > self.mask:
            self.grow()
        return self.count - 1

    def grow(self) -> None:
        old = self.slots
        size = self.mask + 1
        self.slots = Buffer(4)
        self.slots.reserve(4 * size)
        self.mask = 2 * size - 1
        for i in range(size):
            if old.ints[2 * i]:
                slot = old.ints[2 * i + 1] & self.mask
                while self.slots.ints[2 * slot]:
                    slot = (slot + 1) & self.mask
                self.slots.words[slot] = old.words[i]

    def precedes(self, a: int, b: int) -> bool:
        """Whether key `a` sorts before key `b`, byte by byte."""
        text = self.text.bytes
        i = self.ends.words[a]
        j = self.ends.words[b]
        while j < self.ends.words[b + 1]:
            if i == self.ends.words[a + 1] or text[i] != text[j]:
                return i == self.ends.words[a + 1] or text[i] < text[j]
            i += 1
            j += 1
        return False

    def __reduce__(self) -> tuple[Any, ...]:
        text = copy_bytes(self.text.bytes, self.ends.words[self.count])
        return restore, (text, [self.ends.words[key] for key in range(self.count + 1)])


def restore(text: bytes, ends: list[int]) -> Dictionary:
    dictionary = Dictionary()
    for key in range(len(ends) - 1):
        dictionary.add(as_bytes(text), ends[key], ends[key + 1])
    return dictionary
