"""A scorer for Inspect."""

from collections.abc import Sequence

from inspect_ai import scorer as inspect
from inspect_ai.solver import TaskState

from wenheng.core.errors import OptionError
from wenheng.integrations.specs import faithful_specs
from wenheng.score.scorer import DEFAULT_METRICS, Scorer


# Unreduced, so that every epoch's answer counts: a reducer keeps one answer a sample at most.
@inspect.metric(name="wenheng_corpus", scores="unreduced")
def corpus() -> inspect.Metric:
    """Corpus scores, which for BLEU, chrF and error rates are not the mean of the samples'."""

    def compute(scores: list[inspect.SampleScore]) -> inspect.Value:
        kept = [sample.score.metadata or {} for sample in scores]
        scorer = Scorer(kept[0]["metrics"], keep_think=kept[0]["keep_think"])
        answers = [sample.score.answer for sample in scores]
        result = scorer.corpus(answers, [metadata["references"] for metadata in kept])
        return {key: score.score for key, score in result.items()}

    return compute


@inspect.scorer(metrics=[corpus()], name="wenheng")
def wenheng_scorer(
    metrics: Sequence[str] | str = DEFAULT_METRICS, keep_think: bool = False
) -> inspect.Scorer:
    """Scores each sample's output against its targets, and the whole task as one corpus."""
    scorer = Scorer(metrics, keep_think=keep_think)
    settings = {"metrics": faithful_specs(scorer, "Inspect"), "keep_think": scorer.keep_think}
    for metric in scorer.metrics:
        if metric.weighs_by_corpus:
            raise OptionError(
                f"{metric.spec(brief=True)} weighs words by all the references, but Inspect scores "
                "each sample alone. Score the logged outputs with wenheng.evaluate."
            )

    async def score(state: TaskState, target: inspect.Target) -> inspect.Score:
        answer, references = state.output.completion, list(target)
        scores = scorer.sentence(answer, references)
        return inspect.Score(
            value={key: score.score for key, score in scores.items()},
            answer=answer,
            explanation="\n".join(score.signature for score in scores.values()),
            metadata={**settings, "references": references},
        )

    return score
