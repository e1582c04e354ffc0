"""Porter's (1980) stemmer in the extended form of NLTK, which rouge-score uses."""

import cython

if not cython.compiled:
    from wenheng.score.kernels.memory import Buffer

# Conditions on what is left without the suffix; m is its number of vowel-consonant sequences.
ALWAYS: int = cython.declare(cython.int, 0)
M_ABOVE_0 = cython.declare(cython.int, 1)
M_ABOVE_1 = cython.declare(cython.int, 2)
HAS_VOWEL: int = cython.declare(cython.int, 3)
AFTER_CONSONANT: int = cython.declare(cython.int, 4)
AFTER_S_OR_T: int = cython.declare(cython.int, 5)
SILENT_E: int = cython.declare(cython.int, 6)
WITH_L_ABOVE_0 = cython.declare(cython.int, 7)
WITH_L_ABOVE_1 = cython.declare(cython.int, 8)
EMPTY: int = cython.declare(cython.int, 9)
ONE_LETTER: int = cython.declare(cython.int, 10)

IRREGULAR: int = cython.declare(cython.int, 0)
PLURAL: int = cython.declare(cython.int, 1)
PAST: int = cython.declare(cython.int, 2)
PARTICIPLE: int = cython.declare(cython.int, 3)
VERB_END: int = cython.declare(cython.int, 4)
FINAL_Y: int = cython.declare(cython.int, 5)
STEPS: int = cython.declare(cython.int, 12)

# Each step is a list of (condition, "suffix>replacement ..."). The first suffix that a word has
# ends the step, whether or not its condition holds; only a condition on length passes it on.
RULES = [
    [
        (EMPTY, "sky>sky skies>sky dying>die lying>lie tying>tie news>news howe>howe"),
        (EMPTY, "innings>inning inning>inning outings>outing outing>outing"),
        (EMPTY, "cannings>canning canning>canning proceed>proceed exceed>exceed succeed>succeed"),
    ],
    [(ONE_LETTER, "ies>ie"), (ALWAYS, "sses>ss ies>i ss>ss s>")],
    [(ONE_LETTER, "ied>ie"), (ALWAYS, "ied>i"), (M_ABOVE_0, "eed>ee")],
    [(HAS_VOWEL, "ed> ing>")],
    [(ALWAYS, "at>ate bl>ble iz>ize")],
    [(AFTER_CONSONANT, "y>i")],
    [(M_ABOVE_0, "alli>al")],
    [
        (M_ABOVE_0, "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent"),
        (M_ABOVE_0, "eli>e ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive"),
        (M_ABOVE_0, "fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful"),
        (WITH_L_ABOVE_0, "logi>log"),
    ],
    [(M_ABOVE_0, "icate>ic ative> alize>al iciti>ic ical>ic ful> ness>")],
    [
        (M_ABOVE_1, "al> ance> ence> er> ic> able> ible> ant> ement> ment> ent>"),
        (AFTER_S_OR_T, "ion>"),
        (M_ABOVE_1, "ou> ism> ate> iti> ous> ive> ize>"),
    ],
    [(SILENT_E, "e>")],
    [(WITH_L_ABOVE_1, "ll>l")],
]


def pack(letters: bytes) -> int:
    return int.from_bytes(letters, "big")


