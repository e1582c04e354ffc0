import json
import math
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import wenheng
from tests import tiny_models as tiny
from wenheng import BERTScore
from wenheng.core.errors import InputError, OptionError
from wenheng.core.progress import on_progress
from wenheng.score.bertscore import matching
from wenheng.score.corpus import Batch, ReferenceList

pytestmark = pytest.mark.compiled

NETWORK, TOKENIZER = tiny.masked_network(), tiny.bert_tokenizer()
HYPS = ["the tide is in", "今天天气很好", "red kites"]
REFS = ["high tide", "今天天气不好", "red kites"]
texts = st.text("abc 今天.", max_size=12)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("encoder"), NETWORK, TOKENIZER)


@pytest.fixture(scope="module")
def metric(folder):
    return BERTScore(model=folder, layer=1)


def triple(score):
    return [score.details["precision"], score.details["recall"], score.score]


@torch.no_grad()
def plain(hyp, ref, weight=lambda token: 1):
    """The definition, for one pair."""
    ids = TOKENIZER([hyp, ref])["input_ids"]
    if min(map(len, ids)) == 2:
        return [0, 0, 0]
    a, b = (NETWORK(torch.tensor([i]), output_hidden_states=True).hidden_states[1][0] for i in ids)
    cosines = torch.cosine_similarity(a[:, None], b[None], dim=2).numpy()
    p = np.average(cosines.max(1)[1:-1], weights=list(map(weight, ids[0][1:-1])))
    r = np.average(cosines.max(0)[1:-1], weights=list(map(weight, ids[1][1:-1])))
    return [p, r, 2 * p * r / (p + r)]


@settings(max_examples=25)
@given(st.lists(st.tuples(texts, st.lists(texts, min_size=1, max_size=3)), min_size=1, max_size=5))
def test_equals_the_definition_with_each_figure_from_its_best_reference(metric, pairs):
    hyps, refs = zip(*pairs, strict=True)
    expected = [np.max([plain(hyp, ref) for ref in entry], axis=0) for hyp, entry in pairs]
    np.testing.assert_allclose(list(map(triple, metric.segments(hyps, refs))), expected, atol=1e-5)
    np.testing.assert_allclose(triple(metric.corpus(hyps, refs)), np.mean(expected, 0), atol=1e-5)


def test_idf_counts_every_reference_with_repeats(folder):
    refs = [*REFS, REFS[0]]
    sets = list(map(set, TOKENIZER(refs)["input_ids"]))
    weight = lambda token: math.log(5 / (1 + sum(token in ids for ids in sets)))  # noqa: E731
    scores = BERTScore(model=folder, layer=1, idf=True).segments([*HYPS, "low"], refs)
    assert triple(scores[0]) == pytest.approx(plain(HYPS[0], REFS[0], weight), abs=1e-5)
    assert "|idf-refs=4|" in scores[0].signature


@pytest.mark.parametrize("idf", [False, True])
def test_an_empty_text_scores_zero(folder, idf):
    metric = BERTScore(model=folder, layer=1, idf=idf)
    for hyp, ref in [("", "fine"), ("fine", " "), ("", ""), ("\u200b", "fine")]:
        assert triple(metric.sentence(hyp, ref)) == [0, 0, 0]


def test_idf_without_information_says_so(folder):
    metric = BERTScore(model=folder, layer=1, idf=True)
    with pytest.raises(InputError, match="only one reference in all, so its idf weights are all 0"):
        metric.sentence("good", "fine")
    with pytest.raises(InputError, match="index 1: each token of its reference is in every"):
        metric.corpus(["x", "y"], ["a b", "a"])
    assert metric.segments(["a", "c"], ["a b", "a c"])[0] == 0


def test_the_end_of_a_long_text_counts(metric, monkeypatch):
    text = "a b c " * 40
    assert metric.sentence(text, text) == pytest.approx(1)
    score = metric.sentence(text + "今天天气很好" * 5, text)
    assert score.details["precision"] < 0.99
    monkeypatch.setattr(matching, "_SIMILARITIES_AT_ONCE", 1000)
    assert triple(metric.sentence(text + "今天天气很好" * 5, text)) == pytest.approx(triple(score))
    monkeypatch.setattr(matching, "MOST_TOKEN_PAIRS", 1000)
    with pytest.raises(InputError, match="120 and 120 tokens"):
        metric.sentence(text, text)


