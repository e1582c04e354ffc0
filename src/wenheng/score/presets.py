"""Another tool's evaluation by name: its metrics, and the fields of the file that it writes."""

from dataclasses import dataclass

from wenheng.score.metrics.llamafactory import FIGURES, LlamaFactory
from wenheng.score.metrics.metric import Metric
from wenheng.score.options import choose


@dataclass(frozen=True)
class Preset:
    metrics: tuple[Metric, ...]
    hyp_field: str
    ref_field: str
    keep_think: bool


_PRESETS = {
    # LLaMA-Factory scores a reasoning model's <think> block along with its answer.
    "llamafactory": Preset(tuple(map(LlamaFactory, FIGURES)), "predict", "label", keep_think=True),
}


def find_preset(name: str) -> Preset:
    """The name may be in any letter case, with or without hyphens: LLaMA-Factory."""
    return _PRESETS[choose("preset", name.replace("-", "").replace("_", ""), [*_PRESETS])]
