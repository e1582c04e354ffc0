"""Number 64-bit keys densely, in order of first appearance."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer

ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
GOLDEN_RATIO: int = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class Interner:
    """An open-addressing table that is emptied in constant time.

    A slot holds `base` + id, so raising `base` makes every slot stale at once.
    """

    def __init__(self) -> None:
        self.slots = Buffer(4)
        self.known = Buffer(8)
        self.base = 1
        self.count = 0
        self.bits = 0

    def reset(self, most: int) -> None:
        """Forget every key and make room for `most` new ones."""
        self.base += self.count
        self.count = 0
        if self.base > 0x40000000:
            self.base = 1
            for slot in range(self.slots.capacity):
                self.slots.ints[slot] = 0
        # A table that fits the cache is kept sparse, because a collision is a mispredicted branch.
        wanted = max(16 * min(most, 512), 2 * most)
        size = 256
        self.bits = 8
        while size < wanted:
            size *= 2
            self.bits += 1
        self.slots.reserve(size)
        self.known.reserve(most + 1)

    def intern(self, keys: memoryview, first: int, last: int, ids: memoryview, offset: int) -> None:
        """Set ids[offset + i] to the number of keys[i], for i from `first` up to `last`."""
        slots = self.slots.ints
        known = self.known.words
        base = self.base
        count = self.count
        shift = 64 - self.bits
        mask = ONES >> shift
        for i in range(first, last):
            key = keys[i]
            known[count] = key  # so that an empty slot and a hit leave the loop by the same test
            slot = ((key * GOLDEN_RATIO) & ONES) >> shift
            while True:
                found = min((slots[slot] - base) & 0x7FFFFFFF, count)
                if known[found] == key:
                    break
                slot = (slot + 1) & mask
            slots[slot] = base + found
            ids[offset + i] = found
            count += found == count
        self.count = count
