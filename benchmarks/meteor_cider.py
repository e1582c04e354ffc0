"""METEOR beside NLTK and CIDEr-D beside pycocoevalcap, on the same tokens and one thread."""

import sys
import tempfile
from pathlib import Path
from statistics import fmean

from harness import Benchmark, lines, records
from nltk.translate.meteor_score import meteor_score
from pycocoevalcap.cider.cider import Cider

import wenheng
from wenheng.score import wordnet

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from nltk_wordnet import nltk_wordnet

TARGET = 5


def corpora(data: Path) -> dict[str, tuple[list[str], list[list[str]]]]:
    def translations(pair: str, split) -> tuple[list[str], list[list[str]]]:
        hyps = lines(data / "wmt23" / pair / "systems" / "GPT4-5shot.txt")
        refs = lines(data / "wmt23" / pair / "ref.txt")
        return [" ".join(split(text)) for text in hyps], [[" ".join(split(text))] for text in refs]

    summaries = records(data / "dialogsum" / "bart.jsonl")
    return {
        "English": translations("zh-en", str.split),
        "Chinese": translations("en-zh", list),
        "3 references": (
            [r["prediction"] for r in summaries],
            [r["references"] for r in summaries],
        ),
    }


def race(benchmark: Benchmark, name: str, hyps: list[str], refs: list[list[str]], reader) -> None:
    def meteor() -> float:
        return wenheng.METEOR(tokenize="none").corpus(hyps, refs, threads=1)

    def meteor_from_cold() -> float:
        wordnet._load.cache_clear()
        return meteor()

    def nltk() -> float:
        return fmean(
            meteor_score([text.split() for text in entry], hyp.split(), wordnet=reader)
            for hyp, entry in zip(hyps, refs, strict=True)
        )

    def cider() -> float:
        return wenheng.CIDEr(tokenize="none").corpus(hyps, refs, threads=1)

    def coco() -> float:
        return Cider().compute_score(dict(enumerate(refs)), dict(enumerate([h] for h in hyps)))[0]

    # NLTK has its WordNet loaded and its synsets cached in both races.
    for work, ours, peer, theirs, target in [
        (f"METEOR, {name}", meteor, "nltk", nltk, TARGET),
        (f"METEOR, {name}, loading WordNet too", meteor_from_cold, "nltk", nltk, TARGET),
        (f"CIDEr-D, {name}", cider, "pycocoevalcap", coco, TARGET),
    ]:
        if benchmark.wants(work):
            assert abs(ours() - theirs()) < 1e-9, work
            benchmark.race(work, len(hyps), ours, {peer: (theirs, target)})


def main() -> None:
    benchmark = Benchmark(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        reader = nltk_wordnet(Path(folder))
        for name, (hyps, refs) in corpora(benchmark.data).items():
            race(benchmark, name, hyps, refs, reader)


if __name__ == "__main__":
    main()
