"""METEOR (Banerjee and Lavie 2005), with the greedy alignment of NLTK."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import cython

if not cython.compiled:
    from wenheng.score.kernels.dictionary import Dictionary
    from wenheng.score.kernels.kernel import Kernel
    from wenheng.score.kernels.memory import Buffer
    from wenheng.score.kernels.porter import Stemmer

# An engine may serve a process for days, so its lexicon starts afresh past this many words.
MOST_WORDS: int = cython.declare(cython.Py_ssize_t, 500_000)


class Lexicon:
    """Numbers words, and works out a word's stem and a stem's synonyms when first asked.

    `stems` holds a number + 1, and `lists` a place in `synonyms` + 1, so that 0 is "not yet".
    At that place are a count and then as many numbers.
    """

    def __init__(self, look_up: Callable[[str], Iterable[str]] | None) -> None:
        self.look_up = look_up
        self.stemmer = Stemmer()
        self.codes = Buffer(4)
        self.clear()

    def clear(self) -> None:
        self.words = Dictionary()
        self.stems = Buffer(4)
        self.lists = Buffer(4)
        self.synonyms = Buffer(4)
        self.size = 0

    def spelling(self, word: int) -> str:
        codes = self.words.text.ints
        ends = self.words.ends.words
        return "".join([chr(codes[at]) for at in range(ends[word] // 4, ends[word + 1] // 4)])

    def write(self, word: str) -> None:
        self.codes.reserve(len(word) + 1)
        for at in range(len(word)):
            self.codes.ints[at] = ord(word[at])

    def stem(self, word: int) -> int:
        self.stems.reserve(word + 1)
        if self.stems.ints[word] == 0:
            self.learn_stem(word)
        return self.stems.ints[word] - 1

    def learn_stem(self, word: int) -> None:
        spelling = self.spelling(word)
        lower = spelling.lower()
        self.write(lower)
        codes = self.codes.ints
        end = len(lower)
        if len(spelling) > 2:
            # To NLTK any other letter is a consonant. The stemmer takes ASCII only, so it gets
            # stand-ins, which are equal to their neighbour just where the letters are.
            stand_in = 1
            for at in range(end):
                if not 2 < codes[at] < 128:
                    if at == 0 or lower[at] != lower[at - 1]:
                        stand_in = 3 - stand_in
                    codes[at] = stand_in
            end = self.stemmer.stem(codes, 0, end)
            for at in range(end):
                if codes[at] <= 2:
                    codes[at] = ord(lower[at])
        self.stems.ints[word] = self.words.add(self.codes.bytes, 0, 4 * end) + 1

    def synonym_list(self, stem: int) -> int:
        self.lists.reserve(stem + 1)
        if self.lists.ints[stem] == 0:
            self.learn_synonyms(stem)
        return self.lists.ints[stem] - 1

    def learn_synonyms(self, stem: int) -> None:
        found = list(self.look_up(self.spelling(stem))) if self.look_up else []
        self.synonyms.reserve(self.size + len(found) + 1)
        self.lists.ints[stem] = self.size + 1
        self.synonyms.ints[self.size] = len(found)
        self.size += 1
        for synonym in found:
            self.write(synonym)
            self.synonyms.ints[self.size] = self.words.add(self.codes.bytes, 0, 4 * len(synonym))
            self.size += 1


class MeteorKernel(Kernel):
    """A row is: score, 1, precision, recall, penalty.

    Each stage goes through the hypothesis backwards, and gives a token the last free reference
    token that fits. The free tokens of one word form a chain: `last[word]` starts it and
    `before[token]` continues it. Both hold a token + 1, as does `partners`.
    """

    def __init__(
        self,
        alpha: float,
        beta: float,
        gamma: float,
        look_up: Callable[[str], Iterable[str]] | None,
    ) -> None:
        Kernel.__init__(self, 5)
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.lexicon = Lexicon(look_up)
        self.stems = Buffer(4)
        self.last = Buffer(4)
        self.before = Buffer(4)
        self.partners = Buffer(4)

    def count(self, first: int, last: int, rows: "memoryview[float]", at: int) -> None:
        # A matrix takes the references one at a time, from the same tokens.
        if first == 0:
            self.find_stems()
        Kernel.count(self, first, last, rows, at)

    def find_stems(self) -> None:
        if self.lexicon.words.count > MOST_WORDS:
            self.lexicon.clear()
        size = self.tokens.starts.ints[self.tokens.texts]
        self.stems.reserve(size)
        self.before.reserve(size)
        self.partners.reserve(size)
        for token in range(0 if self.tokens.batch.has_ids else size):
            start = 4 * self.tokens.token_start(token)
            end = 4 * self.tokens.scanner.ends.ints[token]
            word = self.lexicon.words.add(self.tokens.batch.codes.bytes, start, end)
            self.stems.ints[token] = self.lexicon.stem(word)
        self.last.reserve(max(size, self.lexicon.words.count))

    def align(self, hypothesis: int, reference: int, words: memoryview, loosely: bool) -> None:
        """Pair free tokens that have the same word and then, if `loosely`, synonyms."""
        starts = self.tokens.starts.ints
        partners = self.partners.ints
        last = self.last.ints
        for token in range(starts[reference], starts[reference + 1]):
            if partners[token] == 0:
                self.before.ints[token] = last[words[token]]
                last[words[token]] = token + 1
        for token in range(starts[hypothesis + 1] - 1, starts[hypothesis] - 1, -1):
            if partners[token] == 0:
                self.pair(token, words[token])
        if loosely:
            for token in range(starts[hypothesis + 1] - 1, starts[hypothesis] - 1, -1):
                if partners[token] == 0:
                    self.pair(token, self.latest_synonym(words[token]))
        for token in range(starts[reference], starts[reference + 1]):
            last[words[token]] = 0

    def pair(self, token: int, word: int) -> None:
        partner = self.last.ints[word]
        if partner:
            self.last.ints[word] = self.before.ints[partner - 1]
            self.partners.ints[token] = partner
            self.partners.ints[partner - 1] = token + 1

    def latest_synonym(self, stem: int) -> int:
        """The synonym with the last free reference token. NLTK looks up stems, not words."""
        at = self.lexicon.synonym_list(stem)
        synonyms = self.lexicon.synonyms.ints
        best = stem
        for i in range(at + 1, at + 1 + synonyms[at]):
            # A word that `last` has no room for was numbered after this segment's own.
            word = synonyms[i]
            if word < self.last.capacity and self.last.ints[word] > self.last.ints[best]:
                best = word
        return best

    def compare(self, hypothesis: int, reference: int, row: "memoryview[float]", at: int) -> None:
        starts = self.tokens.starts.ints
        partners = self.partners.ints
        for token in range(starts[hypothesis], starts[hypothesis + 1]):
            partners[token] = 0
        for token in range(starts[reference], starts[reference + 1]):
            partners[token] = 0
        self.align(hypothesis, reference, self.tokens.ids.ints, False)
        if not self.tokens.batch.has_ids:
            self.align(hypothesis, reference, self.stems.ints, True)
        matches = chunks = 0.0
        previous = 0
        for token in range(starts[hypothesis], starts[hypothesis + 1]):
            if partners[token]:
                matches += 1
                if previous == 0 or partners[token] != previous + 1:
                    chunks += 1
            previous = partners[token]
        row[at] = row[at + 2] = row[at + 3] = row[at + 4] = 0
        row[at + 1] = 1
        if matches:
            precision = row[at + 2] = matches / self.tokens.length(hypothesis)
            recall = row[at + 3] = matches / self.tokens.length(reference)
            penalty = row[at + 4] = self.gamma * pow(chunks / matches, self.beta)
            mean = precision * recall / (self.alpha * precision + (1 - self.alpha) * recall)
            row[at] = (1 - penalty) * mean

    def details(self, row: "array[float]") -> dict[str, Any]:
        return {"precision": row[2] / row[1], "recall": row[3] / row[1], "penalty": row[4] / row[1]}