def test_each_distinct_text_is_embedded_once_across_systems(metric):
    systems = {"one": HYPS * 3, "copy": [f" {text}" for text in HYPS * 3], "oracle": REFS * 3}
    done = {}
    with on_progress(lambda task, count, _total: done.update({task: count})):
        results = wenheng.Scorer([metric, "chrf"]).systems(systems, REFS * 3)
    assert done["Tokens embedded"] == sum(map(len, TOKENIZER(list({*HYPS, *REFS}))["input_ids"]))
    assert results["one"]["bertscore"] == results["copy"]["bertscore"]
    assert results["one"]["bertscore"] == pytest.approx(metric.corpus(HYPS, REFS))
    assert results["oracle"]["bertscore"] == pytest.approx(1)


def test_only_a_bounded_number_of_embeddings_is_kept(metric, monkeypatch):
    hyps, refs = [f"h {i}" for i in range(100)], [f"r {i % 40}" for i in range(100)]
    expected = metric.segments(hyps, refs)
    monkeypatch.setattr(matching, "GROUP_TOKENS", 20)
    measure = metric.bind(ReferenceList(refs), True)
    for _ in range(2):
        rows = measure.rows(Batch(0, [hyps], [[text] for text in refs]))
        assert list(measure.scores(rows)) == pytest.approx(expected, abs=1e-6)
        assert sum(len(kept.vectors) for kept in measure._kept.values()) <= 40


@pytest.mark.parametrize(
    "content",
    [
        "LAYER,P,R,F\n0,0.1,0.1,0.1\n1,0.5,0.6,0.75\n",
        "Baselines\r\n\r\nlayer;f;r;p\r\n1;0,75;0,6;0,5\r\n",
        "LAYER\tP\tR\tF\n1\t.5\t.6\t.75",
    ],
)
def test_rescaling_by_a_baseline_file(folder, metric, tmp_path, content):
    (tmp_path / "base.tsv").write_text(content)
    score = BERTScore(model=folder, layer=1, baseline=tmp_path / "base.tsv").corpus(HYPS, REFS)
    p, r, f = triple(metric.corpus(HYPS, REFS))
    assert triple(score) == pytest.approx([(p - 0.5) / 0.5, (r - 0.6) / 0.4, (f - 0.75) / 0.25])
    assert "baseline=0.5/0.6/0.75" in score.signature
    assert wenheng.evaluate(HYPS, REFS, score.signature)["bertscore"] == score


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("LAYER,P,R,F\n0,0.1,0.1,0.1\n", "no row for layer 1"),
        ("LAYER,P,R,F\n1,81,81,81\n", "line 2: P, R and F must be"),
        ("LAYER,P,R,F\n1,0.8,,0.8\n", "line 2: P, R and F must be"),
        ("some text\n", "not a baseline file"),
    ],
)
def test_a_bad_baseline_file(folder, tmp_path, content, message):
    (tmp_path / "base").write_text(content)
    with pytest.raises(InputError, match=message):
        BERTScore(model=folder, layer=1, baseline=tmp_path / "base").corpus(HYPS, REFS)


def test_a_baseline_from_a_corpus_is_the_mean_of_unrelated_pairs(folder, metric, tmp_path):
    a, b = HYPS[:2]
    baseline = metric.compute_baseline([a, b, a, ""])
    assert baseline == pytest.approx(np.mean([plain(a, b), plain(b, a)], 0), abs=1e-5)
    (tmp_path / "corpus.txt").write_text(f"{b}\n{a}\n", encoding="utf-8")
    from_file = BERTScore(model=folder, layer=1, baseline_corpus=tmp_path / "corpus.txt")
    assert from_file.sentence(a, b) == pytest.approx(0, abs=1e-4)
    assert from_file.sentence(a, a) == pytest.approx(1, abs=1e-4)
    with pytest.raises(InputError, match="at least two different texts"):
        metric.compute_baseline([a, a])


