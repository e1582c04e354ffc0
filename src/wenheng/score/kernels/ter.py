"""Translation edit rate (Snover et al. 2006), with tercom's greedy search as sacreBLEU runs it.

A row is: fewest edits over the references, mean reference length.
"""

from array import array
from typing import Any

import cython

if not cython.compiled:
    from math import ceil

    from wenheng.score.kernels.bitparallel import Aligner
    from wenheng.score.kernels.kernel import Kernel, limit_pair
    from wenheng.score.kernels.memory import Buffer, check_interrupt

BEAM: int = cython.declare(cython.int, 25)
LONGEST_SHIFT: int = cython.declare(cython.int, 10)
FARTHEST_SHIFT: int = cython.declare(cython.int, 50)
MOST_SHIFTS_TRIED: int = cython.declare(cython.int, 1000)
UNREACHED: int = cython.declare(cython.int, 0x3FFFFFFF)
# Past this many reference words the band is cheaper than the bit-parallel bound.
LONGEST_BOUNDED: int = cython.declare(cython.int, 1500)

DIAGONAL: int = cython.declare(cython.int, 0)
DROP: int = cython.declare(cython.int, 1)
ADD: int = cython.declare(cython.int, 2)

# The fields of a candidate shift. The first four are its sort key: the lowest wins.
DISTANCE: int = cython.declare(cython.int, 0)
MINUS_LENGTH: int = cython.declare(cython.int, 1)
START: int = cython.declare(cython.int, 2)
TARGET: int = cython.declare(cython.int, 3)
EXACT: int = cython.declare(cython.int, 4)
FIELDS: int = cython.declare(cython.int, 5)


class Band:
    """Edit distance from n hypothesis words (rows) to m reference words, near the diagonal only."""

    def __init__(self) -> None:
        self.costs = Buffer(4)
        self.moves = Buffer(1)

    def reset(self, m: int, n: int) -> None:
        self.m = m
        self.n = n
        self.slope = 1.0 * m / n
        self.reach = BEAM
        if self.slope / 2 > BEAM:
            self.reach = cython.cast(cython.Py_ssize_t, ceil(self.slope / 2 + BEAM))
        self.stride = 2 * self.reach + 2
        self.costs.reserve(m + 1)
        self.moves.reserve((n + 1) * self.stride)

    def centre(self, i: int) -> int:
        centre: int = cython.cast(cython.Py_ssize_t, i * self.slope)
        return centre

    def distance(self, words: memoryview, start: int) -> int:
        """The reference is words[:m] and the hypothesis begins at `start`."""
        costs = self.costs.ints
        moves = self.moves.bytes
        for j in range(self.m + 1):
            costs[j] = j
        low = cython.declare(cython.Py_ssize_t, 0)
        high = self.m + 1
        for i in range(1, self.n + 1):
            corner = self.centre(i) - self.reach
            end = self.m + 1 if i == self.n else min(self.m + 1, corner + 2 * self.reach)
            for j in range(high, end):
                costs[j] = UNREACHED
            diagonal = costs[corner - 1] if corner > low else UNREACHED
            left = UNREACHED
            low = max(corner, 0)
            high = end
            word = words[start + i - 1]
            row = i * self.stride - corner
            for j in range(low, high):
                # Ties prefer the diagonal, then dropping a word, then adding one.
                cost = diagonal + (word != words[max(j - 1, 0)])
                diagonal = costs[j]
                move = diagonal + 1 < cost
                cost = min(cost, diagonal + 1)
                moves[row + j] = move | ((left + 1 < cost) << 1)
                left = min(cost, left + 1)
                costs[j] = left
        return costs[self.m]

    def move(self, i: int, j: int) -> int:
        """How the last `distance` reached cell (i, j)."""
        if i == 0:
            return ADD
        return min(self.moves.bytes[i * self.stride + j - self.centre(i) + self.reach], ADD)


