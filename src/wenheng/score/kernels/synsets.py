"""Look words up in WordNet's files, which are sorted so that they need no parsing."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.memory import as_bytes


def line_with(file: bytes, key: bytes) -> bytes:
    """The line whose first field is `key`, or nothing. Bisects, whatever the line ends are."""
    key += b" "
    text = as_bytes(file)
    wanted = as_bytes(key)
    low = 0
    high = len(file)
    while low < high:
        start = end = (low + high) >> 1
        while start > low and text[start - 1] != 10:
            start -= 1
        while end < high and text[end] != 10:
            end += 1
        same = 0
        while same < len(key) and start + same < end and text[start + same] == wanted[same]:
            same += 1
        if same == len(key):
            return file[start:end]
        if start + same == end or text[start + same] < wanted[same]:
            low = end + 1
        else:
            high = start
    return b""


class PartOfSpeech:
    """`endings` are the ones that WordNet's morphy tries, each written inflected>base."""

    def __init__(self, endings: str, index: bytes, data: bytes, exceptions: bytes) -> None:
        self.index = index
        self.data = data
        self.endings = [rule.split(b">") for rule in endings.encode().split()]
        self.irregular = {}
        for line in exceptions.split(b"\n"):
            if forms := line.split():
                self.irregular[forms[0]] = forms[1:]

    def add_synonyms(self, word: bytes, found: set[bytes]) -> None:
        """Add the one-word lemmas of every synset of the word, or of a base form of it."""
        bases = self.irregular.get(word)
        if bases is None:
            bases = [
                word.removesuffix(old) + new for old, new in self.endings if word.endswith(old)
            ]
        for form in (word, *bases):
            if form and (fields := line_with(self.index, form).split()):
                for offset in fields[len(fields) - int(fields[2]) :]:
                    self.add_lemmas(offset, found)

    def add_lemmas(self, offset: bytes, found: set[bytes]) -> None:
        _offset, _file, _part, count, rest = line_with(self.data, offset).split(None, 4)
        size = 2 * int(count, 16)  # each lemma is followed by a digit
        for name in rest.split(None, size)[:size:2]:
            if b"_" not in name:
                found.add(name.partition(b"(")[0])
