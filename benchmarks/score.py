"""The text metrics beside their peers, one thread against one; then threads, memory and size."""

import logging
import random
import sys
import tempfile
import time
from itertools import repeat
from pathlib import Path

import bleuscore
import fastchrf
import sacrebleu
import werx
from harness import BIN, Benchmark, command, lines, records, run_command
from rapidfuzz.distance import Levenshtein
from rouge_score_rs.rouge_scorer import RougeScorer
from rouge_score_rs.tokenizers import CharacterTokenizer

import wenheng

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import perl_rouge

ROUGE = ["rouge1", "rouge2", "rougeL"]
logging.getLogger("sacrebleu").setLevel(logging.ERROR)


def ours(metrics, hyps, refs, threads=1):
    return lambda: wenheng.evaluate(hyps, refs, metrics, threads=threads)


def forget(metric):
    """sacreBLEU's tokenisers remember every line they have seen."""
    tokenizer = getattr(metric, "tokenizer", None)
    for stage in (tokenizer, getattr(tokenizer, "_post_tokenizer", None)):
        if stage is not None:
            type(stage).__call__.cache_clear()
    return metric


def sacre(metric, hyps, refs):
    return lambda: forget(metric).corpus_score(hyps, [refs])


def translations(bench, language, pair):
    hyps = lines(bench.data / f"wmt23/{pair}/systems/GPT4-5shot.txt")
    refs = lines(bench.data / f"wmt23/{pair}/ref.txt")
    chinese = language == "Chinese"

    def race(name, metrics, peers, count=None):
        work = ours(metrics, hyps[:count], refs[:count])
        bench.race(f"{name}, {language}", len(hyps[:count]), work, peers)

    bleu = sacrebleu.BLEU(tokenize="zh" if chinese else "13a")
    # bleuscore and werx cannot split Chinese, so they get it split beforehand, untimed.
    split_hyps, split_refs = ([*map(bleu.tokenizer, t)] if chinese else t for t in (hyps, refs))
    nested = [[ref] for ref in split_refs]
    peers = {"sacreBLEU": (sacre(bleu, hyps, refs), 50)}
    race("BLEU", "bleu", peers | {"bleuscore": (lambda: bleuscore.compute(nested, split_hyps), 8)})
    for name, order in (("chrF", 0), ("chrF++", 2)):
        race(name, name, {"sacreBLEU": (sacre(sacrebleu.CHRF(word_order=order), hyps, refs), 40)})
    bench.race(
        f"chrF pairwise 100 x 100, {language}",
        100 * 100,
        lambda: wenheng.CHRF().pairwise(hyps[:100], refs[:100], threads=1),
        {"fastchrf": (lambda: fastchrf.pairwise_chrf([hyps[:100]], [refs[:100]]), 3)},
    )
    ter = sacrebleu.TER(normalized=chinese, asian_support=chinese)
    race("TER", "ter", {"sacreBLEU": (sacre(ter, hyps[:200], refs[:200]), 150)}, 200)
    scorer = RougeScorer(ROUGE, tokenizer=CharacterTokenizer() if chinese else None)
    race("ROUGE-1/2/L", ROUGE, {"rouge-score-rs": (lambda: scorer.score_batch(refs, hyps), 2)})
    race("WER", "wer", {"werx": (lambda: werx.wer(split_refs, split_hyps), 2)})

    def rapidfuzz_loop():
        edits = length = 0
        for hyp, ref in zip(hyps, refs, strict=True):
            ref = ref.strip()
            edits += Levenshtein.distance(ref, hyp.strip())
            length += len(ref)
        return edits / length

    race("CER", "cer", {"rapidfuzz": (rapidfuzz_loop, 1)})


def summaries(bench, folder):
    rows = [row for path in sorted(bench.data.glob("realsumm/*.jsonl")) for row in records(path)]
    hyps, refs = ([row[key] for row in rows] for key in ("prediction", "reference"))
    for name, types, stem in (
        ("ROUGE-1/2/L", ROUGE, False),
        ("ROUGE-1/2/L stemmed", ROUGE, True),
        ("ROUGE-Lsum", ["rougeLsum"], False),
    ):
        scorer = RougeScorer(types, use_stemmer=stem)
        bench.race(
            f"{name}, summaries",
            len(hyps),
            ours([f"{metric}:stem={stem}" for metric in types], hyps, refs),
            {"rouge-score-rs": (lambda scorer=scorer: scorer.score_batch(refs, hyps), 2)},
        )
    job = perl_rouge.write_job(folder, hyps[:500], refs[:500])
    for name, metric, options in (
        ("W", "rougeW:follow=script", ["-x", "-w", "1.2"]),
        ("S", "rougeS", ["-x", "-2", "-1"]),
        ("SU4", "rougeSU:skip=4", ["-x", "-2", "4", "-u"]),
    ):
        peer = (lambda name=name, options=options: perl_rouge.run(job, name, *options), 40)
        work = ours(metric, hyps[:500], refs[:500])
        bench.race(f"ROUGE-{name}, summaries", 500, work, {"ROUGE-1.5.5": peer})


