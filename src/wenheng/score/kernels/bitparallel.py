"""Longest common subsequence and edit distance, 64 cells of the table at a time.

The table has a row for each token of a and a column for each token of b. It is computed in
stripes of 64 rows with a carry for each column, so memory stays linear in the lengths.
"""

import cython

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer, check_interrupt

ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
PAIRS: int = cython.declare(cython.ulonglong, 0x5555555555555555)
NIBBLES: int = cython.declare(cython.ulonglong, 0x3333333333333333)
BYTES: int = cython.declare(cython.ulonglong, 0x0F0F0F0F0F0F0F0F)
SPREAD: int = cython.declare(cython.ulonglong, 0x0101010101010101)


def count_ones(word: int) -> int:
    word -= (word >> 1) & PAIRS
    word = (word & NIBBLES) + ((word >> 2) & NIBBLES)
    word = (((word + (word >> 4)) & BYTES) * SPREAD) & ONES
    return word >> 56


def low_bits(count: int) -> int:
    return ONES >> (64 - count)


class Aligner:
    """Compares ids[a_start:a_end] with ids[b_start:b_end]. Call `reserve` first."""

    def __init__(self) -> None:
        self.masks = Buffer(8)  # for each id, the rows of the stripe that hold it
        self.carries = Buffer(4)
        self.columns = Buffer(8)

    def reserve(self, distinct: int, length: int) -> None:
        self.masks.reserve(distinct)
        self.carries.reserve(length)

    def trim(self, ids: memoryview, a_start: int, a_end: int, b_start: int, b_end: int) -> int:
        """Set the ranges without their common prefix and suffix, and count what was dropped."""
        length = a_end - a_start
        while a_start < a_end and b_start < b_end and ids[a_start] == ids[b_start]:
            a_start += 1
            b_start += 1
        while a_start < a_end and b_start < b_end and ids[a_end - 1] == ids[b_end - 1]:
            a_end -= 1
            b_end -= 1
        # Both measures are symmetric: take the way round that needs fewer steps.
        m = a_end - a_start
        n = b_end - b_start
        if ((m + 63) >> 6) * n > ((n + 63) >> 6) * m:
            a_start, a_end, b_start, b_end = b_start, b_end, a_start, a_end
        self.a_start, self.a_end, self.b_start, self.b_end = a_start, a_end, b_start, b_end
        return length - m

    def set_masks(self, ids: memoryview, start: int, end: int) -> None:
        masks = self.masks.words
        bit = 1
        for i in range(start, end):
            masks[ids[i]] |= bit
            bit <<= 1

    def clear_masks(self, ids: memoryview, start: int, end: int) -> None:
        masks = self.masks.words
        for i in range(start, end):
            masks[ids[i]] = 0

    def lcs_stripes(self, ids: memoryview, keep: bool) -> int:
        """Hyyrö (2004). A set bit of `flat` is a row where the LCS is no longer than above it."""
        masks = self.masks.words
        carries = self.carries.ints
        columns = self.columns.words
        b_start = self.b_start
        n = self.b_end - b_start
        for j in range(n):
            carries[j] = 0
        length = kept = 0
        for top in range(self.a_start, self.a_end, 64):
            bottom = min(top + 64, self.a_end)
            self.set_masks(ids, top, bottom)
            flat = ONES
            for j in range(n):
                matched = flat & masks[ids[b_start + j]]
                total = (flat + matched + carries[j]) & ONES
                carry = (matched | (flat & ~total)) >> 63
                carries[j] = carry
                flat = total | (flat ^ matched)
                if keep:
                    columns[kept + j] = flat
            self.clear_masks(ids, top, bottom)
            length += count_ones(flat ^ ONES)
            kept += n
            if n > 20_000 and (top >> 6) & 63 == 0:
                check_interrupt()
        return length

    def lcs_length(
        self, ids: memoryview, a_start: int, a_end: int, b_start: int, b_end: int
    ) -> int:
        common = self.trim(ids, a_start, a_end, b_start, b_end)
        return common + self.lcs_stripes(ids, False)

    def mark_lcs(
        self, ids: memoryview, a_start: int, a_end: int, b_start: int, b_end: int, marks: memoryview
    ) -> None:
        """Mark the tokens of a in the one LCS that rouge-score traces.

        From the end, it takes a match where the tokens are equal, and otherwise steps back in a
        unless that would shorten the LCS.
        """
        n = b_end - b_start
        self.columns.reserve(((a_end - a_start + 63) >> 6) * n)
        self.a_start, self.a_end, self.b_start, self.b_end = a_start, a_end, b_start, b_end
        left = self.lcs_stripes(ids, True)
        columns = self.columns.words
        i = a_end - a_start - 1
        j = n - 1
        while left:
            equal = ids[a_start + i] == ids[b_start + j]
            flat = (columns[(i >> 6) * n + j] >> (i & 63)) & 1
            marks[a_start + i] |= equal
            left -= equal
            i -= equal | flat
            j -= equal | (flat ^ 1)

    def edit_distance(
        self, ids: memoryview, a_start: int, a_end: int, b_start: int, b_end: int
    ) -> int:
        """Levenshtein distance by Myers (1999).

        `up` and `down` are the rows where the column rises and falls; `gain` and `loss` compare
        it with the column before. A carry holds the stripe's last gain and loss bits.
        """
        self.trim(ids, a_start, a_end, b_start, b_end)
        masks = self.masks.words
        carries = self.carries.ints
        b_start = self.b_start
        distance = n = self.b_end - b_start
        for j in range(n):
            carries[j] = 1
        for top in range(self.a_start, self.a_end, 64):
            bottom = min(top + 64, self.a_end)
            self.set_masks(ids, top, bottom)
            up = ONES
            down = 0
            for j in range(n):
                carry = carries[j]
                match = masks[ids[b_start + j]] | (carry >> 1)
                same = ((((match & up) + up) & ONES) ^ up) | match | down
                gain = down | (~(same | up) & ONES)
                loss = same & up
                carries[j] = (gain >> 63) | ((loss >> 63) << 1)
                gain = ((gain << 1) | (carry & 1)) & ONES
                loss = ((loss << 1) | (carry >> 1)) & ONES
                up = loss | (~(same | gain) & ONES)
                down = same & gain
            self.clear_masks(ids, top, bottom)
            rows = low_bits(bottom - top)
            distance += count_ones(up & rows) - count_ones(down & rows)
            if n > 20_000 and (top >> 6) & 63 == 0:
                check_interrupt()
        return distance
