"""ROUGE-L, ROUGE-Lsum and ROUGE-W: the measures built on a longest common subsequence."""

import cython

if not cython.compiled:
    from math import pow

    from wenheng.score.kernels.bitparallel import Aligner
    from wenheng.score.kernels.kernel import limit_pair
    from wenheng.score.kernels.memory import Buffer, check_interrupt
    from wenheng.score.kernels.rouge import RougeKernel


class RougeLKernel(RougeKernel):
    def __init__(self, references: str) -> None:
        RougeKernel.__init__(self, references)
        self.aligner = Aligner()

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        starts = self.tokens.starts.ints
        m = starts[reference + 1] - starts[reference]
        n = starts[hypothesis + 1] - starts[hypothesis]
        limit_pair(m, n, 1e12)
        self.aligner.reserve(self.tokens.distinct, m + n)
        hits = self.aligner.lcs_length(
            self.tokens.ids.ints,
            starts[reference],
            starts[reference + 1],
            starts[hypothesis],
            starts[hypothesis + 1],
        )
        self.record(hits, n, m, row, at)


class RougeLsumKernel(RougeLKernel):
    """Each reference sentence unites its LCS with every hypothesis sentence."""

    def __init__(self, references: str) -> None:
        RougeLKernel.__init__(self, references)
        self.reference_bounds = Buffer(4)
        self.hypothesis_bounds = Buffer(4)
        self.marks = Buffer(1)
        self.unused = Buffer(4)

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        self.split(hypothesis, reference)
        if self.reference_sentences <= 1 and self.hypothesis_sentences <= 1:
            RougeLKernel.compare(self, hypothesis, reference, row, at)
        else:
            self.unite(hypothesis, reference)
            ids = self.tokens.ids.ints
            starts = self.tokens.starts.ints
            unused = self.unused.ints
            hits = 0
            for i in range(starts[reference], starts[reference + 1]):
                hit = self.marks.bytes[i] & (unused[ids[i]] > 0)
                unused[ids[i]] -= hit
                hits += hit
            n = self.tokens.length(hypothesis)
            self.record(hits, n, self.tokens.length(reference), row, at)

    def split(self, hypothesis: int, reference: int) -> None:
        self.reference_sentences = self.tokens.sentences(reference, self.reference_bounds)
        self.hypothesis_sentences = self.tokens.sentences(hypothesis, self.hypothesis_bounds)

    def unite(self, hypothesis: int, reference: int) -> None:
        """Mark the reference's matched tokens, and count each token's copies in the hypothesis."""
        ids = self.tokens.ids.ints
        starts = self.tokens.starts.ints
        n = self.tokens.length(hypothesis)
        limit_pair(self.tokens.length(reference), n, 2e10)
        self.aligner.reserve(self.tokens.distinct, n)
        self.unused.reserve(self.tokens.distinct)
        self.marks.reserve(starts[reference + 1])
        unused = self.unused.ints
        for i in range(starts[reference], starts[reference + 1]):
            self.marks.bytes[i] = unused[ids[i]] = 0
        for i in range(starts[hypothesis], starts[hypothesis + 1]):
            unused[ids[i]] = 0
        for i in range(starts[hypothesis], starts[hypothesis + 1]):
            unused[ids[i]] += 1
        a = self.reference_bounds.ints
        b = self.hypothesis_bounds.ints
        for s in range(self.reference_sentences):
            for t in range(self.hypothesis_sentences):
                self.mark(a[s], a[s + 1], b[t], b[t + 1])
            if n > 20_000:
                check_interrupt()

    def mark(self, a_start: int, a_end: int, b_start: int, b_end: int) -> None:
        limit_pair(a_end - a_start, b_end - b_start, 2e9)  # the trace keeps a bit a cell
        self.aligner.mark_lcs(
            self.tokens.ids.ints, a_start, a_end, b_start, b_end, self.marks.bytes
        )


