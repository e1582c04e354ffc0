"""BERTScore (Zhang et al. 2020)."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wenheng.core.errors import OptionError
from wenheng.core.files import Source
from wenheng.models.extra import DTYPES, require_models
from wenheng.score.bertscore.baselines import Baseline, as_baseline, read_baseline, unrelated_pairs
from wenheng.score.bertscore.language import default_model, language_code, model_for
from wenheng.score.bertscore.layers import tuned_layer
from wenheng.score.bertscore.references import references_in
from wenheng.score.columns import as_column, as_text
from wenheng.score.corpus import Batch, ListCorpus, ReferenceList, References
from wenheng.score.kernels.think import final_answer, has_think_tag
from wenheng.score.measure import Measure
from wenheng.score.metrics.metric import Metric
from wenheng.score.options import check_range, choose
from wenheng.score.text_file import read_texts

if TYPE_CHECKING:
    from wenheng.models.encoders import Encoder
    from wenheng.score.bertscore.alignment import Alignment


@dataclass(frozen=True, kw_only=True)
class BERTScore(Metric):
    """The F1 of greedy matches between contextual token embeddings, equal to bert-score's.

    `model` is a hub name or a folder; unless set, it follows `lang` or else the references.
    `baseline` is a LAYER,P,R,F file or three numbers; `baseline_corpus` is a file of texts to
    compute one from. The model is loaded on first use and kept as long as this object.
    """

    model: str | None = None
    lang: str | None = None
    layer: int | None = None
    idf: bool = False
    baseline: str | Baseline | None = None
    baseline_corpus: str | None = None
    dtype: str = "float32"
    device: str | None = None
    batch_tokens: int | None = None
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("dtype", choose("dtype", self.dtype, DTYPES))
        if numbers := as_baseline(self.baseline):
            self._set("baseline", numbers)
        for key in ("model", "lang", "device", "baseline_corpus", *["baseline"] * (not numbers)):
            if (value := getattr(self, key)) is not None:
                if not (isinstance(value, str | os.PathLike) or key == "device") or value == "":
                    raise OptionError(f"{key} must be a name or a path, not {value!r:.40}.")
                self._set(key, str(value))
        if self.layer is not None:
            check_range("layer", self.layer, 0, 1000)
        if self.batch_tokens is not None:
            check_range("batch_tokens", self.batch_tokens, 1, 1 << 24)
        if self.baseline and self.baseline_corpus:
            raise OptionError("Give baseline or baseline_corpus, not both.")
        if self.lang and not 2 <= len(language_code(self.lang)) <= 3:
            raise OptionError(f"lang must be a code such as en, zh or de, not {self.lang!r}.")

    @property
    def name(self) -> str:
        return "bertscore"

    @property
    def weighs_by_corpus(self) -> bool:
        return self.idf

    @property
    def reads_references(self) -> bool:
        return self.idf or not (self.model or self.lang)

    @cached_property
    def _encoders(self) -> "dict[tuple[str, int], Encoder]":
        return {}

    @cached_property
    def _computed_baselines(self) -> dict[tuple[str, int], Baseline]:
        return {}

    def _choose(self, references: References) -> tuple[str, int]:
        """The model and its layer."""
        require_models("BERTScore")
        from wenheng.models.loading import load_config

        model = self.model or (model_for(self.lang) if self.lang else default_model(references))
        layer = tuned_layer(model) if self.layer is None else self.layer
        if layer is None:
            config = load_config(model, self.trust_remote_code).get_text_config()
            raise OptionError(
                f"No tuned layer is known for {model}. Add layer=N, from 0 to "
                f"{config.num_hidden_layers}; about three quarters of the way up is usually best."
            )
        return model, layer

    def _encoder(self, choice: tuple[str, int]) -> "Encoder":
        from wenheng.models.encoders import Encoder

        if choice not in self._encoders:
            self._encoders[choice] = Encoder(
                *choice,
                device=self.device,
                dtype=self.dtype,
                batch_tokens=self.batch_tokens,
                trust_remote_code=self.trust_remote_code,
            )
        return self._encoders[choice]

    def _baseline(self, choice: tuple[str, int]) -> Baseline | None:
        if isinstance(self.baseline, str):
            return read_baseline(os.path.expanduser(self.baseline), choice[1])
        if self.baseline_corpus is None:
            return self.baseline
        if choice not in self._computed_baselines:
            pairs = unrelated_pairs(read_texts(Source(os.path.expanduser(self.baseline_corpus))))
            self._computed_baselines[choice] = self._mean_scores(choice, *pairs)
        return self._computed_baselines[choice]

    def _mean_scores(self, choice: tuple[str, int], hyps: list[str], refs: list[str]) -> Baseline:
        from wenheng.score.bertscore.matching import BertScoreMeasure
        from wenheng.score.bertscore.tokens import Weights

        encoder = self._encoder(choice)
        measure = BertScoreMeasure("", encoder, Weights(encoder), None)
        rows = measure.rows(Batch(0, [hyps], [[text] for text in refs]))
        baseline = tuple(round(sum(rows[column::4]) / len(hyps), 6) for column in range(3))
        if max(baseline) >= 0.9999:
            raise OptionError(f"To {choice[0]} these texts are all alike: they give no baseline.")
        return baseline

    def bind(self, references: References, per_segment: bool) -> Measure:
        model, layer = choice = self._choose(references)
        from wenheng.score.bertscore.matching import BertScoreMeasure
        from wenheng.score.bertscore.tokens import IdfWeights, Weights

        baseline = self._baseline(choice)
        encoder = self._encoder(choice)
        blocks = map(references_in, references.reference_batches())
        weights = IdfWeights(encoder, blocks) if self.idf else Weights(encoder)
        # A signature holds what moves the score. Pasting one must never grant trust to code.
        settled = BERTScore(
            model=model, layer=layer, idf=self.idf, baseline=baseline, dtype=self.dtype
        )
        return BertScoreMeasure(settled.spec(), encoder, weights, baseline)

    def pairwise(self, hyps: Any, refs: Any) -> Any:
        """A NumPy matrix whose [i, j] is the F1 of hyps[i] against refs[j] alone."""
        import numpy as np

        from wenheng.score.pairwise import checked_texts

        hyps, refs = checked_texts(hyps, "hyps", False), checked_texts(refs, "refs", False)
        if not (hyps and refs):
            return np.empty((len(hyps), len(refs)))
        # As systems of one corpus, the hypotheses share one model, one idf table and one embedding.
        corpus = ListCorpus({str(i): [text] * len(refs) for i, text in enumerate(hyps)}, refs)
        return self._scorer.tally(corpus, per_segment=True).columns[0].segment_scores().T

    def compute_baseline(self, texts: Any) -> Baseline:
        """The mean precision, recall and F1 of random pairs of these texts, for `baseline`."""
        checked = [as_text(text, True) for text in as_column(texts, "texts")]
        pairs = unrelated_pairs(checked)
        return self._mean_scores(self._choose(ReferenceList(checked)), *pairs)

    def align(self, hyp: str, ref: str) -> "Alignment":
        """One pair's token similarities and best matches, before weights and rescaling."""
        hyp, ref = as_text(hyp, False), as_text(ref, True)
        if not has_think_tag(ref):
            hyp = final_answer(hyp)
        encoder = self._encoder(self._choose(ReferenceList([ref])))
        from wenheng.score.bertscore.alignment import align

        return align(encoder, hyp, ref)
