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
        self.carries.reserve(2 * length)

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
        """Levenshtein distance."""
        self.trim(ids, a_start, a_end, b_start, b_end)
        m = self.a_end - self.a_start
        n = self.b_end - self.b_start
        bound = max(m, n)
        if min(m, n) > 1000:  # long texts are often alike: a narrow pass then narrows the real one
            narrow = bound - min(m, n) + 128
            bound = self.banded_distance(ids, narrow)
            if bound <= narrow:
                return bound
        return self.banded_distance(ids, min(bound, max(m, n)))

    def banded_distance(self, ids: memoryview, bound: int) -> int:
        """Myers (1999), on the diagonals that a path of `bound` edits can reach (Ukkonen 1985).

        The result is exact if it is within the bound, and never too small.
        """
        m = self.a_end - self.a_start
        n = self.b_end - self.b_start
        slack = (bound - max(m - n, n - m)) >> 1
        carries = self.carries.ints
        for j in range(2 * n):
            carries[j] = 0
        distance = end = 0
        for top in range(0, m, 64):
            bottom = min(top + 64, m)
            distance -= end
            end = min(bottom + max(n - m, 0) + slack, n)
            self.set_masks(ids, self.a_start + top, self.a_start + bottom)
            start = max(top + min(n - m, 0) - slack, 0)
            distance += end + self.myers_stripe(ids, start, end, bottom - top)
            self.clear_masks(ids, self.a_start + top, self.a_start + bottom)
            if n > 20_000 and top & 4095 == 0:
                check_interrupt()
        return distance + n - end

    def myers_stripe(self, ids: memoryview, start: int, end: int, rows: int) -> int:
        """Run the columns from `start` up to `end`; return how much the last one grows downwards.

        A bit of `up` or `down` says that a cell is one more or one less than the cell above it;
        `gain` and `loss` say so of the cell to its left. Keeping two of them inverted shortens
        the chain of dependent operations from twelve to seven.
        """
        masks = self.masks.words
        carries = self.carries.ints
        b_start = self.b_start
        up = not_down = ONES
        for j in range(start, end):
            equal = masks[ids[b_start + j]]
            no_gain_above = carries[2 * j]
            loss_above = carries[2 * j + 1]
            seeds = equal | loss_above
            total = ((seeds & up) + up) & ONES
            no_gain = (total | (up | seeds)) & not_down
            loss = (seeds & up) | (up & ~total)
            carries[2 * j] = no_gain >> 63
            carries[2 * j + 1] = loss >> 63
            no_gain = (2 * no_gain + no_gain_above) & ONES
            unreached = not_down & ~equal
            up = ((2 * loss + loss_above) & ONES) | (unreached & no_gain)
            not_down = no_gain | unreached
        return count_ones(up & low_bits(rows)) - count_ones(~not_down & low_bits(rows))