class RougeWKernel(RougeLsumKernel):
    """A run of k consecutive matches is worth f(k) = k ** weight."""

    def __init__(self, references: str, weight: float, script: bool) -> None:
        RougeLsumKernel.__init__(self, references)
        self.weight = weight
        self.script = script
        self.powers = Buffer(8)
        self.powers_known = 0
        self.values = Buffer(8)
        self.runs = Buffer(4)
        self.moves = Buffer(1)

    def share(self, hits: float, total: float) -> float:
        return pow(hits / total, 1 / self.weight) if total > 0 else 0.0

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        starts = self.tokens.starts.ints
        m = self.tokens.length(reference)
        n = self.tokens.length(hypothesis)
        limit_pair(m, n, 2e10)
        self.powers.reserve(max(m, n) + 1)
        while self.powers_known <= max(m, n):
            self.powers.reals[self.powers_known] = pow(self.powers_known, self.weight)
            self.powers_known += 1
        if self.script:
            self.compare_sentences(hypothesis, reference, row, at)
        else:
            hits = self.weighted_lcs(
                starts[reference], starts[reference + 1], starts[hypothesis], starts[hypothesis + 1]
            )
            self.record(hits, self.powers.reals[n], self.powers.reals[m], row, at)

    def compare_sentences(
        self, hypothesis: int, reference: int, row: "memoryview[float]", at: int
    ) -> None:
        """ROUGE-1.5.5 measures runs in the united reference, and applies f twice to its length."""
        self.split(hypothesis, reference)
        self.unite(hypothesis, reference)
        ids = self.tokens.ids.ints
        bounds = self.reference_bounds.ints
        marks = self.marks.bytes
        unused = self.unused.ints
        f = self.powers.reals
        hits = base = 0.0
        for s in range(self.reference_sentences):
            base += f[bounds[s + 1] - bounds[s]]
            run = 0
            for i in range(bounds[s], bounds[s + 1]):
                if marks[i] and unused[ids[i]] > 0:
                    unused[ids[i]] -= 1
                    run += 1
                    if i + 1 == bounds[s + 1] or not marks[i + 1]:
                        hits += f[run]
                        run = 0
        self.record(hits, f[self.tokens.length(hypothesis)], pow(base, self.weight), row, at)
        row[at + 3] = base

    def weighted_lcs(self, a_start: int, a_end: int, b_start: int, b_end: int) -> float:
        """Lin's table, a row at a time. For the script, `moves` notes where going up is best."""
        ids = self.tokens.ids.ints
        n = b_end - b_start
        self.values.reserve(n + 1)
        self.runs.reserve(n + 1)
        values = self.values.reals
        runs = self.runs.ints
        moves = self.moves.bytes
        f = self.powers.reals
        script = self.script
        for j in range(n):
            values[j] = runs[j] = 0
        left = 0.0
        for i in range(a_end - a_start):
            token = ids[a_start + i]
            diagonal = left = 0.0
            run = 0
            for j in range(n):
                above = values[j]
                if script:
                    moves[i * n + j] = above >= left
                if ids[b_start + j] == token:
                    left = diagonal + f[run + 1] - f[run]
                    runs[j], run = run + 1, runs[j]
                else:
                    left = max(above, left)
                    runs[j], run = 0, runs[j]
                values[j] = left
                diagonal = above
            if n > 2000 and i & 1023 == 0:
                check_interrupt()
        return left

    def mark(self, a_start: int, a_end: int, b_start: int, b_end: int) -> None:
        ids = self.tokens.ids.ints
        n = b_end - b_start
        limit_pair(a_end - a_start, n, 2.5e8)  # the trace keeps a byte a cell
        self.moves.reserve((a_end - a_start) * n)
        self.weighted_lcs(a_start, a_end, b_start, b_end)
        i = a_end - a_start - 1
        j = n - 1
        while i >= 0 and j >= 0:
            if ids[a_start + i] == ids[b_start + j]:
                self.marks.bytes[a_start + i] = 1
                i -= 1
                j -= 1
            elif self.moves.bytes[i * n + j]:
                i -= 1
            else:
                j -= 1