def test_pairwise_scores_every_pair(metric):
    hyps = [*HYPS, ""]
    expected = [[plain(hyp, ref)[2] for ref in REFS] for hyp in hyps]
    np.testing.assert_allclose(metric.pairwise(hyps, REFS), expected, atol=1e-5)
    assert metric.pairwise([], REFS).shape == (0, 3)


def test_the_alignment_explains_the_score(metric):
    alignment = metric.align("今天很好", "天气好")
    assert alignment.reference_tokens == ["[CLS]", "天", "气", "好", "[SEP]"]
    assert alignment.similarity.shape == (6, 5)
    assert [match.hypothesis_token for match in alignment.precision_matches] == list("今天很好")
    sides = (alignment.precision_matches, alignment.recall_matches)
    means = [np.mean([match.similarity for match in matches]) for matches in sides]
    assert means == pytest.approx(plain("今天很好", "天气好")[:2], abs=1e-5)


def test_the_signature_has_what_moves_the_score_and_never_grants_trust(folder, metric):
    options = {"device": "cpu", "batch_tokens": 9, "trust_remote_code": True}
    half = BERTScore(model=folder, layer=1, dtype="BFloat16", **options).corpus(HYPS, REFS)
    assert half.signature.startswith(f"bertscore:model={folder},layer=1,dtype=bfloat16|refs=1|")
    assert half != metric.corpus(HYPS, REFS) == pytest.approx(half, abs=0.02)


def test_a_pickled_metric_leaves_its_model_behind(metric):
    score = metric.corpus(HYPS, REFS)
    assert len(pickle.dumps(metric)) < 1000
    assert pickle.loads(pickle.dumps(metric)).corpus(HYPS, REFS) == score


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "No tuned layer is known .* from 0 to 2"),
        ({"layer": 3}, "layer must be from 0 to 2"),
        ({"layer": -1}, "layer must be from 0"),
        ({"baseline": (0.5, 1, 0.5)}, "three numbers"),
        ({"baseline": True}, "baseline must be a name or a path"),
        ({"baseline": "a", "baseline_corpus": "b"}, "not both"),
        ({"lang": "english"}, "a code such as en"),
        ({"dtype": "int4"}, "Unknown dtype"),
    ],
)
def test_bad_options(folder, options, message):
    with pytest.raises(OptionError, match=message):
        BERTScore(model=folder, **options).corpus(HYPS, REFS)


def test_what_is_not_text_is_refused_with_its_place(folder):
    with pytest.raises(InputError, match="index 1: a reference is None"):
        BERTScore(model=folder, layer=1, idf=True).corpus(["a", "b"], ["a", None])


def test_from_the_command_line(cli, folder, metric):
    for name, lines in {"a.txt": HYPS, "b.txt": REFS, "ref.txt": REFS}.items():
        Path(name).write_text("\n".join(lines), encoding="utf-8")
    spec = f"BERTScore:model={folder},layer=1"
    result = cli("score", "a.txt", "b.txt", "-r", "ref.txt", "-m", spec, "--json")
    scores = [system["scores"][0] for system in json.loads(result.stdout)["systems"]]
    assert [s["score"] for s in scores] == pytest.approx([metric.corpus(HYPS, REFS), 1])
    assert {"precision", "recall"} <= set(scores[0]["details"])


def test_it_can_be_counted_in_parts_and_choose_a_consensus(metric):
    hyps, refs = HYPS, REFS
    accumulator = wenheng.Accumulator(metric)
    for part in (slice(2), slice(2, None)):
        accumulator.update(hyps[part], refs[part])
    assert accumulator.compute()["bertscore"] == pytest.approx(metric.corpus(hyps, refs), abs=1e-6)
    with pytest.raises(wenheng.OptionError, match="counted in parts"):
        wenheng.Accumulator(replace(metric, idf=True)).update(hyps, refs)
    assert wenheng.mbr([hyps[0], hyps[1], hyps[1]], metric) == hyps[1]


def test_align_strips_reasoning_unless_the_reference_has_some(metric):
    tagged = "<think>a</think>天气"
    assert metric.align(tagged, "天").hypothesis_tokens == ["[CLS]", "天", "气", "[SEP]"]
    both = metric.align(tagged, tagged)
    assert both.hypothesis_tokens == both.reference_tokens
