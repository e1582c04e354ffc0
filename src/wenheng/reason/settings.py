"""Everything that a solution depends on, apart from the model and the question."""

from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

from wenheng.core.errors import OptionError
from wenheng.core.surrogates import replace_surrogates
from wenheng.reason.prompts import Prompt
from wenheng.score.options import check_range, check_types, choose

RETHINKS = ("auto", "continue", "prompt")
MOST_SAMPLES = 500
MOST_SEEDS = 2_000_000  # so that every draw's seed fits a signed 32-bit integer


@dataclass(frozen=True)
class Settings:
    max_tokens: int = 2048
    temperature: float = 0.7
    samples: int = 10
    rounds: int = 4
    rethink: str = "auto"
    seed: int = 0
    stop: tuple[str, ...] = ()
    prompt: Prompt = Prompt()  # noqa: RUF009

    def __post_init__(self) -> None:
        check_types(self)
        check_range("max_tokens", self.max_tokens, 1, 1_000_000)
        check_range("samples", self.samples, 1, MOST_SAMPLES)
        check_range("rounds", self.rounds, 1, 100)
        check_range("seed", self.seed, 0, MOST_SEEDS - 1)
        if not 0 < self.temperature <= 2:
            raise OptionError(
                "temperature must be above 0 and at most 2. The first solution is always greedy; "
                "at 0, every later one would repeat it."
            )
        stop = (self.stop,) if isinstance(self.stop, str) else tuple(self.stop)
        object.__setattr__(self, "stop", tuple(map(replace_surrogates, filter(None, stop))))
        object.__setattr__(self, "rethink", choose("rethink", self.rethink, RETHINKS))

    def way_to_rethink(self, can_continue: bool) -> str:
        if self.rethink == "auto":
            return "continue" if can_continue else "prompt"
        return self.rethink

    def seed_for(self, draw: int) -> int:
        """Samples are the draws below MOST_SAMPLES, and rethinks those above."""
        return 2 * MOST_SAMPLES * self.seed + draw

    def facts(self) -> dict[str, Any]:
        """As plain values. The prompt, which may be long or private, is a digest."""
        turns = [tuple(turn) for question in "?问" for turn in self.prompt.messages(question)]
        digest = sha256(ascii(turns).encode()).hexdigest()[:12]
        return asdict(self) | {"stop": list(self.stop), "prompt": digest}
