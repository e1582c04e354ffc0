"""Words with their vectors, and the questions that can be put to them."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wenheng.core.errors import InputError, OptionError
from wenheng.core.files import StrPath
from wenheng.mine.text.folding import fold_script, fold_words
from wenheng.mine.vectors.files import Matrix, read_vectors, write_vectors
from wenheng.score.options import check_range, choose

METHODS = ("add", "mul")
COSMUL_EPSILON = 1e-6  # gensim's; Levy and Goldberg (2014) have 0.001
_MOST_SUGGESTED_FROM = 300_000


class Neighbour(NamedTuple):
    word: str
    score: float


def _first_places(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))


def _listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


class Vectors:
    """`words` are in falling frequency. `losses` has each epoch's, if they were just trained."""

    def __init__(
        self, words: Iterable[str], matrix: ArrayLike, losses: Sequence[float] = ()
    ) -> None:
        self.words = list(words)
        self.matrix: Matrix = np.asarray(matrix, np.float32)
        self.losses = list(losses)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise InputError(f"{len(self.words):,} words need a matrix with as many rows.")

    @classmethod
    def load(cls, path: StrPath, encoding: str = "utf-8") -> "Vectors":
        return cls(*read_vectors(path, encoding))

    def save(self, path: StrPath) -> None:
        write_vectors(path, self.words, self.matrix)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} words, {self.matrix.shape[1]} dimensions)"

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Matrix:
        row: Matrix = self.matrix[self.index(word)]
        return row

    @cached_property
    def _places(self) -> dict[str, int]:
        return _first_places(self.words)

    @cached_property
    def _folded_places(self) -> dict[str, int]:
        return _first_places(fold_words(self.words))

    @cached_property
    def _is_uncased(self) -> bool:
        return not any(word.istitle() for word in self.words)

    def find(self, word: str) -> int | None:
        """A word's row: as it is spelled, in the other script or, in uncased vectors, lowered."""
        if word in self._places:
            return self._places[word]
        word = word.lower() if self._is_uncased else word
        if word in self._places or word.isascii():
            return self._places.get(word)
        return self._folded_places.get(fold_script(word))

    def index(self, word: str) -> int:
        if (row := self.find(word)) is not None:
            return row
        places = self._places if word.isascii() else self._folded_places
        folded = fold_script(word).lower()
        known = {key.lower(): row for key, row in places.items() if row < _MOST_SUGGESTED_FROM}
        near = get_close_matches(folded, known, n=50, cutoff=0.5 if len(word) < 4 else 0.7)
        # Half of all two-character words that share a character tie, so frequency decides.
        near = sorted(near, key=known.__getitem__) if len(word) < 4 else near
        spellings = ", ".join(self.words[known[key]] for key in near[:5])
        hint = f" Near spellings: {spellings}." if near else ""
        raise InputError(f"{word} is not among the {len(self):,} words of the vectors.{hint}")

    @cached_property
    def _norms(self) -> Matrix:
        norms: Matrix = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return np.maximum(norms, np.float32(1e-30))

    def units(self, rows: "ArrayLike | slice") -> Matrix:
        """These rows, each of length 1."""
        chosen = rows if isinstance(rows, slice) else np.asarray(rows, int)
        units: Matrix = self.matrix[chosen] / self._norms[chosen, None]
        return units

    def _cosines(self, direction: Matrix) -> Matrix:
        length = max(np.linalg.norm(direction), np.float32(1e-30))
        cosines: Matrix = self.matrix @ (direction / length) / self._norms
        return cosines

    def _best(self, scores: Matrix, asked: list[int], top: int) -> list[Neighbour]:
        check_range("top", top, 1, 10**9)
        scores[asked] = -np.inf
        top = min(top, len(self) - len(set(asked)))
        rows = np.sort(np.argpartition(-scores, top - 1)[:top])
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        return [Neighbour(self.words[row], float(scores[row])) for row in rows]

    def similarity(self, first: str, second: str) -> float:
        a, b = self.units([self.index(first), self.index(second)])
        return float(a @ b)

    def neighbours(
        self,
        plus: str | Iterable[str],
        minus: str | Iterable[str] = (),
        *,
        method: str = "add",
        top: int = 10,
    ) -> list[Neighbour]:
        """The words nearest a word or a sum of words, by 3CosAdd or 3CosMul. Those are left out."""
        added, taken = ([self.index(word) for word in _listed(words)] for words in (plus, minus))
        if not added:
            raise OptionError("Give at least one word to add.")
        if choose("method", method, METHODS) == "add":
            scores = self._cosines(self.units(added).sum(0) - self.units(taken).sum(0))
        else:
            above, below = (
                np.prod([(1 + self._cosines(unit)) / 2 for unit in self.units(rows)], axis=0)
                for rows in (added, taken)
            )
            scores = above / (below + COSMUL_EPSILON)
        return self._best(scores, added + taken, top)

    def analogy(
        self, a: str, b: str, c: str, *, method: str = "add", top: int = 10
    ) -> list[Neighbour]:
        """a is to b as c is to what?"""
        return self.neighbours([b, c], [a], method=method, top=top)

    def by_examples(
        self, pairs: Iterable[tuple[str, str]], word: str, *, top: int = 10
    ) -> list[Neighbour]:
        """An analogy by the mean offset of several pairs (3CosAvg, Drozd et al. 2016)."""
        rows = np.array([[self.index(a), self.index(b)] for a, b in pairs], int).reshape(-1, 2)
        if not len(rows):
            raise OptionError("Give at least one example pair.")
        offset = (self.units(rows[:, 1]) - self.units(rows[:, 0])).mean(0)
        row = self.index(word)
        asked = [row, *rows.ravel().tolist()]
        return self._best(self._cosines(self.units([row])[0] + offset), asked, top)