def one_pair(bench):
    """Different pairs of 8 to 14 words, each in a call of its own."""
    hyps = lines(bench.data / "wmt23/zh-en/systems/ONLINE-B.txt")
    pairs = zip(hyps, lines(bench.data / "wmt23/zh-en/ref.txt"), strict=True)
    pairs = [(hyp, ref) for hyp, ref in pairs if 8 <= len(ref.split()) <= 14]

    def calls(function, arrange=lambda hyp, ref: (hyp, ref), before=lambda: None):
        arguments = [arrange(*pair) for pair in pairs]

        def run():
            before()
            for first, second in arguments:
                function(first, second)

        return run

    def race(name, function, peer, work, target):
        bench.race(f"one pair, {name}", len(pairs), calls(function), {peer: (work, target)})

    work = calls(bleuscore.compute, lambda hyp, ref: ([[ref]], [hyp]))
    race("BLEU", wenheng.BLEU().sentence, "bleuscore", work, 2)
    for name, types, function in (
        ("ROUGE-1/2/L", ROUGE, wenheng.Scorer(ROUGE).sentence),
        ("ROUGE-L", ["rougeL"], wenheng.ROUGE("L").sentence),
    ):
        work = calls(RougeScorer(types).score, lambda hyp, ref: (ref, hyp))
        race(name, function, "rouge-score-rs", work, 1)
    for name, metric, peer in (
        ("chrF", wenheng.CHRF(), sacrebleu.CHRF()),
        ("TER", wenheng.TER(), sacrebleu.TER()),
    ):
        work = calls(peer.sentence_score, lambda hyp, ref: (hyp, [ref]), lambda p=peer: forget(p))
        race(name, metric.sentence, "sacreBLEU", work, 10)


def whole_command(bench):
    for language, pair, tokenize in (("English", "zh-en", "13a"), ("Chinese", "en-zh", "zh")):
        hyp = bench.data / f"wmt23/{pair}/systems/GPT4-5shot.txt"
        ref = bench.data / f"wmt23/{pair}/ref.txt"
        bench.race(
            f"whole command, BLEU, {language}",
            1,
            command(BIN / "wenheng", "score", hyp, "-r", ref, "-m", "bleu"),
            {"sacreBLEU": (command(BIN / "sacrebleu", ref, "-i", hyp, "-tok", tokenize), 4)},
            fewest_rounds=5,
        )


def threads(bench):
    for language, pair in (("English", "zh-en"), ("Chinese", "en-zh")):
        hyps = lines(bench.data / f"wmt23/{pair}/systems/GPT4-5shot.txt")
        refs = lines(bench.data / f"wmt23/{pair}/ref.txt")
        for name, metrics, copies in (
            ("BLEU", "bleu", 200),
            ("chrF", "chrf", 100),
            ("TER", "ter", 10),
            ("ROUGE-1/2/L", ROUGE, 200),
        ):
            work = (metrics, hyps * copies, refs * copies)
            peers = {"one thread": (ours(*work), 1.7)}
            bench.race(f"two threads, {name}, {language}", len(work[1]), ours(*work, 2), peers)


def large_inputs(bench, folder):
    hyp, ref = folder / "hyp.txt", folder / "ref.txt"

    def measure(work, *metrics):
        start = time.perf_counter()
        options = [part for metric in metrics for part in ("-m", metric)]
        _, megabytes = run_command(BIN / "wenheng", "score", hyp, "-r", ref, *options)
        seconds = round(time.perf_counter() - start, 2)
        bench.record(work=work, seconds=seconds, megabytes=round(megabytes))

    if bench.wants(work := "large: a million segments, BLEU, chrF and ROUGE-L"):
        for path, source in ((hyp, "systems/GPT4-5shot.txt"), (ref, "ref.txt")):
            with path.open("wb") as file:
                file.writelines(repeat((bench.data / "wmt23/zh-en" / source).read_bytes(), 507))
        measure(work, "bleu", "chrf", "rougeL")
    if bench.wants(work := "large: two 100,000-token documents, ROUGE-L"):
        generator = random.Random(0)
        for path in (hyp, ref):
            path.write_text(" ".join(f"w{generator.randrange(50_000)}" for _ in range(100_000)))
        measure(work, "rougeL")


if __name__ == "__main__":
    bench = Benchmark(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        translations(bench, "English", "zh-en")
        translations(bench, "Chinese", "en-zh")
        summaries(bench, Path(scratch))
        one_pair(bench)
        whole_command(bench)
        threads(bench)
        large_inputs(bench, Path(scratch))
