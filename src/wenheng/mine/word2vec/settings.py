"""word2vec's settings. The defaults are gensim's."""

from dataclasses import dataclass

from wenheng.score.options import check_range, check_types, choose

ARCHITECTURES = ("cbow", "skipgram")
LAST_RATE = 0.0001
_RANGES = {
    "dim": (1, 2048),
    "window": (1, 1000),
    "negative": (0, 100),
    "min_count": (1, 10**9),
    "epochs": (1, 10_000),
    "sample": (0, 1),
    "rate": (LAST_RATE, 1),
    "seed": (0, 2**63),
}


@dataclass(frozen=True)
class Settings:
    arch: str = "cbow"
    dim: int = 100
    window: int = 5
    negative: int = 5
    hs: bool = False  # hierarchical softmax in place of negative sampling, as is negative=0
    min_count: int = 5
    epochs: int = 5
    sample: float = 0.001
    rate: float = 0.025
    seed: int = 0
    keep_case: bool = False

    def __post_init__(self) -> None:
        check_types(self)
        for key, bounds in _RANGES.items():
            check_range(key, getattr(self, key), *bounds)
        object.__setattr__(self, "arch", choose("arch", self.arch.replace("-", ""), ARCHITECTURES))
