"""Metrics by name, and the `NAME:option=value,...` form that names one with its options."""

import re
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import OptionError, suggest
from wenheng.score.options import option_names, parse_option
from wenheng.score.result import fold_name

if TYPE_CHECKING:
    from wenheng.score.metrics.metric import Metric

ROUGE_VARIANTS = (*"123456789", "L", "Lsum", "W", "S", "SU")

# name: (module in metrics/, class, the options that the name implies)
METRICS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "bleu": ("bleu", "BLEU", {}),
    "chrf": ("chrf", "CHRF", {}),
    "chrf++": ("chrf", "CHRF", {"word_order": 2}),
    "ter": ("ter", "TER", {}),
    **{f"rouge{variant}": ("rouge", "ROUGE", {"variant": variant}) for variant in ROUGE_VARIANTS},
    "deltableu": ("bleu", "DeltaBLEU", {}),
    "cer": ("error_rate", "CER", {}),
    "wer": ("error_rate", "WER", {}),
    "exact": ("answers", "ExactMatch", {}),
    "f1": ("answers", "TokenF1", {}),
    "meteor": ("meteor", "METEOR", {}),
    "cider": ("cider", "CIDEr", {}),
    "llamafactory": ("llamafactory", "LlamaFactory", {}),
    "bertscore": ("bertscore", "BERTScore", {}),
}
_BY_FOLDED_NAME = {name.lower(): name for name in METRICS}


def parse_metric(asked: Any, pretokenized: bool = False) -> "Metric":
    """A metric from its name and options, or from a whole signature."""
    if isinstance(asked, str):
        metric: Metric = _from_spec(asked)
    elif hasattr(asked, "bind") and not isinstance(asked, type):
        metric = asked
    elif callable(asked) and not isinstance(asked, type):
        from wenheng.score.metrics.custom import CustomMetric

        metric = CustomMetric(asked)
    else:
        raise OptionError(
            f"{asked!r} is not a metric. Give a name, a function or an object: BLEU()."
        )
    if not pretokenized:
        return metric
    if "pretokenized" not in option_names(type(metric)):
        raise OptionError(f"{metric.name} needs text; it does not take pretokenized input.")
    return replace(metric, pretokenized=True)  # type: ignore[call-arg]


def _advice(typed: str) -> str:
    """Papers put into a name what is an option here."""
    folded = fold_name(typed)
    if folded == "rouge":
        return "Name a variant, such as rouge1, rouge2, rougeL or rougeLsum."
    if match := re.fullmatch(r"rouge(su?)(\d+)", folded):
        return f"Did you mean rouge{match[1].upper()}:skip={match[2]}?"
    if match := re.fullmatch(r"bleu(\d+)", folded):
        return f"Did you mean bleu:max_ngram_order={match[1]}?"
    return suggest(typed, METRICS)


def _from_spec(spec: str) -> "Metric":
    if "|idf=fitted-" in spec:
        raise OptionError("A signature does not hold fitted weights. Use CIDEr().fit(refs).")
    typed, _, settings = re.sub(r"\|refs=.*", "", spec).partition(":")
    name = _BY_FOLDED_NAME.get(fold_name(typed))
    if name is None:
        raise OptionError(f"Unknown metric {typed!r}. {_advice(typed)}")
    module, class_name, implied = METRICS[name]
    kind: type[Metric] = getattr(import_module(f"wenheng.score.metrics.{module}"), class_name)
    options = dict(implied)
    # A comma starts a new option only before a name, so values such as weights may hold commas.
    for setting in filter(None, re.split(r",(?=\s*[A-Za-z][\w-]*\s*(?:=|,|$))", settings)):
        key, has_value, text = setting.partition("=")
        key = key.strip().lower().replace("-", "_")
        if key not in option_names(kind):
            raise OptionError(f"{name} has no option {key!r}. {suggest(key, option_names(kind))}")
        options[key] = parse_option(kind, key, text.strip() if has_value else "true")
    return kind(**options)
