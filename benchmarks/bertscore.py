"""BERTScore beside bert-score called once a system; then memory at ten times the size.

Both run on the processor, with torch's own number of threads; OMP_NUM_THREADS changes it.
Loading the models is not timed. bert-score pads small English samples more than whole test sets,
so each record has `peer_padding`: the tokens that it ran, over those that were not padding.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import BIN, Benchmark, lines, run_command, spread, timed

import wenheng

PEER = Path(__file__).with_name("bert_score_peer.py")
SYSTEMS = ["GPT4-5shot", "HW-TSC", "NLLB_Greedy", "ONLINE-B"]
# The language pair, its model, its fifth system, and the targets for one system and for five.
LANGUAGES = {
    "English": ("zh-en", "roberta-base", "ONLINE-W", 1.3, 2.5),
    "Chinese": ("en-zh", "bert-base-chinese", "ONLINE-G", 2, 4),
}


def our_scores(metric, systems, references):
    """Precision, recall and F1, by system and segment."""
    named = {str(i): system for i, system in enumerate(systems)}
    tally = wenheng.compare(named, references, metrics=[metric], ci=False).tally
    return np.reshape(tally.columns[0].rows, (-1, len(systems), 4))[..., :3].swapaxes(0, 1)


def peer_runs(bench, model, systems, references):
    job = json.dumps({"model": model, "systems": systems, "references": references})
    output = subprocess.check_output([bench.options.peer_python, PEER], input=job, text=True)
    return json.loads(output)


def race(bench, language):
    pair, model, fifth, *targets = LANGUAGES[language]
    folder = bench.data / "wmt23" / pair
    paths = [folder / "ref.txt", *(folder / f"systems/{name}.txt" for name in [*SYSTEMS, fifth])]
    references, *systems = (spread(lines(path), bench.options.size) for path in paths)
    metric = wenheng.BERTScore(model=model, device="cpu")
    metric.sentence("Warm up.", "Warm up.")
    peer = peer_runs(bench, model, systems, references)
    for count, target in zip((1, 5), targets, strict=True):
        ours = timed(lambda count=count: our_scores(metric, systems[:count], references))
        runs = peer["runs"][:count]
        difference = np.abs(ours["result"] - [run["result"] for run in runs]).max()
        bench.record_runs(
            f"BERTScore, {language}, {count} x {len(references)} segments",
            ours,
            "bert-score",
            {key: sum(run[key] for run in runs) for key in ("seconds", "cpu_seconds")},
            target=target,
            peer_padding=round(peer["padding"], 2),
            largest_difference=float(f"{difference:.2g}"),
        )


def memory(bench, folder):
    """Layer 0 holds as much as any other and takes no time. A number makes each text distinct."""
    source = bench.data / "wmt23/zh-en"
    for segments in (2_000, 20_000):
        for name, path in (("hyp", "systems/GPT4-5shot.txt"), ("ref", "ref.txt")):
            texts = lines(source / path)
            numbered = (f"{i} {texts[i % len(texts)]}\n" for i in range(segments))
            (folder / name).write_text("".join(numbered), encoding="utf-8")
        metric = "bertscore:model=roberta-base,layer=0,device=cpu"
        arguments = ["score", folder / "hyp", "-r", folder / "ref", "-m", metric]
        _, megabytes = run_command(BIN / "wenheng", *arguments)
        bench.record(work=f"BERTScore memory, {segments} segments", megabytes=round(megabytes))


if __name__ == "__main__":
    benchmark = Benchmark(
        __doc__,
        size=(96, "how many segments"),
        peer_python=(".venv-bert-score/bin/python", "a Python with bert-score and transformers<5"),
    )
    for wanted in filter(benchmark.wants, LANGUAGES):
        race(benchmark, wanted)
    if benchmark.wants("memory"):
        with tempfile.TemporaryDirectory() as scratch:
            memory(benchmark, Path(scratch))