class TerKernel(Kernel):
    """`words` holds the reference, the hypothesis as shifted so far, and a trial shift of that."""

    def __init__(self) -> None:
        Kernel.__init__(self, 2)
        self.aligner = Aligner()
        self.band = Band()
        self.words = Buffer(4)
        self.aligned = Buffer(4)
        self.hypothesis_errors = Buffer(1)
        self.reference_errors = Buffer(1)
        self.shifts = Buffer(4)
        self.shifts.reserve(FIELDS * (MOST_SHIFTS_TRIED + LONGEST_SHIFT + 1))

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        ids = self.tokens.ids.ints
        starts = self.tokens.starts.ints
        self.m = m = self.tokens.length(reference)
        self.n = n = self.tokens.length(hypothesis)
        limit_pair(m, n, 1e11)
        self.words.reserve(m + 2 * n)
        for j in range(m):
            self.words.ints[j] = ids[starts[reference] + j]
        for i in range(n):
            self.words.ints[m + i] = ids[starts[hypothesis] + i]
        row[at] = self.edits() if m and n else m + n
        row[at + 1] = m

    def edits(self) -> int:
        """Make the best shift while one shortens the distance; each counts as one edit."""
        self.band.reset(self.m, self.n)
        self.aligner.reserve(self.tokens.distinct, self.m + self.n)
        self.aligned.reserve(self.m)
        self.reference_errors.reserve(self.m)
        self.hypothesis_errors.reserve(self.n)
        self.tried = 0
        shifts = 0
        distance = self.band.distance(self.words.ints, self.m)
        while True:
            self.align()
            count = self.list_shifts()
            self.tried += count
            if self.tried >= MOST_SHIFTS_TRIED:  # tercom discards the round that reaches the limit
                return shifts + distance
            shorter = self.shift_best(count, distance)
            if shorter == distance:
                return shifts + distance
            distance = shorter
            shifts += 1

    def align(self) -> None:
        """Trace the band: the hypothesis word at or before each reference word, and the errors."""
        words = self.words.ints
        i = self.n
        j = self.m
        while i or j:
            move = self.band.move(i, j)
            error = move != DIAGONAL or words[self.m + i - 1] != words[j - 1]
            if move != DROP:
                j -= 1
                self.aligned.ints[j] = i - 1
                self.reference_errors.bytes[j] = error
            if move != ADD:
                i -= 1
                self.hypothesis_errors.bytes[i] = error

    def list_shifts(self) -> int:
        """Spans that equal a nearby reference span and have an error on both sides."""
        words = self.words.ints
        m = self.m
        count = 0
        for start in range(self.n):
            word = words[m + start]
            for source in range(max(start - FARTHEST_SHIFT, 0), min(start + FARTHEST_SHIFT + 1, m)):
                if words[source] != word:
                    continue
                longest = min(self.n - start, m - source, LONGEST_SHIFT)
                wrong_here = wrong_there = False
                length = 0
                while length < longest and words[m + start + length] == words[source + length]:
                    wrong_here |= self.hypothesis_errors.bytes[start + length] != 0
                    wrong_there |= self.reference_errors.bytes[source + length] != 0
                    length += 1
                    in_place = start <= self.aligned.ints[source] < start + length
                    if wrong_here and wrong_there and not in_place:
                        count = self.list_targets(count, start, source, length)
                        if self.tried + count >= MOST_SHIFTS_TRIED:
                            return count
        return count

    def list_targets(self, count: int, start: int, source: int, length: int) -> int:
        shifts = self.shifts.ints
        previous = -1
        for j in range(source - 1, source + length):
            target = self.aligned.ints[j] + 1 if j >= 0 else 0
            if target != previous:
                shifts[FIELDS * count + MINUS_LENGTH] = -length
                shifts[FIELDS * count + START] = start
                shifts[FIELDS * count + TARGET] = target
                count += 1
            previous = target
        return count

    def try_shift(self, shift: int) -> None:
        """Write the hypothesis, with this shift made, into the trial space."""
        words = self.words.ints
        length = -self.shifts.ints[shift + MINUS_LENGTH]
        start = self.shifts.ints[shift + START]
        target = self.shifts.ints[shift + TARGET]
        # A target inside the span, or just past it, counts words from after the span.
        landing = target - length if target > start + length else min(target, self.n - length)
        old = self.m
        new = old + self.n
        for i in range(self.n):
            words[new + i] = words[old + i]
        for i in range(landing, start):
            words[new + i + length] = words[old + i]
        for i in range(start, landing):
            words[new + i] = words[old + i + length]
        for i in range(length):
            words[new + landing + i] = words[old + start + i]

    def beats(self, a: int, b: int) -> bool:
        shifts = self.shifts.ints
        for field in range(EXACT):
            if shifts[a + field] != shifts[b + field]:
                return shifts[a + field] < shifts[b + field]
        return False

    def shift_best(self, count: int, distance: int) -> int:
        """Make the best shift, if any helps, and return the distance after it.

        The unbanded distance is far cheaper than the banded one and never larger. So every
        candidate gets that bound, and only the leader is measured, until a measured one leads.
        """
        words = self.words.ints
        shifts = self.shifts.ints
        trial = self.m + self.n
        for shift in range(count):
            shifts[FIELDS * shift + DISTANCE] = shifts[FIELDS * shift + EXACT] = 0
            if self.m <= LONGEST_BOUNDED:
                self.try_shift(FIELDS * shift)
                bound = self.aligner.edit_distance(words, 0, self.m, trial, trial + self.n)
                shifts[FIELDS * shift + DISTANCE] = bound
        last = -1
        while count:
            best = 0
            for shift in range(1, count):
                if self.beats(FIELDS * shift, best):
                    best = FIELDS * shift
            if shifts[best + DISTANCE] >= distance:
                break
            if best != last:  # which also leaves its moves in the band for the next round
                self.try_shift(best)
                shifts[best + DISTANCE] = self.band.distance(words, trial)
                last = best
                if self.m > LONGEST_BOUNDED:
                    check_interrupt()
            if shifts[best + EXACT]:
                for i in range(self.n):
                    words[self.m + i] = words[trial + i]
                return shifts[best + DISTANCE]
            shifts[best + EXACT] = 1
        return distance

    def combine(self, other: "memoryview[float]", row: "memoryview[float]", at: int) -> None:
        row[at] = min(row[at], other[0])
        row[at + 1] += other[1]

    def finish(self, references: int, row: "memoryview[float]", at: int) -> None:
        row[at + 1] /= references

    def score(self, row: "memoryview[float]", at: int) -> float:
        if row[at + 1] > 0:
            return 100 * (row[at] / row[at + 1])
        return 100.0 if row[at] > 0 else 0.0

    def lower_is_better(self) -> bool:
        return True

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {"edits": int(row[0]), "reference_length": row[1]}
