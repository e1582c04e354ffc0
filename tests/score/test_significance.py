from array import array

import numpy as np
import pytest

import wenheng
from tests.score.test_scorer import METRICS, random_corpus
from wenheng.score import significance
from wenheng.score.measure import MeanMeasure
from wenheng.score.significance import holm, resample
from wenheng.score.tally import Column, Tally

pytestmark = pytest.mark.compiled


def scores_of(values, **options):
    """Resampled means of a matrix with a line a segment and a column a system."""
    measure = MeanMeasure("mean", "mean")
    rows = array("d", np.stack([values, np.ones_like(values)], axis=-1).tobytes())
    names = list(map(str, range(values.shape[1])))
    column = Column("mean", measure, [measure.label(1, 1)] * len(names), rows)
    return resample(Tally(names, len(values), [column]), **options).columns[0].totals()


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
@pytest.mark.parametrize("size", [1, 30])
def test_a_copy_is_never_different(test, size):
    hyps, refs = random_corpus(size)
    comparison = wenheng.compare({"a": hyps, "b": refs, "copy": hyps}, refs, METRICS, test=test)
    for name, score in comparison["copy"].items():
        assert (score.p_value, score.ci) == (1, pytest.approx(comparison["a"][name].ci))


def test_intervals_leave_scores_alone_and_follow_the_seed():
    hyps, refs = random_corpus(50)
    plain, first, again = (wenheng.evaluate(hyps, refs, ci=ci)["chrf"] for ci in (0, 1, 1))
    other = wenheng.compare({"a": hyps}, refs, seed=1)["a"]["chrf"]
    assert plain == first == other
    assert plain.ci is None
    assert first.ci[0] < first < first.ci[1]
    assert first.ci == again.ci != other.ci


def test_the_interval_of_a_mean_is_the_normal_one_across_blocks():
    values = np.sort(np.random.default_rng(0).normal(size=(5000, 1)), axis=0)
    low, high = scores_of(values, resamples=2000)[0].ci
    margin = 1.96 * values.std() / 5000**0.5
    assert (values.mean() - low, high - values.mean()) == pytest.approx((margin, margin), rel=0.1)


@pytest.mark.parametrize("size", [15, 300])
def test_intervals_cover_and_false_positives_are_about_five_per_cent(size):
    generator = np.random.default_rng(size)
    covered = rejected = 0
    for seed in range(500):
        values = generator.normal(size=(size, 1)) + generator.normal(size=(size, 2))
        first, second = scores_of(values, resamples=299, seed=seed)
        covered += first.ci[0] <= 0 <= first.ci[1]
        rejected += second.p_value < 0.05
    assert 0.92 <= covered / 500 <= 0.98
    assert 0.02 <= rejected / 500 <= 0.08


def test_clusters_keep_false_positives_down_when_segments_are_alike_within_documents():
    generator = np.random.default_rng(1)
    documents = np.repeat(np.arange(25), 10)
    rejected = {"segments": 0, "documents": 0}
    for _ in range(100):
        values = generator.normal(size=(25, 2))[documents] + generator.normal(size=(250, 2)) / 3
        for key, clusters in (("segments", None), ("documents", documents)):
            rejected[key] += scores_of(values, resamples=199, clusters=clusters)[1].p_value < 0.05
    assert rejected["documents"] <= 10 < 35 <= rejected["segments"]


def test_randomisation_approaches_the_exact_sign_test():
    values = np.array([[0.0, 1.0]] * 5 + [[1.0, 1.0]] * 10)
    assert scores_of(values, resamples=20_000)[1].p_value == pytest.approx(2 / 32, abs=0.005)


@pytest.mark.parametrize("systems", [2, 10, 11, 25])
def test_a_clear_gap_is_significant_however_many_systems_there_are(systems):
    values = np.random.default_rng(0).normal(size=(40, systems))
    values[:, -1] += 5
    scores = scores_of(values)
    assert scores[0].p_value is None
    assert scores[-1].p_value < 0.05
    assert scores[-1].p_value == scores[0].details["p_values"][-1]


def test_too_few_resamples_for_any_significance_are_refused():
    with pytest.raises(wenheng.OptionError, match="Use 200 or more"):
        scores_of(np.zeros((5, 5)), resamples=100)


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_bleu_intervals_resample_whole_rows(monkeypatch):
    monkeypatch.setattr(significance, "_UNITS_AT_ONCE", 16)
    hyps, refs = map(np.array, random_corpus(100))
    picks = np.random.default_rng(0).integers(100, size=(2000, 100))
    metric = wenheng.BLEU(max_ngram_order=2)
    expected = np.percentile([metric.corpus(hyps[i], refs[i]) for i in picks], [2.5, 97.5])
    ci = wenheng.compare({"a": hyps}, refs, metric, resamples=2000)["a"]["bleu"].ci
    assert ci == pytest.approx(expected, abs=0.1 * np.ptp(expected))
