"""The tokens of a corpus, or of a sample of a large one, as arrays."""

from itertools import chain, compress

import numpy as np

from wenheng.score.kernels.marks import Marker
from wenheng.score.page.segments import Segments
from wenheng.score.page.texts import PageTokenizer, segment_batches

ORDER = 4
# A larger corpus is sampled down to this size, which bounds the memory.
MOST_TOKENS = 2_000_000
MOST_CHARACTERS = 12_000_000


class Sample:
    """Each system is a side. The references are one more, and share a segment's weight of 1."""

    def __init__(self, segments: list[list[str]], systems: int, tokenizer: PageTokenizer) -> None:
        self.segments, self.systems = len(segments), systems
        self.texts = list(chain.from_iterable(segments))
        located = Marker(tokenizer, ORDER).locate(tokenizer.readable(self.texts))
        self.starts, self.bounds, self.ends, self.lengths, grams, ranks = map(np.asarray, located)
        # By order and token:
        self.grams, self.ranks = grams.reshape(ORDER, -1), ranks.reshape(ORDER, -1)
        # By token:
        self.text = np.repeat(np.arange(len(self.texts), dtype=np.int32), np.diff(self.starts))
        # By text:
        sizes = np.array([len(texts) for texts in segments])
        self.segment = np.repeat(np.arange(len(sizes)), sizes)
        self.side = np.minimum(np.concatenate([np.arange(size) for size in sizes]), systems)
        self.weight = np.where(self.side < systems, 1, 1 / (sizes[self.segment] - systems))

    @classmethod
    def of(cls, packed: Segments) -> "Sample":
        comparison, tokenizer = packed.comparison, packed.tokenizer
        total = comparison.tally.segments
        excess = max(packed.tokens / MOST_TOKENS, packed.characters / MOST_CHARACTERS, 1)
        chosen = np.random.default_rng(0).permutation(total) < total / excess
        every = chain.from_iterable(segment_batches(comparison, tokenizer.tokens_given))
        return cls(list(compress(every, chosen.tolist())), len(comparison.tally.names), tokenizer)

    def spelled(self, token: int, n: int) -> str:
        """The n-gram that starts at this token, as its text has it."""
        text = self.text[token]
        start = self.ends[token] - self.lengths[token] - self.bounds[text]
        end = self.ends[token + n - 1] - self.bounds[text]
        return " ".join(self.texts[text][start:end].split())
