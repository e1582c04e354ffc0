"""One segment's references and hypotheses as dense token ids, under one tokeniser."""

import cython

from wenheng.score.tokenizers.tokenizer import Tokenizer

if not cython.compiled:
    from wenheng.score.kernels.interner import Interner
    from wenheng.score.kernels.memory import Buffer
    from wenheng.score.kernels.ngrams import Ngrams
    from wenheng.score.kernels.porter import Stemmer
    from wenheng.score.kernels.scanner import Scanner
    from wenheng.score.kernels.texts import Texts

ONES: int = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
HASHED: int = cython.declare(cython.ulonglong, 0xC000000000000000)
WIDE: int = cython.declare(cython.ulonglong, 0x8000000000000000)
MULTIPLIER: int = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)


def token_key(codes: memoryview, start: int, end: int) -> int:
    """The scanner's key where that is exact, else one wide character, else a marked hash."""
    key = digest = 0
    is_ascii = end - start <= 9
    for at in range(start, end):
        code = codes[at]
        is_ascii &= (code > 0) & (code < 128)
        key = ((key << 7) | code) & ONES
        digest = ((digest + code + 1) * MULTIPLIER) & ONES
    if is_ascii:
        return key
    key = WIDE | key if end - start == 1 else HASHED | (digest >> 2)
    return key


class Tokens:
    """Text t is ids[starts[t] : starts[t + 1]]. The references come first."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.batch = Texts(tokenizer)
        self.scanner = Scanner(tokenizer.rules)
        self.stemmer = Stemmer() if tokenizer.stem else None
        self.sentence_end = tokenizer.rules.sentence_end
        self.keeps_everything = tokenizer.tokenize == "stripped-chars"
        self.vocabulary = Interner()
        self.ngrams = Ngrams()
        self.ids = Buffer(4)
        self.starts = Buffer(4)
        self.hashed = Buffer(4)
        self.owners = Buffer(4)
        self.next: Tokens | None = None

    def encode(self, first_text: int, references: int, texts: int) -> None:
        """Tokenise `texts` texts of the batch, here and in every later stream of the chain."""
        self.first_text = first_text
        self.references = references
        self.texts = texts
        self.starts.reserve(texts + 1)
        if self.keeps_everything and not self.ngrams.order:
            self.copy_code_points(first_text, texts)
        else:
            self.number_tokens(first_text, texts)
        if self.next is not None:
            self.next.encode(first_text, references, texts)

    def copy_code_points(self, first_text: int, texts: int) -> None:
        """An edit distance over all the characters can use code points as its ids."""
        codes = self.batch.codes.ints
        bounds = self.batch.bounds.ints
        start = bounds[first_text]
        for text in range(texts + 1):
            self.starts.ints[text] = bounds[first_text + text] - start
        count = self.starts.ints[texts]
        self.ids.reserve(count)
        ids = self.ids.ints
        highest = cython.declare(cython.int, 0)
        for i in range(count):
            ids[i] = codes[start + i]
            highest |= ids[i]
        self.distinct = highest + 1

    def number_tokens(self, first_text: int, texts: int) -> None:
        bounds = self.batch.bounds.ints
        self.scanner.reserve(bounds[first_text + texts] - bounds[first_text])
        count = cython.declare(cython.Py_ssize_t, 0)
        for text in range(first_text, first_text + texts):
            count = self.scanner.scan(self.batch.codes.ints, bounds[text], bounds[text + 1], count)
            self.starts.ints[text - first_text + 1] = count
        hashed = cython.declare(cython.Py_ssize_t, 0)
        if not self.scanner.single:
            if self.stemmer is not None:
                self.stem(count)
            hashed = self.hash_long_tokens(count)
        self.ids.reserve(count)
        self.vocabulary.reset(count)
        self.vocabulary.intern(self.scanner.keys.words, 0, count, self.ids.ints, 0)
        if hashed:
            self.verify(hashed, count)
        self.distinct = self.vocabulary.count
        if self.ngrams.order:
            self.ngrams.index(self.ids.ints, self.starts.ints, texts, self.distinct)

    def stem(self, count: int) -> None:
        codes = self.batch.codes.ints
        ends = self.scanner.ends.ints
        lengths = self.scanner.lengths.ints
        for i in range(count):
            if lengths[i] > 3 and self.stemmer is not None:
                start = ends[i] - lengths[i]
                ends[i] = self.stemmer.stem(codes, start, ends[i])
                lengths[i] = ends[i] - start
                self.scanner.keys.words[i] = token_key(codes, start, ends[i])

    def hash_long_tokens(self, count: int) -> int:
        """Replace the keys that do not spell their token, and list those that became hashes."""
        self.hashed.reserve(count + 1)
        codes = self.batch.codes.ints
        keys = self.scanner.keys.words
        ends = self.scanner.ends.ints
        lengths = self.scanner.lengths.ints
        listed = self.hashed.ints
        inexact = hashed = 0
        for i in range(count):
            listed[inexact] = i
            inexact += (lengths[i] > 9) | (keys[i] >= WIDE)
        for k in range(inexact):
            i = listed[k]
            if lengths[i] == 1:  # most of Chinese
                keys[i] = WIDE | codes[ends[i] - 1]
                continue
            keys[i] = token_key(codes, ends[i] - lengths[i], ends[i])
            listed[hashed] = i
            hashed += keys[i] >= HASHED
        return hashed

    def verify(self, hashed: int, count: int) -> None:
        """Equality never rests on a hash: a token unlike its id's first owner gets a new key."""
        self.owners.reserve(count)
        owners = self.owners.ints
        keys = self.scanner.keys.words
        ids = self.ids.ints
        for k in range(hashed - 1, -1, -1):
            owners[ids[self.hashed.ints[k]]] = self.hashed.ints[k]
        for k in range(hashed):
            i = self.hashed.ints[k]
            while owners[ids[i]] != i and not self.same(owners[ids[i]], i):
                fresh = self.vocabulary.count
                keys[i] = ((keys[i] + 1) & ONES) | HASHED
                self.vocabulary.intern(keys, i, i + 1, ids, 0)
                if ids[i] == fresh:
                    owners[fresh] = i

    def same(self, a: int, b: int) -> bool:
        codes = self.batch.codes.ints
        ends = self.scanner.ends.ints
        length = self.scanner.lengths.ints[a]
        if length != self.scanner.lengths.ints[b]:
            return False
        while length and codes[ends[a] - length] == codes[ends[b] - length]:
            length -= 1
        return length == 0

    def token_start(self, token: int) -> int:
        """Where in the batch's code points a token of the current segment begins."""
        length = 1 if self.scanner.single else self.scanner.lengths.ints[token]
        return self.scanner.ends.ints[token] - length

    def length(self, text: int) -> int:
        return self.starts.ints[text + 1] - self.starts.ints[text]

    def sentences(self, text: int, bounds: Buffer) -> int:
        """Count the text's sentences, and set sentence s to ids[bounds[s] : bounds[s + 1]]."""
        codes = self.batch.codes.ints
        ends = self.scanner.ends.ints
        first = self.starts.ints[text]
        last = self.starts.ints[text + 1]
        bounds.reserve(last - first + 2)
        bounds.ints[0] = first
        if first == last:
            return 0
        count = 0
        token = first
        for at in range(ends[first], ends[last - 1]):
            if codes[at] == self.sentence_end:
                while ends[token] <= at:
                    token += 1
                if token > bounds.ints[count]:
                    count += 1
                    bounds.ints[count] = token
        bounds.ints[count + 1] = last
        return count + 1