class Stemmer:
    """Stems in place. `tail` holds the word's last eight letters, a byte each."""

    def __init__(self) -> None:
        self.suffixes = Buffer(8)  # for each rule: suffix, mask and reversed replacement
        self.details = Buffer(4)  # for each rule: suffix length and condition
        self.groups = Buffer(4)  # where the rules of each (step, last letter) start
        rules = [
            (128 * step + ord(pair[pair.index(">") - 1]), pair.encode().split(b">"), condition)
            for step, lines in enumerate(RULES)
            for condition, pairs in lines
            for pair in pairs.split()
        ]
        rules.sort(key=lambda rule: rule[0])
        self.suffixes.reserve(3 * len(rules))
        self.details.reserve(2 * len(rules))
        self.groups.reserve(128 * STEPS + 1)
        for number, (group, (suffix, replacement), condition) in enumerate(rules):
            self.suffixes.words[3 * number] = pack(suffix)
            self.suffixes.words[3 * number + 1] = pack(b"\xff" * len(suffix))
            self.suffixes.words[3 * number + 2] = pack(replacement[::-1])
            self.details.ints[2 * number] = len(suffix)
            self.details.ints[2 * number + 1] = condition
            self.groups.ints[group + 1] += 1
        for i in range(128 * STEPS):
            self.groups.ints[i + 1] += self.groups.ints[i]

    def stem(self, codes: memoryview, start: int, end: int) -> int:
        """Stem codes[start:end] and return its new end. A word outside ASCII stays as it is."""
        for at in range(start, end):
            if codes[at] > 127:
                return end
        self.codes = codes
        self.start = start
        self.cut(end)
        if self.apply(IRREGULAR):
            return self.end
        self.apply(PLURAL)
        # A word in -eed keeps its -ed even where -eed itself may not change.
        if not self.apply(PAST) and self.tail & 0xFFFFFF != 0x656564 and self.apply(PARTICIPLE):
            self.mend_verb()
        for step in range(FINAL_Y, STEPS):
            self.apply(step)
        return self.end

    def cut(self, end: int) -> None:
        self.end = end
        self.tail = 0
        for at in range(max(self.start, end - 8), end):
            self.tail = (self.tail << 8) | self.codes[at]

    def apply(self, step: int) -> bool:
        """Run one step, and say whether a rule was applied."""
        group = 128 * step + cython.cast(cython.int, self.tail & 127)
        for rule in range(self.groups.ints[group], self.groups.ints[group + 1]):
            if self.tail & self.suffixes.words[3 * rule + 1] != self.suffixes.words[3 * rule]:
                continue
            end = self.end - self.details.ints[2 * rule]
            condition = self.details.ints[2 * rule + 1]
            if self.allows(condition, end):
                letters = self.suffixes.words[3 * rule + 2]
                while letters:
                    self.codes[end] = letters & 127
                    letters >>= 8
                    end += 1
                self.cut(end)
                return True
            if condition < EMPTY:
                break
        return False

    def allows(self, condition: int, end: int) -> bool:
        length = end - self.start
        if condition == ALWAYS:
            return True
        if condition >= EMPTY:
            return bool(length == condition - EMPTY)
        if condition == AFTER_CONSONANT:
            return length > 1 and self.is_consonant(end - 1)
        if condition == HAS_VOWEL:
            while end > self.start and self.is_consonant(end - 1):
                end -= 1
            return end > self.start
        if condition >= WITH_L_ABOVE_0:
            return bool(self.measure(end + 1) > condition - WITH_L_ABOVE_0)
        measure = self.measure(end)
        if condition == SILENT_E:
            return measure > 1 or (measure == 1 and not self.ends_short(end))
        if condition == AFTER_S_OR_T:
            return measure > 1 and self.codes[end - 1] in (115, 116)
        return bool(measure > condition - M_ABOVE_0)

    def mend_verb(self) -> None:
        """After -ed or -ing is gone: conflat → conflate, hopp → hop, fil → file."""
        if self.apply(VERB_END):
            return
        end = self.end
        last = self.codes[end - 1]
        if end - self.start > 1 and last == self.codes[end - 2] and self.is_consonant(end - 1):
            if last not in (108, 115, 122):  # l s z
                self.cut(end - 1)
        elif self.measure(end) == 1 and self.ends_short(end):
            self.codes[end] = 101  # e
            self.cut(end + 1)

    def is_consonant(self, at: int) -> bool:
        """A y is a consonant at the start of a word and after a vowel."""
        flipped = False
        while at > self.start and self.codes[at] == 121:
            flipped = not flipped
            at -= 1
        return (self.codes[at] not in (97, 101, 105, 111, 117)) != flipped

    def measure(self, end: int) -> int:
        """Porter's m for the word up to `end`, counted no further than 2."""
        measure = 0
        after_vowel = False
        for at in range(self.start, end):
            code = self.codes[at]
            vowel = code in (97, 101, 105, 111, 117)
            if code == 121:
                vowel = at > self.start and not after_vowel
            measure += after_vowel and not vowel
            if measure == 2:
                break
            after_vowel = vowel
        return measure

    def ends_short(self, end: int) -> bool:
        """Consonant, vowel, consonant other than w, x or y; or just a vowel and a consonant."""
        length = end - self.start
        if length < 2 or not self.is_consonant(end - 1) or self.is_consonant(end - 2):
            return False
        return length == 2 or (self.is_consonant(end - 3) and not 119 <= self.codes[end - 1] <= 121)
