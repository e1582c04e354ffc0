"""Equality with the reference tools on real outputs. Takes several minutes, most of it theirs."""

import csv
import json

import jiwer
import pytest
import sacrebleu

import wenheng
from tests import perl_rouge
from tests.score.metrics.test_rouge import assert_equals_rouge_score, prf

pytestmark = pytest.mark.compiled
PAIRS = ["zh-en", "en-zh", "en-ja", "en-de", "en-he"]


def lines(path):
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def translations(data, pair):
    streams = [lines(path) for path in sorted(data.glob(f"wmt23/{pair}/ref*.txt"))]
    for path in sorted(data.glob(f"wmt23/{pair}/systems/*.txt")):
        yield lines(path), streams, list(zip(*streams, strict=True))


def summaries(data, pattern):
    rows = [json.loads(line) for path in sorted(data.glob(pattern)) for line in lines(path)]
    return [r["prediction"] for r in rows], [r.get("references") or [r["reference"]] for r in rows]


def test_defaults_give_the_published_wmt23_scores(data):
    for row in csv.DictReader(lines(data / "wmt23/published.tsv"), delimiter="\t"):
        folder = data / "wmt23" / row["pair"]
        hyps = lines(folder / f"systems/{row['system']}.txt")
        for name, score in wenheng.evaluate(hyps, lines(folder / "ref.txt")).items():
            assert score == pytest.approx(float(row[name]), abs=1e-9)


@pytest.mark.parametrize("pair", PAIRS)
def test_bleu_chrf_and_error_rates(data, pair):
    tokenizers = ["13a", "zh", "intl", "char", "none"] + ["ja-mecab"] * (pair == "en-ja")
    peers = {f"bleu:tokenize={name}": sacrebleu.BLEU(tokenize=name) for name in tokenizers}
    peers |= {"chrf": sacrebleu.CHRF(), "chrf++": sacrebleu.CHRF(word_order=2)}
    for hyps, streams, refs in translations(data, pair):
        for name, score in wenheng.evaluate(hyps, refs, list(peers)).items():
            assert score == pytest.approx(peers[name].corpus_score(hyps, streams).score, abs=1e-9)
        scores = wenheng.evaluate(hyps, streams[0], ["cer", "wer:tokenize=jiwer"])
        assert scores["cer"] == pytest.approx(jiwer.cer(streams[0], hyps), abs=1e-9)
        assert scores["wer"] == pytest.approx(jiwer.wer(streams[0], hyps), abs=1e-9)


@pytest.mark.parametrize("pair", PAIRS)
def test_ter(data, pair):
    options = dict.fromkeys(["normalized", "asian_support"], pair in ("en-zh", "en-ja"))
    for hyps, streams, refs in translations(data, pair):
        expected = sacrebleu.TER(**options).corpus_score(hyps, streams).score
        assert wenheng.TER(**options).corpus(hyps, refs) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("pattern", ["realsumm/*", "dialogsum/*", "lcsts-human/*"])
def test_rouge(data, pattern, stem):
    assert_equals_rouge_score(*summaries(data, pattern), stem, ",tokenize=ascii")


@pytest.mark.parametrize("pattern", ["realsumm/*", "dialogsum/*"])
@pytest.mark.parametrize(
    ("variant", "options", "flags"),
    [("W", {}, ["-w", "1.2"]), ("S", {}, ["-2", "-1"]), ("SU", {"skip": 4}, ["-2", "4", "-u"])],
)
def test_rouge_against_the_script(data, tmp_path, pattern, variant, options, flags):
    hyps, refs = summaries(data, pattern)
    expected = perl_rouge.run(perl_rouge.write_job(tmp_path, hyps, refs), variant, "-x", *flags)
    metric = wenheng.ROUGE(variant, follow="script", tokenize="ascii", **options)
    for score, values in zip(metric.segments(hyps, refs), expected, strict=True):
        assert prf(score) == pytest.approx(values, abs=2e-5)


def test_character_rouge_gives_the_csds_papers_figures(data):
    hyps, refs = lines(data / "csds/systems/PGN.txt"), lines(data / "csds/ref.txt")
    scores = wenheng.evaluate(hyps, refs, [f"rouge{v}:tokenize=char" for v in (1, 2, "Lsum")])
    assert list(scores.values()) == pytest.approx([0.5558, 0.3919, 0.5346], abs=0.0005)
