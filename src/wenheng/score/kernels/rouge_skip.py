"""ROUGE-S and ROUGE-SU: clipped matches of ordered word pairs with gaps."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.kernel import limit_pair
    from wenheng.score.kernels.memory import Buffer, check_interrupt
    from wenheng.score.kernels.rouge import RougeKernel


class RougeSKernel(RougeKernel):
    """Counts the pairs of one first word at a time, so no table of pairs is ever built."""

    def __init__(self, references: str, skip: int, unigrams: bool, script: bool) -> None:
        RougeKernel.__init__(self, references)
        self.window = min(skip + 1, 0x3FFFFFFF) if skip >= 0 else 0x3FFFFFFF
        self.unigrams = unigrams
        self.dropped = 1 if script else 0  # ROUGE-1.5.5 leaves out each text's last unigram
        self.counts = Buffer(8)
        self.heads = Buffer(4)  # a token's first place in the reference and in the hypothesis
        self.links = Buffer(4)  # the next place of the same token in the same text

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        ids = self.tokens.ids.ints
        starts = self.tokens.starts.ints
        m = self.tokens.length(reference)
        n = self.tokens.length(hypothesis)
        limit_pair(max(m, n), min(max(m, n), self.window), 2e10)
        self.counts.reserve(self.tokens.distinct)
        self.heads.reserve(2 * self.tokens.distinct)
        self.links.reserve(starts[self.tokens.texts])
        heads = self.heads.ints
        for i in range(starts[reference], starts[reference + 1]):
            heads[2 * ids[i]] = heads[2 * ids[i] + 1] = -1
        for i in range(starts[hypothesis], starts[hypothesis + 1]):
            heads[2 * ids[i] + 1] = -1
        self.link(reference, 0)
        self.link(hypothesis, 1)
        hits = self.unigram_hits(hypothesis, reference) if self.unigrams else 0
        for i in range(starts[reference], starts[reference + 1]):
            if heads[2 * ids[i]] == i and heads[2 * ids[i] + 1] >= 0:
                hits += self.pair_hits(ids[i], starts[hypothesis + 1], starts[reference + 1])
                if m > 10_000 and self.window > 1000:
                    check_interrupt()
        self.record(hits, self.total(n), self.total(m), row, at)

    def total(self, length: int) -> float:
        reach = 1.0 * min(self.window, max(length - 1, 0))
        pairs = reach * length - reach * (reach + 1) / 2
        return pairs + max(length - self.dropped, 0) if self.unigrams else pairs

    def link(self, text: int, side: int) -> None:
        ids = self.tokens.ids.ints
        starts = self.tokens.starts.ints
        heads = self.heads.ints
        for i in range(starts[text + 1] - 1, starts[text] - 1, -1):
            self.links.ints[i] = heads[2 * ids[i] + side]
            heads[2 * ids[i] + side] = i

    def pair_hits(self, token: int, hypothesis_end: int, reference_end: int) -> int:
        ids = self.tokens.ids.ints
        counts = self.counts.words
        links = self.links.ints
        reach = self.window + 1
        hits = 0
        first = self.heads.ints[2 * token]
        while first >= 0:
            for i in range(first + 1, min(first + reach, reference_end)):
                counts[ids[i]] += 1
            first = links[first]
        first = self.heads.ints[2 * token + 1]
        while first >= 0:
            for i in range(first + 1, min(first + reach, hypothesis_end)):
                hit = counts[ids[i]] > 0
                counts[ids[i]] -= hit
                hits += hit
            first = links[first]
        first = self.heads.ints[2 * token]
        cleared = cython.declare(cython.Py_ssize_t, 0)
        while first >= 0:
            end = min(first + reach, reference_end)
            for i in range(max(first + 1, cleared), end):
                counts[ids[i]] = 0
            cleared = end
            first = links[first]
        return hits

    def unigram_hits(self, hypothesis: int, reference: int) -> int:
        ids = self.tokens.ids.ints
        starts = self.tokens.starts.ints
        counts = self.counts.words
        hits = 0
        for i in range(starts[reference], starts[reference + 1] - self.dropped):
            counts[ids[i]] += 1
        for i in range(starts[hypothesis], starts[hypothesis + 1] - self.dropped):
            hit = counts[ids[i]] > 0
            counts[ids[i]] -= hit
            hits += hit
        for i in range(starts[reference], starts[reference + 1]):
            counts[ids[i]] = 0
        return hits
